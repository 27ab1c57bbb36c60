wavelift_library(Ptx USES Core)
