tilescope_library(server DEPENDS ts_pipeline)
