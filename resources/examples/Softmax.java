/**
 * Softmax over rows in Java-Triton.
 *
 * <p>A float literal cannot be negated in a kernel, so the fill of the masked lanes is a static field.
 */
import static oracle.code.triton.Triton.*;
import static oracle.code.triton.Triton.CompareKind.*;

import java.lang.reflect.code.type.JavaType;
import java.lang.runtime.CodeReflection;
import java.util.List;
import oracle.code.triton.*;

class Softmax {
    @CodeReflection
    static void softmax(Ptr x, Ptr out, int rowStride, int cols, @Constant int BLOCK) {
        var col = arange(0, BLOCK);
        var inside = compare(col, cols, LessThan);
        var at = add(programId(0) * rowStride, col);
        var row = load(add(x, at), inside, Float.NEGATIVE_INFINITY);
        var weights = exp(sub(row, max(row, 0)));
        store(add(out, at), div(weights, sum(weights, 0)), inside);
    }

    @Test
    @Kernel("softmax")
    void floats(TritonTestData data) {
        var floats = new PtrType(JavaType.FLOAT);
        data.test(List.of(floats, floats, JavaType.INT, JavaType.INT, new ConstantType(JavaType.INT, 2048)));
    }
}
