# Tests run in the repository's root, and find the programs in the folder $TILESCOPE_BIN.
find_package(GTest REQUIRED)
include(GoogleTest)

# Test code is not worth the time that optimising it takes.
add_compile_options(-O0)
tilescope_pch(pch_tests "${PROJECT_SOURCE_DIR}/cmake/pch/Tests.h" llvm_static GTest::gmock)

tilescope_add_subfolders()
