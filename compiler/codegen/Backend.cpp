// The back half of the pipeline, one stage to a function.

#include "compiler/codegen/Backend.h"

#include "compiler/codegen/Assembler.h"
#include "compiler/codegen/Libdevice.h"
#include "compiler/codegen/Listings.h"
#include "compiler/codegen/Nvptx.h"
#include "compiler/dialects/PrintLinked.h"
#include "compiler/dialects/typed/Typed.h"
#include "compiler/gpu/Passes.h"
#include "compiler/gpu/layout/LinearLayout.h"
#include "compiler/lowering/LowerToTtir.h"
#include "compiler/support/Diagnostic.h"

#include "mlir/IR/Verifier.h"

namespace tilescope {
namespace {

/// A fault in a pass must end in a message, and never in wrong code.
void verify(mlir::ModuleOp module, const char *stage) {
  Diagnostic problem{Severity::Error, rules::internal};
  mlir::ScopedDiagnosticHandler handler(module.getContext(), [&](mlir::Diagnostic &diagnostic) {
    problem.span = originOf(diagnostic.getLocation()).span();
    problem.message = std::string("the generated ") + stage + " is not valid: " + diagnostic.str();
  });
  if (mlir::failed(mlir::verify(module)))
    throw Error(problem);
}

std::vector<KernelParameter> parametersOf(typed::KernelOp kernel) {
  std::vector<KernelParameter> parameters;
  for (auto [name, type, factor] :
       llvm::zip(kernel.getParameterNames().getAsValueRange<mlir::StringAttr>(),
                 kernel.getBody()->getArgumentTypes(), kernel.getDivisibility())) {
    std::optional<DType> scalar = typed::dtypeOf(type);
    parameters.push_back({name.str(), scalar.value_or(typed::pointeeOf(type).value_or(DType::U64)),
                          !scalar, factor});
  }
  return parameters;
}

} // namespace

struct Backend::Stages {
  gpu::Target target() const { return gpu::Target::parse(options.arch, options.numWarps); }

  mlir::ModuleOp ttir() {
    if (!ttirModule) {
      mlir::OwningOpRef<mlir::ModuleOp> module = lowering::lowerToTtir(typedKernel);
      verify(*module, "TTIR");
      ttirModule = std::move(module);
    }
    return *ttirModule;
  }

  mlir::ModuleOp ttgir() {
    if (!ttgirModule) {
      mlir::OwningOpRef<mlir::ModuleOp> module = ttir().clone();
      gpu::lowerToTtgir(*module, target());
      verify(*module, "TTGIR");
      ttgirModule = std::move(module);
    }
    return *ttgirModule;
  }

  /// Not kept, since making PTX uses it up.
  codegen::LlvmKernel llvmIr() {
    codegen::LlvmKernel code = codegen::emitLlvm(ttgir(), target(), options.boundsChecked);
    codegen::linkLibdevice(code);
    codegen::optimize(*code.module, target());
    return code;
  }

  GpuKernel &ptx() {
    if (!kernel) {
      codegen::LlvmKernel code = llvmIr();
      ptxListing = codegen::listPtx(codegen::compileToPtx(*code.module, target()), code.origins);
      auto shared = ttgir()->getAttrOfType<mlir::IntegerAttr>(gpu::sharedBytesAttribute);
      kernel = GpuKernel{.entry = code.entry,
                         .arch = target().arch(),
                         .parameters = parametersOf(typedKernel),
                         .threads = options.numWarps * gpu::warpSize,
                         .sharedBytes = static_cast<int>(shared.getInt()),
                         .boundsChecked = options.boundsChecked,
                         .accessSites = std::move(code.accessSites),
                         .ptx = ptxListing.text};
    }
    return *kernel;
  }

  GpuKernel &cubin() {
    if (ptx().cubin.empty())
      codegen::runPtxas(*kernel);
    return *kernel;
  }

  typed::KernelOp typedKernel;
  BackendOptions options;
  mlir::OwningOpRef<mlir::ModuleOp> ttirModule;
  mlir::OwningOpRef<mlir::ModuleOp> ttgirModule;
  StageText ptxListing;
  std::optional<GpuKernel> kernel;
};

Backend::Backend(mlir::Operation *kernel, BackendOptions options)
    : stages(std::make_unique<Stages>(llvm::cast<typed::KernelOp>(kernel), std::move(options))) {}

Backend::~Backend() = default;

StageText Backend::ttir() { return printLinked(stages->ttir()); }

StageText Backend::ttgir() {
  StageText stage = printLinked(stages->ttgir());
  stage.text.insert(0, codegen::listingHeading + std::string("\n"));
  for (StageLink &link : stage.links)
    ++link.line;
  return stage;
}

StageText Backend::llvmIr() { return codegen::listLlvmIr(stages->llvmIr()); }

StageText Backend::ptx() {
  stages->ptx();
  return stages->ptxListing;
}

const GpuKernel &Backend::kernel() { return stages->ptx(); }
const GpuKernel &Backend::assemble() { return stages->cubin(); }
StageText Backend::sass() { return {codegen::disassemble(stages->cubin().cubin), {}}; }

} // namespace tilescope
