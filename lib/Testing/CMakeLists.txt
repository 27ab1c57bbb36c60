wavelift_library(Testing USES Driver Report)
