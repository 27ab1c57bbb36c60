wavelift_library(Output USES Core System)
