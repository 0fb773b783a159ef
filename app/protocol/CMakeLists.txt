if(TILESCOPE_WINDOW)
  tilescope_window_library(protocol ts_views)
endif()
