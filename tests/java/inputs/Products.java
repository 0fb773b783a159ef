import static oracle.code.triton.Triton.*;
import static oracle.code.triton.Triton.CompareKind.LessThan;

/** Matrix products whose programs walk down bands of rows. */
class Products {
    @CodeReflection
    static void spelledOut(Ptr a, Ptr b, Ptr c, int M, int N, int K, int TM, int TN, int TK, int BAND, boolean unused) {
        int perBand = BAND * cdiv(N, TN);
        int top = programId(0) / perBand * BAND;
        int height = Math.min(BAND, cdiv(M, TM) - top);
        int within = programId(0) % perBand;
        var rowLanes = arange(0, TM);
        var colLanes = arange(0, TN);
        var rows = expand(add(broadcast((top + within % height) * TM, rowLanes.type()), rowLanes), 1);
        var cols = expand(add(broadcast(within / height * TN, colLanes.type()), colLanes), 0);
        var across = expand(arange(0, TK), 0);
        var down = expand(arange(0, TK), 1);
        var aShape = joinShape(rows.type(), across.type());
        var bShape = joinShape(down.type(), cols.type());
        var aRows = mul(mod(rows, broadcast(M, rows.type())), broadcast(K, rows.type()));
        var aAt = add(broadcast(a, aShape), add(broadcast(aRows, aShape), broadcast(across, aShape)));
        var bRows = mul(down, broadcast(N, down.type()));
        var bCols = mod(cols, broadcast(N, cols.type()));
        var bAt = add(broadcast(b, bShape), add(broadcast(bRows, bShape), broadcast(bCols, bShape)));
        var total = zeros(float.class, TM, TN);
        for (int done = 0; done < K; done = done + TK) {
            var aLive = compare(across, broadcast(K - done, across.type()), LessThan);
            var bLive = compare(down, broadcast(K - done, down.type()), LessThan);
            total = add(total, dot(load(aAt, broadcast(aLive, aShape)), load(bAt, broadcast(bLive, bShape))));
            aAt = add(aAt, broadcast(TK, aShape));
            bAt = add(bAt, broadcast(TK * N, bShape));
        }
        var cShape = total.type();
        var cAt = add(broadcast(mul(rows, broadcast(N, rows.type())), cShape), broadcast(cols, cShape));
        var rowLive = broadcast(compare(rows, broadcast(M, rows.type()), LessThan), cShape);
        var colLive = broadcast(compare(cols, broadcast(N, cols.type()), LessThan), cShape);
        store(add(broadcast(c, cShape), cAt), total, and(rowLive, colLive));
    }

    @CodeReflection
    static void implied(Ptr a, Ptr b, Ptr c, int M, int N, int K, int TM, int TN, int TK, int BAND, int unit) {
        int perBand = BAND * cdiv(N, TN);
        int top = programId(0) / perBand * BAND;
        int height = Math.min(cdiv(M, TM) - top, BAND);
        int within = programId(0) % perBand;
        var rows = expand(add((top + within % height) * TM, arange(0, TM)), 1);
        var cols = expand(add(within / height * TN, arange(0, TN)), 0);
        var across = expand(arange(0, TK), 0);
        var down = expand(arange(0, TK), 1);
        var aAt = add(a, add(mul(mod(rows, M), K), mul(across, unit)));
        var bAt = add(b, add(mul(down, N), mul(mod(cols, N), unit)));
        var total = zeros(float.class, TM, TN);
        for (int step = 0; step < cdiv(K, TK); ++step) {
            var left = load(aAt, compare(across, K - step * TK, LessThan), 0f);
            var right = load(bAt, compare(down, K - step * TK, LessThan), 0f);
            total = add(total, dot(left, right));
            aAt = add(aAt, TK * unit);
            bAt = add(bAt, TK * N);
        }
        store(add(c, add(mul(rows, N), cols)), total, and(compare(rows, M, LessThan), compare(cols, N, LessThan)));
    }

    @CodeReflection
    static void narrowed(Ptr a, Ptr b, Ptr c, int M, int N, int K, int TM, int TN, int TK) {
        var rows = expand(add(programId(0) / cdiv(N, TN) * TM, arange(0, TM)), 1);
        var cols = expand(add(programId(0) % cdiv(N, TN) * TN, arange(0, TN)), 0);
        var total = zeros(float.class, TM, TN);
        for (int done = 0; done < K; done += TK) {
            var across = expand(add(arange(0, TK), done), 0);
            var down = expand(add(arange(0, TK), done), 1);
            var left = load(add(a, add(mul(mod(rows, M), K), across)), compare(across, K, LessThan), 0f);
            var right = load(add(b, add(mul(down, N), mod(cols, N))), compare(down, K, LessThan), 0f);
            total = add(total, dot(left, right));
        }
        var result = conv(Float16.class, total);
        store(add(c, add(mul(rows, N), cols)), result, and(compare(rows, M, LessThan), compare(cols, N, LessThan)));
    }

    static final PtrType FLOATS = new PtrType(JavaType.FLOAT), HALVES = new PtrType(Float16.FLOAT_16_TYPE);
    static final JavaType SIZE = JavaType.INT;
    static final ConstantType C32 = new ConstantType(SIZE, 32), C64 = new ConstantType(SIZE, 64);

    @Test
    void spelledOut(TritonTestData data) {
        data.test(List.of(FLOATS, FLOATS, FLOATS, SIZE, SIZE, SIZE, C32, C64, C32,
                new ConstantType(SIZE, 8), new ConstantType(SIZE, false)));
    }

    @Test
    void implied(TritonTestData data) {
        data.test(List.of(FLOATS, FLOATS, FLOATS, SIZE, SIZE, SIZE, C32, C64, C32,
                new ConstantType(SIZE, 8), new ConstantType(SIZE, 1)));
    }

    @Test
    void byReflection() throws Exception {
        var method = findMethod(Products.class, "narrowed");
        TritonTransformer.tritonModule(method.getCodeModel().get(), JavaType.VOID,
                List.of(HALVES, HALVES, HALVES, SIZE, SIZE, SIZE, C32, C64, C32));
    }
}
