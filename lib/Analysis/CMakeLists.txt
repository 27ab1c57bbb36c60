wavelift_library(Analysis USES Frontend ApiMap)

# These loop over every thread of a block, and are too slow without optimisation.
file(GLOB hot CONFIGURE_DEPENDS Interpret*.cpp Lane*.cpp *Finder.cpp)
set_source_files_properties(${hot} PROPERTIES COMPILE_OPTIONS -O2 SKIP_PRECOMPILE_HEADERS ON)
