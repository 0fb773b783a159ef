tilescope_library(launch DEPENDS ts_support ts_syntax)
