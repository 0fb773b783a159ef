cmake_minimum_required(VERSION 3.25)

include(cmake/Toolchain.cmake)
project(Tilescope VERSION 0.1.0 LANGUAGES C CXX)

option(TILESCOPE_WINDOW "Build the window, which needs Qt 6 and QScintilla" ON)
option(TILESCOPE_TESTS "Build the tests" ON)
option(TILESCOPE_WERROR "Treat compiler warnings as errors" ON)

include(cmake/Flags.cmake)
include(cmake/Llvm.cmake)
include(cmake/Targets.cmake)

add_subdirectory(compiler)
if(TILESCOPE_WINDOW)
  include(cmake/Qt.cmake)
  add_subdirectory(resources)
  add_subdirectory(views)
endif()
add_subdirectory(app)
if(TILESCOPE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
