wavelift_library(Frontend USES Core ApiMap clang)
