tilescope_test(server ts_support)
add_dependencies(server_test tilec)
