#include "compiler/dialects/ttg/Ttg.h"

#include "mlir/IR/DialectImplementation.h"
#include "llvm/ADT/TypeSwitch.h"

#include "compiler/dialects/ttg/Ttg.dialect.defs.inc"
#define GET_ATTRDEF_CLASSES
#include "compiler/dialects/ttg/Ttg.attrdef.defs.inc"
#define GET_TYPEDEF_CLASSES
#include "compiler/dialects/ttg/Ttg.typedef.defs.inc"
#define GET_OP_CLASSES
#include "compiler/dialects/ttg/Ttg.op.defs.inc"

namespace tilescope::ttg {
namespace {

/// Layouts are printed once, at the top, under short names.
struct LayoutAliases : mlir::OpAsmDialectInterface {
  using OpAsmDialectInterface::OpAsmDialectInterface;

  AliasResult getAlias(mlir::Attribute attribute, llvm::raw_ostream &out) const override {
    llvm::StringRef alias =
        llvm::TypeSwitch<mlir::Attribute, llvm::StringRef>(attribute)
            .Case([](BlockedAttr) { return "blocked"; })
            .Case([](NvidiaMmaAttr) { return "mma"; })
            .Case([](LinearAttr) { return "linear"; })
            .Case<SharedLinearAttr, NvmmaSharedAttr>([](auto) { return "shared"; })
            .Default(llvm::StringRef());
    out << alias;
    return alias.empty() ? AliasResult::NoAlias : AliasResult::FinalAlias;
  }
};

} // namespace

void TtgDialect::initialize() {
  addAttributes<BlockedAttr, NvidiaMmaAttr, DotOperandAttr, SliceAttr, LinearAttr, SharedLinearAttr,
                NvmmaSharedAttr>();
  addTypes<MemDescType>();
  addOperations<
#define GET_OP_LIST
#include "compiler/dialects/ttg/Ttg.op.defs.inc" // NOLINT(readability-duplicate-include)
      >();
  addInterfaces<LayoutAliases>();
}

void MemDescType::print(mlir::AsmPrinter &printer) const {
  printer << '<';
  printer.printDimensionList(getShape());
  printer << 'x' << getElementType() << ", " << getEncoding() << '>';
}

mlir::Type MemDescType::parse(mlir::AsmParser &parser) {
  llvm::SmallVector<int64_t> shape;
  mlir::Type element;
  mlir::Attribute encoding;
  if (parser.parseLess() || parser.parseDimensionList(shape, /*allowDynamic=*/false) ||
      parser.parseType(element) || parser.parseComma() || parser.parseAttribute(encoding) ||
      parser.parseGreater())
    return {};
  return get(parser.getContext(), shape, element, encoding);
}

} // namespace tilescope::ttg
