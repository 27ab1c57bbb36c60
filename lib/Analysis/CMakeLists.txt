wavelift_library(Analysis USES Frontend ApiMap)
