wavelift_library(Compat USES Core)
wavelift_embed(wavelift-Compat supportHeaders "${CMAKE_CURRENT_SOURCE_DIR}/headers" [!.]*)
install(DIRECTORY headers/ DESTINATION "${CMAKE_INSTALL_DATADIR}/wavelift/include/wavelift"
        PATTERN ".*" EXCLUDE)
wavelift_embed(wavelift-Compat buildModuleFiles "${CMAKE_CURRENT_SOURCE_DIR}/modules" [!.]*)
