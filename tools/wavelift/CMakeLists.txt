file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(wavelift ${sources})
get_property(libraries GLOBAL PROPERTY WAVELIFT_LIBRARIES)
target_link_libraries(wavelift PRIVATE ${libraries})
target_precompile_headers(wavelift REUSE_FROM wavelift-precompiled)
set_source_files_properties(Support/Command.cpp PROPERTIES
  COMPILE_DEFINITIONS WAVELIFT_VERSION="${PROJECT_VERSION}")
install(TARGETS wavelift)

# The completions and the manual page are made from the commands' own options.
set(share "${PROJECT_BINARY_DIR}/share")
foreach(pair IN ITEMS bash:bash-completion/completions/wavelift zsh:zsh/site-functions/_wavelift
                      fish:fish/vendor_completions.d/wavelift.fish man:man/man1/wavelift.1)
  string(REPLACE ":" ";" pair "${pair}")
  list(POP_FRONT pair kind path)
  add_custom_command(OUTPUT "${share}/${path}" DEPENDS wavelift VERBATIM
    COMMAND wavelift completion ${kind} -o "${share}/${path}")
  list(APPEND generated "${share}/${path}")
endforeach()
add_custom_target(wavelift-completions ALL DEPENDS ${generated})
install(DIRECTORY "${share}/bash-completion" "${share}/zsh" "${share}/fish" TYPE DATA)
install(FILES "${share}/man/man1/wavelift.1" DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")

# HIPIFY's names get a folder of their own, so that they hide ROCm's only on request.
set(links "${CMAKE_INSTALL_LIBEXECDIR}/wavelift")
file(RELATIVE_PATH program "/${links}" "/${CMAKE_INSTALL_BINDIR}/wavelift")
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/libexec/wavelift" "${CMAKE_CURRENT_BINARY_DIR}/links")
foreach(name IN ITEMS hipify-perl hipify-clang)
  file(CREATE_LINK ../../bin/wavelift "${PROJECT_BINARY_DIR}/libexec/wavelift/${name}" SYMBOLIC)
  file(CREATE_LINK "${program}" "${CMAKE_CURRENT_BINARY_DIR}/links/${name}" SYMBOLIC)
endforeach()
install(DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/links/" DESTINATION "${links}")
