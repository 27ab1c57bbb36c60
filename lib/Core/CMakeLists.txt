wavelift_library(Core)
