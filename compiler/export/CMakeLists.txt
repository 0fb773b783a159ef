tilescope_library(export DEPENDS ts_support)
