wavelift_library(ApiMap USES Core)
wavelift_embed(wavelift-ApiMap apiMapFiles "${CMAKE_CURRENT_SOURCE_DIR}/data" *.tsv)
