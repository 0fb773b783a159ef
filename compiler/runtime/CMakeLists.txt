tilescope_library(runtime DEPENDS ts_dialects ts_support)
