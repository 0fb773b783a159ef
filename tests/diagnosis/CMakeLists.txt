tilescope_test(diagnosis ts_pipeline)
