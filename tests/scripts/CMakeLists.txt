tilescope_test(scripts ts_pipeline)
