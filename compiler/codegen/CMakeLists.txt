tilescope_library(codegen DEPENDS ts_gpu ts_lowering)
