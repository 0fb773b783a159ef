/**
 * Vector addition in Java-Triton.
 *
 * <p>Java says only that a parameter is a Ptr or an int. The test's list of types says what each
 * points to and which are constants. The Typed IR pane ends with each value's two types.
 */
import static oracle.code.triton.Triton.*;
import static oracle.code.triton.Triton.CompareKind.*;

import java.lang.reflect.code.type.JavaType;
import java.lang.runtime.CodeReflection;
import java.util.List;
import oracle.code.triton.*;

class VectorAdd {
    @CodeReflection
    static void vectorAdd(Ptr a, Ptr b, Ptr sum, int n, @Constant int BLOCK) {
        var at = add(programId(0) * BLOCK, arange(0, BLOCK));
        var inside = compare(at, n, LessThan);
        var left = load(add(a, at), inside);
        var right = load(add(b, at), inside);
        store(add(sum, at), add(left, right), inside);
    }

    @Test
    @Kernel("vectorAdd")
    void floats(TritonTestData data) {
        var floats = new PtrType(JavaType.FLOAT);
        data.test(List.of(floats, floats, floats, JavaType.INT, new ConstantType(JavaType.INT, 1024)));
    }
}
