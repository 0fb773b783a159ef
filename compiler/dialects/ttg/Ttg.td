// TTGIR: TTIR in which every tile has a layout, with the ops that move tiles between threads.
//
// The compiler reasons about layouts as linear maps (gpu/LinearLayout.h). The attributes here are
// their spellings, which are those that Triton's users know.

include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/OpBase.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def Ttg_Dialect : Dialect {
  let name = "ttg";
  let cppNamespace = "::tilescope::ttg";
  let useDefaultTypePrinterParser = 1;
  let useDefaultAttributePrinterParser = 1;
}

class Ttg_Attr<string name, string keyword> : AttrDef<Ttg_Dialect, name> {
  let mnemonic = keyword;
}
def Ttg_Sizes : ArrayRefParameter<"int">;

def Ttg_BlockedAttr : Ttg_Attr<"Blocked", "blocked"> {
  let summary = "Blocks of registers, lanes and warps that repeat; `order` is fastest axis first";
  let parameters = (ins Ttg_Sizes:$sizePerThread, Ttg_Sizes:$threadsPerWarp,
                        Ttg_Sizes:$warpsPerCTA, Ttg_Sizes:$order);
  let assemblyFormat = [{
    `<` `{` `sizePerThread` `=` ` ` `[` $sizePerThread `]` `,`
    `threadsPerWarp` `=` ` ` `[` $threadsPerWarp `]` `,`
    `warpsPerCTA` `=` ` ` `[` $warpsPerCTA `]` `,` `order` `=` ` ` `[` $order `]` `}` `>`
  }];
}

def Ttg_NvidiaMmaAttr : Ttg_Attr<"NvidiaMma", "nvidia_mma"> {
  let summary = "The accumulator of a tensor core instruction; version 2 is mma.sync";
  let parameters = (ins "int":$versionMajor, Ttg_Sizes:$warpsPerCTA, Ttg_Sizes:$instrShape);
  let assemblyFormat = [{
    `<` `{` `versionMajor` `=` $versionMajor `,` `warpsPerCTA` `=` ` ` `[` $warpsPerCTA `]` `,`
    `instrShape` `=` ` ` `[` $instrShape `]` `}` `>`
  }];
}

def Ttg_DotOperandAttr : Ttg_Attr<"DotOperand", "dot_op"> {
  let summary = "An operand of a tensor core instruction, with `kWidth` elements to a register";
  let parameters = (ins "int":$opIdx, "::mlir::Attribute":$parent, "int":$kWidth);
  let assemblyFormat = "`<` `{` struct(params) `}` `>`";
}

def Ttg_SliceAttr : Ttg_Attr<"Slice", "slice"> {
  let summary = "`parent` without the axis `dim`";
  let parameters = (ins "int":$dim, "::mlir::Attribute":$parent);
  let assemblyFormat = "`<` `{` struct(params) `}` `>`";
}

def Ttg_LinearAttr : Ttg_Attr<"Linear", "linear"> {
  let summary = "The coordinates that each bit of the register, lane and warp numbers stands for";
  let parameters = (ins "::mlir::ArrayAttr":$registers, "::mlir::ArrayAttr":$lanes,
                        "::mlir::ArrayAttr":$warps);
  let assemblyFormat = [{
    `<` `{` `register` `=` $registers `,` `lane` `=` $lanes `,` `warp` `=` $warps `}` `>`
  }];
}

def Ttg_SharedLinearAttr : Ttg_Attr<"SharedLinear", "shared_linear"> {
  let summary = "The coordinates that each bit of an offset in shared memory stands for";
  let parameters = (ins "::mlir::ArrayAttr":$offset);
  let assemblyFormat = "`<` `{` struct(params) `}` `>`";
}

def Ttg_MemDescType : TypeDef<Ttg_Dialect, "MemDesc"> {
  let mnemonic = "memdesc";
  let summary = "A tile in shared memory";
  let parameters = (ins ArrayRefParameter<"int64_t">:$shape, "::mlir::Type":$elementType,
                        "::mlir::Attribute":$encoding);
  let hasCustomAssemblyFormat = 1;
}

class Ttg_MoveOp<string mnemonic, Type from, Type to> : Op<Ttg_Dialect, mnemonic, [Pure]> {
  let arguments = (ins from:$src);
  let results = (outs to:$result);
  let assemblyFormat = [{
    $src attr-dict `:` qualified(type($src)) `->` qualified(type($result))
  }];
}

def Ttg_ConvertLayoutOp : Ttg_MoveOp<"convert_layout", AnyRankedTensor, AnyRankedTensor>;
def Ttg_LocalAllocOp : Ttg_MoveOp<"local_alloc", AnyRankedTensor, Ttg_MemDescType>;
def Ttg_LocalLoadOp : Ttg_MoveOp<"local_load", Ttg_MemDescType, AnyRankedTensor>;
