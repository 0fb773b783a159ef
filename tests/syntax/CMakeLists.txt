tilescope_test(syntax ts_syntax)
add_subdirectory(dump)
