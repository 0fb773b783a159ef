// Fills in what a launch lacks: from declarations, from the host code, and last by guessing.

#include "compiler/dialects/Context.h"
#include "compiler/frontend/ModuleState.h"
#include "compiler/frontend/guess/Guesser.h"

namespace tilescope::frontend {
namespace {

const Argument *findArgument(const Launch &launch, std::string_view name) {
  auto found =
      llvm::find_if(launch.arguments, [&](const Argument &given) { return given.name == name; });
  return found == launch.arguments.end() ? nullptr : &*found;
}

/// An argument that names no parameter goes last, where typing reports it.
void sortArguments(const KernelInfo &kernel, Launch &launch) {
  llvm::StringMap<size_t> positions;
  for (auto [i, parameter] : llvm::enumerate(kernel.parameters))
    positions[parameter.name] = i;
  std::ranges::sort(launch.arguments, {}, [&](const Argument &argument) {
    auto found = positions.find(argument.name);
    return found == positions.end() ? SIZE_MAX : found->second;
  });
}

/// An annotation such as `"*fp16"` or `tl.int64` gives a type, and leaves the value to be guessed.
bool isOnlyAType(const ArgumentValue &value) {
  const auto *scalar = std::get_if<ScalarArgument>(&value);
  return std::holds_alternative<PointerArgument>(value) || (scalar && !scalar->value);
}

void addGuesses(const triton::JitFunction &function, const guess::KernelUsage &usage,
                guess::Variant variant, Launch &launch) {
  std::vector<std::optional<ArgumentValue>> given;
  for (const triton::JitParameter &parameter : function.parameters) {
    const Argument *argument = findArgument(launch, parameter.name());
    given.push_back(argument ? std::optional(argument->value) : std::nullopt);
  }
  guess::Guesser guesser(function, usage, given, variant);
  for (auto [i, parameter] : llvm::enumerate(function.parameters))
    if (!given[i])
      launch.arguments.push_back(
          {std::string(parameter.name()), guesser.value(i), ArgumentOrigin::Guess});
  if (!launch.grid) {
    launch.grid = guesser.grid();
    launch.gridOrigin = ArgumentOrigin::Guess;
  }
}

bool sameValues(const Launch &a, const Launch &b) {
  return std::ranges::equal(a.arguments, b.arguments, {}, &Argument::value, &Argument::value);
}

} // namespace

void SourceModule::complete(const KernelInfo &kernel, Launch &launch) {
  if (launch.kernel.empty())
    launch.kernel = kernel.name;
  for (const ParameterInfo &parameter : kernel.parameters)
    if (parameter.declared && !isOnlyAType(*parameter.declared) &&
        !findArgument(launch, parameter.name))
      launch.arguments.push_back(
          {parameter.name, *parameter.declared, ArgumentOrigin::Declaration});
  state->host.refine(kernel, launch);
  sortArguments(kernel, launch);
  bool lacksArguments = llvm::any_of(kernel.parameters, [&](const ParameterInfo &parameter) {
    return !findArgument(launch, parameter.name);
  });
  if (!lacksArguments && launch.grid)
    return;

  const triton::JitFunction &function = state->functionOf(kernel);
  guess::KernelUsage usage = guess::analyzeUsage(function);
  auto guessed = [&](guess::Variant variant) {
    Launch candidate = launch;
    addGuesses(function, usage, variant, candidate);
    state->host.refine(kernel, candidate);
    sortArguments(kernel, candidate);
    return candidate;
  };
  if (!lacksArguments || function.definition().error) {
    launch = guessed({});
    return;
  }

  // If no variant compiles, the error is most likely the kernel's own, and the first shows it best.
  const std::array<guess::Variant, 6> variants{{{},
                                                {.floats = DType::Fp32},
                                                {.floats = DType::Fp16},
                                                {.flagsOff = true},
                                                {.floats = DType::Fp32, .flagsOff = true},
                                                {.integers = true}}};
  std::unique_ptr<mlir::MLIRContext> context = makeContext();
  std::vector<Launch> refused;
  for (const guess::Variant &variant : variants) {
    Launch candidate = guessed(variant);
    if (llvm::any_of(refused,
                     [&](const Launch &earlier) { return sameValues(earlier, candidate); }))
      continue;
    if (type(*context, kernel, candidate).module) {
      launch = std::move(candidate);
      return;
    }
    refused.push_back(std::move(candidate));
  }
  launch = std::move(refused.front());
}

} // namespace tilescope::frontend
