tilescope_library(support)
