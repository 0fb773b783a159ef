tilescope_test(gpu ts_emulator ts_pipeline)
