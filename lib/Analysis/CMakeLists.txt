wavelift_library(Analysis USES Frontend ApiMap)

# These loop over every thread of a block, and are too slow without optimisation.
file(GLOB_RECURSE hot CONFIGURE_DEPENDS Block/*.cpp)
list(FILTER hot EXCLUDE REGEX "/(BlockFacts|KernelCache|Scenarios)\\.cpp$")
set_source_files_properties(${hot} PROPERTIES COMPILE_OPTIONS -O2 SKIP_PRECOMPILE_HEADERS ON)
