wavelift_library(Report USES Core)
wavelift_embed(wavelift-Report pageFiles "${CMAKE_CURRENT_SOURCE_DIR}/page" *)
