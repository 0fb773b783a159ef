file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(tilec ${sources})
target_link_libraries(tilec PRIVATE ts_pipeline ts_server)
target_precompile_headers(tilec REUSE_FROM pch_compiler)

# CLI11 is slow to compile, and runs for a millisecond.
set_source_files_properties(
  CommandLine.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON COMPILE_OPTIONS -O0
                             COMPILE_DEFINITIONS "TILESCOPE_VERSION=\"${PROJECT_VERSION}\"")

# tilec carries its Python scripts as string literals, so that it stays one file.
file(GLOB_RECURSE scripts CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.py)
foreach(path IN LISTS scripts)
  file(READ "${path}" script)
  string(REGEX REPLACE "py$" "inc" literal "${path}")
  file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/generated/app/cli/${literal}"
       CONTENT "R\"python(@script@)python\"" @ONLY)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${path}")
endforeach()
