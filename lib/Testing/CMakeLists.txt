wavelift_library(Testing USES Driver Report EXCEPT torch)
wavelift_embed(wavelift-Testing torchFiles "${CMAKE_CURRENT_SOURCE_DIR}/torch" *.py *.cpp)
