# The stand-in for ROCm's libamdhip64. It has the same name, in a folder of its own, so that it
# is used only where it is asked for.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(wavelift-hip SHARED ${sources})
target_link_libraries(wavelift-hip PRIVATE wavelift-Sim "${CMAKE_CURRENT_SOURCE_DIR}/Aliases.ld")
target_link_options(wavelift-hip PRIVATE LINKER:-z,nodelete)
# A sanitizer's runtime comes from the program.
if(NOT WAVELIFT_SANITIZE)
  target_link_options(wavelift-hip PRIVATE LINKER:--no-undefined)
endif()
target_precompile_headers(wavelift-hip PRIVATE Runtime.h)
set_target_properties(wavelift-hip PROPERTIES
  OUTPUT_NAME amdhip64
  SOVERSION 7
  CXX_VISIBILITY_PRESET hidden
  LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/wavelift"
  LINK_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/Aliases.ld"
  INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS wavelift-hip LIBRARY DESTINATION lib/wavelift)

# `wavelift run` needs the library, so building the one builds the other.
cmake_language(DEFER DIRECTORY "${PROJECT_SOURCE_DIR}" CALL add_dependencies wavelift wavelift-hip)
