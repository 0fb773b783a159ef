tilescope_test(support ts_support)
