tilescope_test(review ts_pipeline)
