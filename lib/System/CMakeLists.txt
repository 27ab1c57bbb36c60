wavelift_library(System)
