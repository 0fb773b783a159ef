tilescope_test(server ts_codegen ts_support)
add_dependencies(server_test tilec)
