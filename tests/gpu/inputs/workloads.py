# The benchmark's kernels at small sizes. Their sources are in tests/workloads.
# wgmma sums fp8 products with about 14 bits, which the tolerances for fp8 allow for.
# run vector_add: x_ptr=fp32[3000] y_ptr=fp32[3000] out_ptr=fp32[3000]:out n=3000 BLOCK=1024 grid=3
# run sigmoid: x_ptr=fp32[2048] out_ptr=fp32[2048]:out n=2048 BLOCK=1024 grid=2 tol=1e-6
# run brighten: pixels_ptr=u16[4096]:randint(65536) out_ptr=u16[4096]:out n=4096 BLOCK=2048 grid=2
#   STYLE={'literal'|'constexpr'|'variable'|'maximum'}
# run swiglu: gate_ptr=bf16[4096] up_ptr=bf16[4096] out_ptr=bf16[4096]:out n=4096 BLOCK=2048 grid=2
#   tol=8e-3
# run softmax: x_ptr=fp16[2,4096] out_ptr=fp16[2,4096]:out cols=4096 BLOCK=4096 grid=2 num_warps=8
#   tol=1e-5
# run softmax: x_ptr=fp16[3,1001] out_ptr=fp16[3,1001]:out cols=1001 BLOCK=1024 grid=3 tol=2e-5
# run layer_norm: x_ptr=fp16[2,8192] scale_ptr=fp16[8192] shift_ptr=fp16[8192]
#   out_ptr=fp16[2,8192]:out cols=8192 eps=1e-5 BLOCK=4096 grid=2 num_warps=8 tol=1e-3
# run rms_norm: x_ptr=bf16[48,128] scale_ptr=bf16[128] out_ptr=bf16[48,128]:out rows=48 eps=1e-6
#   COLS=128 ROWS=32 grid=2 tol=1.6e-2
# run cross_entropy: logits_ptr=bf16[3,20000] labels_ptr=i64[3]=[5,-1,19999] loss_ptr=fp32[3]:out
#   classes=20000 BLOCK=8192 grid=3 num_warps=8 tol=1e-5
# run transpose: x_ptr=fp16[96,80] out_ptr=fp16[80,96]:out rows=96 cols=80 BLOCK=64 grid=2,2
# run linear_scan: decay_ptr=fp32[2,2048]:rand x_ptr=fp32[2,2048] out_ptr=fp32[2,2048]:out
#   STEPS=2048 grid=2 tol=1e-5
# run dequantize: packed_ptr=u8[4096]:randint(256) scales_ptr=fp16[64] out_ptr=fp16[8192]:out
#   GROUP=128 BLOCK=4096 grid=2
# run column_sum: x_ptr=bf16[208,144] out_ptr=fp32[144]:zeros rows=208 cols=144 ROWS=128 COLS=128
#   grid=2,2 tol=1e-5
# run matmul: a_ptr=fp16[128,96] b_ptr=fp16[256,96] out_ptr=fp16[128,256]:out M=128 N=256 K=96
#   BLOCK_M=128 BLOCK_N=256 BLOCK_K=64 BAND=8 IMPRECISE=None num_warps=8 tol=1e-3 arch={sm_80|sm_90}
# run matmul: a_ptr=fp8e4nv[128,160] b_ptr=fp8e4nv[256,160] out_ptr=fp16[128,256]:out M=128 N=256
#   K=160 BLOCK_M=128 BLOCK_N=256 BLOCK_K=128 BAND=8 IMPRECISE=None num_warps=8 tol=3e-2
# run matmul: a_ptr=fp8e5[256,128] b_ptr=fp8e5[128,128] out_ptr=fp16[256,128]:out M=256 N=128 K=128
#   BLOCK_M=128 BLOCK_N=128 BLOCK_K=128 BAND=8 IMPRECISE=64 grid=2 num_warps=8 tol=1e-2
# run attention: q_ptr=fp16[256,128] k_ptr=fp16[256,128] v_ptr=fp16[256,128]
#   out_ptr=fp16[256,128]:out length=256 scale=0.088 DIM=128 BLOCK_M=128 BLOCK_N=64 grid=2
#   num_warps=8 tol=2e-3
