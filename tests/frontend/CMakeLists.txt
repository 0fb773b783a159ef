tilescope_test(frontend ts_frontend ts_launch ts_runtime)
