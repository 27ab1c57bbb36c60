# The CMake package for find_package(wavelift), and `wavelift-cc`. The build tree
# is laid out like an installation, so both work from either.
include(CMakePackageConfigHelpers)
set(package lib/cmake/wavelift)
file(RELATIVE_PATH to_programs "/${package}" "/bin")
configure_file(wavelift-config.cmake.in "${PROJECT_BINARY_DIR}/${package}/wavelift-config.cmake" @ONLY)
write_basic_package_version_file("${PROJECT_BINARY_DIR}/${package}/wavelift-config-version.cmake"
                                 COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)

set(table "${PROJECT_SOURCE_DIR}/lib/BuildFiles/nvcc-options.txt")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${table}")
file(STRINGS "${table}" NVCC_OPTIONS REGEX "^[a-z]")
list(JOIN NVCC_OPTIONS "\n" NVCC_OPTIONS)
set(STYLE hip)
file(GLOB parts CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/lib/Compat/modules/cmake/*.cmake")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${parts})
set(module "")
foreach(part IN LISTS parts)
  file(READ "${part}" text)
  string(APPEND module "${text}")
endforeach()
string(CONFIGURE "${module}" module @ONLY)
file(WRITE "${PROJECT_BINARY_DIR}/${package}/Hip.cmake" "${module}")
install(DIRECTORY "${PROJECT_BINARY_DIR}/${package}" DESTINATION lib/cmake)

configure_file(wavelift-cc "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/wavelift-cc" COPYONLY)
install(PROGRAMS wavelift-cc TYPE BIN)
