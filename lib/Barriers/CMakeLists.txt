wavelift_library(Barriers USES Analysis)
