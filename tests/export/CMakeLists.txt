tilescope_test(export ts_export)
