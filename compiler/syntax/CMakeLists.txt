tilescope_library(syntax DEPENDS ts_support)
