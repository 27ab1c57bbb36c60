# The manual's installation, and the Debian package that `cpack` makes.
install(FILES README.md LICENSE TYPE DOC)
install(DIRECTORY docs TYPE DOC)
# With these, `run` and `cc` work on a Debian machine that has no ROCm.
install(PROGRAMS tools/dev/rocm-prefix tools/dev/debian-unpack
        DESTINATION "${CMAKE_INSTALL_DATADIR}/wavelift")
foreach(script rocm-prefix debian-unpack)
  configure_file(tools/dev/${script} share/wavelift/${script} COPYONLY)
endforeach()

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The wavelift project")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
# Porting reads Clang's and the C++ library's own headers. `run` and `cc` compile too,
# and only programs that call ROCm's libraries in the simulator need OpenBLAS.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libllvm22, libclang-cpp22, libclang-common-22-dev, libstdc++-12-dev | libstdc++-dev")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "git, clang-22, clang-tools-22, lld-22, llvm-22, libclang-rt-22-dev, libopenblas0-serial, liblapacke")
include(CPack)
