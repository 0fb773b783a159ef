tilescope_test(export ts_export)
add_dependencies(export_test tilec)
