tilescope_library(gpu DEPENDS ts_dialects)
