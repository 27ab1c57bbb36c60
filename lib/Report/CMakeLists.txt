wavelift_library(Report USES Core)
