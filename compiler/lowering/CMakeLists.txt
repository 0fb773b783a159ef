tilescope_library(lowering DEPENDS ts_dialects)
