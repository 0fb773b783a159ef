file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(tilec ${sources})
target_link_libraries(tilec PRIVATE ts_pipeline ts_server)
target_precompile_headers(tilec REUSE_FROM pch_compiler)

# CLI11 is slow to compile, and runs for a millisecond.
set_source_files_properties(
  CommandLine.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON COMPILE_OPTIONS -O0
                             COMPILE_DEFINITIONS "TILESCOPE_VERSION=\"${PROJECT_VERSION}\"")

# tilec carries the script that calls a reference function, so that it stays one file.
file(READ reference_runner.py script)
file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/generated/app/cli/reference_runner.inc"
     CONTENT "R\"python(@script@)python\"" @ONLY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS reference_runner.py)
