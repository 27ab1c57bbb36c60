wavelift_library(BuildFiles USES Core)
wavelift_embed(wavelift-BuildFiles nvccTableFiles "${CMAKE_CURRENT_SOURCE_DIR}" nvcc-options.txt)
