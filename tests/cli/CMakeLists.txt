tilescope_test(cli ts_runtime ts_support)
add_dependencies(cli_test tilec)
