tilescope_test(java ts_pipeline)
