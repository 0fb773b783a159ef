# How a folder becomes a library. Every .cpp under the folder belongs to it.

# CMake also passes the header's absolute path, which clang does not need and ccache would hash.
set(CMAKE_CXX_COMPILE_OPTIONS_USE_PCH -Xclang -include-pch -Xclang <PCH_FILE>)

# tilescope_pch(NAME HEADER [libraries...]) builds a precompiled header for other targets to reuse.
# HEADER lists third-party headers only.
function(tilescope_pch name header)
  set(source "${PROJECT_BINARY_DIR}/pch/${name}.cpp")
  file(CONFIGURE OUTPUT "${source}" CONTENT "")
  add_library(${name} OBJECT "${source}")
  target_link_libraries(${name} PRIVATE ${ARGN})
  cmake_path(RELATIVE_PATH header BASE_DIRECTORY "${PROJECT_SOURCE_DIR}" OUTPUT_VARIABLE relative)
  target_precompile_headers(${name} PRIVATE "<${relative}>")
  # Precompiled headers hold the checkout's path, so ccache is given their inputs' digest instead.
  file(READ "${header}" text)
  string(SHA256 digest "${text} ${CMAKE_CXX_COMPILER_VERSION} ${LLVM_VERSION} ${Qt6_VERSION}")
  file(CONFIGURE CONTENT "${digest}"
       OUTPUT "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${name}.dir/cmake_pch.hxx.pch.sum")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${header}")
endfunction()

# tilescope_library(NAME [PCH target] [DEPENDS libraries...]) makes the library ts_NAME.
function(tilescope_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" PCH DEPENDS)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  add_library(ts_${name} STATIC ${sources})
  target_link_libraries(ts_${name} PUBLIC ${arg_DEPENDS})
  if(NOT arg_PCH)
    set(arg_PCH pch_compiler)
    target_link_libraries(ts_${name} PUBLIC llvm_static)
  endif()
  target_precompile_headers(ts_${name} REUSE_FROM ${arg_PCH})
endfunction()

# tilescope_test(NAME libraries...) makes the GoogleTest program NAME_test.
function(tilescope_test name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(${name}_test ${sources})
  set_target_properties(${name}_test PROPERTIES
                        RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")
  target_link_libraries(${name}_test PRIVATE ${ARGN} llvm_static GTest::gmock GTest::gtest_main)
  target_precompile_headers(${name}_test REUSE_FROM pch_tests)
  gtest_discover_tests(${name}_test TEST_PREFIX "${name}." DISCOVERY_MODE PRE_TEST
                       DISCOVERY_TIMEOUT 60 WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
                       PROPERTIES TIMEOUT 600 ENVIRONMENT "TILESCOPE_BIN=${PROJECT_BINARY_DIR}/bin")
endfunction()

# Makes each FILE.py under this folder a string literal, FILE.inc, so that tilec stays one file.
function(tilescope_embed_python)
  file(GLOB_RECURSE scripts CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" *.py)
  foreach(path IN LISTS scripts)
    file(READ "${PROJECT_SOURCE_DIR}/${path}" script)
    string(REGEX REPLACE "py$" "inc" literal "${path}")
    file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/generated/${literal}"
         CONTENT "R\"python(@script@)python\"" @ONLY)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/${path}")
  endforeach()
endfunction()

# Adds each subfolder that has a CMakeLists.txt.
function(tilescope_add_subfolders)
  file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
  foreach(list IN LISTS lists)
    cmake_path(GET list PARENT_PATH folder)
    add_subdirectory("${folder}")
  endforeach()
endfunction()

tilescope_pch(pch_compiler "${PROJECT_SOURCE_DIR}/cmake/pch/Compiler.h" llvm_static)
