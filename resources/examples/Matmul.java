/**
 * Matrix multiplication in Java-Triton.
 *
 * <p>Each program owns one tile of the product, and sums Float16 products into it in float.
 * Tensors broadcast only at equal rank, so each range gets its second axis from expand.
 */
import static oracle.code.triton.Triton.*;
import static oracle.code.triton.Triton.CompareKind.*;

import java.lang.reflect.code.type.JavaType;
import java.lang.runtime.CodeReflection;
import java.util.List;
import oracle.code.triton.*;

class Matmul {
    @CodeReflection
    static void matmul(Ptr a, Ptr b, Ptr out, int M, int N, int K,
                       @Constant int BLOCK_M, @Constant int BLOCK_N, @Constant int BLOCK_K) {
        var row = expand(add(programId(0) * BLOCK_M, arange(0, BLOCK_M)), 1);
        var col = expand(add(programId(1) * BLOCK_N, arange(0, BLOCK_N)), 0);
        var rowInside = compare(row, M, LessThan);
        var colInside = compare(col, N, LessThan);
        var acc = zeros(float.class, BLOCK_M, BLOCK_N);
        for (int first = 0; first < K; first += BLOCK_K) {
            var k = add(first, arange(0, BLOCK_K));
            var across = expand(k, 0);
            var down = expand(k, 1);
            var left = load(add(add(a, mul(row, K)), across), and(rowInside, compare(across, K, LessThan)), 0f);
            var right = load(add(add(b, mul(down, N)), col), and(compare(down, K, LessThan), colInside), 0f);
            acc = add(acc, dot(left, right));
        }
        store(add(add(out, mul(row, N)), col), conv(Float16.class, acc), and(rowInside, colInside));
    }

    @Test
    @Kernel("matmul")
    void halves(TritonTestData data) {
        var halves = new PtrType(Float16.FLOAT_16_TYPE);
        data.test(List.of(halves, halves, halves, JavaType.INT, JavaType.INT, JavaType.INT,
                new ConstantType(JavaType.INT, 128), new ConstantType(JavaType.INT, 128),
                new ConstantType(JavaType.INT, 64)));
    }
}
