wavelift_library(Project USES Rules System)
