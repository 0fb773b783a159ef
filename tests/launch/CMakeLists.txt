tilescope_test(launch ts_launch)
