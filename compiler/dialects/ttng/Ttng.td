// The ops of TTGIR that only Hopper has.

include "mlir/IR/OpBase.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def Ttng_Dialect : Dialect {
  let name = "ttng";
  let cppNamespace = "::tilescope::ttng";
}

class Ttng_Op<string mnemonic, list<Trait> traits = []> : Op<Ttng_Dialect, mnemonic, traits>;

def Ttng_WarpGroupDotOp : Ttng_Op<"warp_group_dot",
    [MemoryEffects<[MemRead]>, AllTypesMatch<["c", "d"]>]> {
  let summary = "Starts a @ b + c by wgmma. `b` lies in shared memory, and `a` may";
  let description = [{
    Until a wait, the result may only become the accumulator of another such dot, and the operands
    must stay as they are. `outlivesPass` says that the dot runs on into the next pass of its loop.

    With `maxNumImpreciseAcc`, the tensor core sums that many products at a time, and ordinary
    additions put those sums together. Such a dot has finished when the op has.
  }];
  let arguments = (ins AnyType:$a, AnyType:$b, AnyRankedTensor:$c,
                       OptionalAttr<I32Attr>:$maxNumImpreciseAcc, UnitAttr:$outlivesPass);
  let results = (outs AnyRankedTensor:$d);
  let assemblyFormat = "$a `,` $b `,` $c attr-dict `:` type($a) `*` type($b) `->` type($d)";
}

def Ttng_WarpGroupDotWaitOp : Ttng_Op<"warp_group_dot_wait",
    [AllTypesMatch<["inputs", "outputs"]>]> {
  let summary = "Waits for all but the last `pendings` dots";
  let description = [{
    It passes on the results of the dots that have finished, and names the buffers that they read.
  }];
  let arguments = (ins Variadic<AnyType>:$inputs, I32Attr:$pendings);
  let results = (outs Variadic<AnyType>:$outputs);
  let assemblyFormat = "$inputs attr-dict (`:` type($inputs)^)?";
  let builders = [OpBuilder<(ins "::mlir::ValueRange":$inputs, "int":$pendings), [{
    build($_builder, $_state, inputs.getTypes(), inputs, pendings);
  }]>];
}

def Ttng_FenceAsyncSharedOp : Ttng_Op<"fence_async_shared"> {
  let summary = "Lets wgmma see what this thread has written to shared memory";
  let assemblyFormat = "attr-dict";
}
