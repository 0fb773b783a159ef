add_executable(ast_dump AstDump.cpp)
set_target_properties(ast_dump PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")
target_link_libraries(ast_dump PRIVATE ts_syntax)
target_precompile_headers(ast_dump REUSE_FROM pch_tests)
