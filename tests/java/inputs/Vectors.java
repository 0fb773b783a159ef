package example;

import static oracle.code.triton.Triton.*;
import static oracle.code.triton.TritonTest.consume;

import java.lang.reflect.code.TypeElement;
import java.lang.reflect.code.type.JavaType;
import java.lang.runtime.CodeReflection;
import java.util.List;
import oracle.code.triton.*;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Test;

public class Vectors {
    static final int WIDTH = 1 << 6;
    private static final List<TypeElement> SUM_TYPES = List.of(
            new PtrType(JavaType.FLOAT), new PtrType(JavaType.FLOAT), new PtrType(JavaType.FLOAT),
            JavaType.INT, new ConstantType(JavaType.INT, WIDTH));

    @CodeReflection
    static void sumSpelledOut(Ptr left, Ptr right, Ptr total, int count, @Constant int tile) {
        var lanes = Triton.arange(0, tile);
        var shape = lanes.type();
        var at = Triton.add(Triton.broadcast(Triton.programId(0) * tile, shape), lanes);
        var live = Triton.compare(at, Triton.broadcast(count, shape), Triton.CompareKind.LessThan);
        var a = Triton.load(Triton.add(Triton.broadcast(left, shape), at), live);
        var b = Triton.load(Triton.add(Triton.broadcast(right, shape), at), live);
        Triton.store(Triton.add(Triton.broadcast(total, shape), at), Triton.add(a, b), live);
    }

    @CodeReflection
    static void sumImplied(Ptr left, Ptr right, Ptr total, int count, @Constant int tile) {
        Tensor at = add(programId(0) * tile, arange(0, tile));
        Tensor live = compare(at, count, CompareKind.LessThan);
        store(add(total, at), add(load(add(left, at), live), load(add(right, at), live)), live);
    }

    @TritonTestExtension.Kernel("sumSpelledOut")
    @Test
    public void first(TritonTestExtension.TritonTestData data) {
        data.test(SUM_TYPES);
    }

    @Test
    public void sumImplied(TritonTestExtension.TritonTestData data) {
        data.test(SUM_TYPES);
    }

    @CodeReflection
    static void sharesSpelledOut(Ptr out, Ptr in, int inStep, int outStep, int cols, @Constant int tile) {
        var lanes = arange(0, tile);
        var live = compare(lanes, broadcast(cols, lanes.type()), CompareKind.LessThan);
        var source = broadcast(add(in, programId(0) * inStep), lanes.type());
        var scores = load(add(source, lanes), live, Float.NEGATIVE_INFINITY);
        var peak = max(scores, 0);
        var weights = exp(sub(scores, broadcast(peak, scores.type())));
        var shares = div(weights, broadcast(sum(weights, 0), weights.type()));
        store(add(broadcast(add(out, programId(0) * outStep), lanes.type()), lanes), shares, live);
    }

    @CodeReflection
    static void sharesImplied(Ptr out, Ptr in, int inStep, int outStep, int cols, @Constant int tile) {
        var lanes = arange(0, tile);
        var live = compare(lanes, cols, CompareKind.LessThan);
        var scores = load(add(add(in, programId(0) * inStep), lanes), live, Float.NEGATIVE_INFINITY);
        var peak = max(scores, 0);
        var weights = exp(sub(scores, peak));
        store(add(add(out, programId(0) * outStep), lanes), div(weights, sum(weights, 0)), live);
    }

    static final ConstantType TEN = new ConstantType(JavaType.INT, 10);
    static final List<TypeElement> SHARES_TYPES = List.of(new PtrType(JavaType.FLOAT),
            new PtrType(JavaType.FLOAT), TEN, TEN, TEN, new ConstantType(JavaType.INT, 64));

    @Test
    void sharesSpelledOut(TritonTestData data) { data.test(SHARES_TYPES); }

    @Test
    void sharesImplied(TritonTestData data) { data.test(SHARES_TYPES); }

    @CodeReflection
    static void stretch(Ptr base, int shift) {
        var line = arange(0, WIDTH);
        var pointers = add(base, line);
        var shifted = add(shift, line);
        var across = add(expand(line, 0), shift);
        var table = add(across, expand(arange(0, 32), 1));
        consume(pointers);
        consume(shifted);
        consume(table);
    }

    @Test
    void stretch(TritonTestData data) {
        data.test(List.of(new PtrType(JavaType.INT), JavaType.INT));
    }

    @CodeReflection
    static void carry(int rounds, @Constant int gain) {
        var counted = arange(0, WIDTH);
        var raised = arange(0, WIDTH);
        for (int round = 0; round < rounds; round++) {
            raised = add(raised, gain);
            counted = add(counted, round);
        }
        consume(sum(counted, 0));
        consume(sum(raised, 0));
    }

    @Test
    void carry(TritonTestData data) {
        data.test(List.of(JavaType.INT, new ConstantType(JavaType.INT, 3)));
    }

    @CodeReflection
    static void reshaped(int extent) {
        var slice = expand(arange(0, extent), 0);
        slice = expand(arange(0, extent), 1);
    }

    @Test
    void reshaped(TritonTestData data) {
        List<TypeElement> types = List.of(new ConstantType(JavaType.INT, 32));
        Assertions.assertThrows(IllegalStateException.class, () -> data.test(types));
    }

    @CodeReflection
    static void blank(@Constant int rows, @Constant int cols) {
        var sheet = zeros(float.class, rows, cols);
        consume(sheet);
    }

    @CodeReflection
    static void tiles(int length, int step) {
        var needed = cdiv(length, step);
        consume(needed);
    }

    @Test
    @Kernel("tiles")
    void anyStep(TritonTestData data) { data.test(List.of(JavaType.INT, JavaType.INT)); }

    @Test
    @Kernel("tiles")
    void stepOfTen(TritonTestData data) { data.test(List.of(JavaType.INT, TEN)); }

    @CodeReflection
    static void sharedHelpers(int a, int b) {
        consume(cdiv(a, b));
        consume(cdiv(b, a));
        consume(cdiv(a, 10));
        consume(cdiv(10, a));
    }
}
