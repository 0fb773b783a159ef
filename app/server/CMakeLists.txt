tilescope_library(server DEPENDS ts_pipeline)
set_property(SOURCE Server.cpp PROPERTY COMPILE_DEFINITIONS "TILESCOPE_VERSION=\"${PROJECT_VERSION}\"")
