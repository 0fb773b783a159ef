tilescope_library(emulator DEPENDS ts_codegen ts_runtime llvm_jit)
# Unlike the tests themselves, it has real work to do.
target_compile_options(ts_emulator PRIVATE -O2)
