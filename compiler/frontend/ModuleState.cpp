#include "compiler/frontend/ModuleState.h"

#include "compiler/frontend/python/Classes.h"
#include "compiler/frontend/python/Containers.h"
#include "compiler/frontend/triton/Builtin.h"
#include "compiler/frontend/triton/Library.h"
#include "compiler/syntax/Parser.h"

namespace tilescope::frontend {
namespace {

constexpr int maxTextDepth = 8;

/// Whether `evaluateText` takes the function's name to mean this function.
bool isFoundByName(const triton::JitFunction &function, const Scope &globals) {
  auto isNamesake = [&](const triton::JitFunction *other) {
    return other->function.name == function.function.name &&
           &other->definition() != &function.definition();
  };
  if (const Value *global = globals.find(function.function.name)) {
    auto *bound = global->getIf<triton::JitFunction>();
    return bound && &bound->definition() == &function.definition();
  }
  return llvm::none_of(function.package.functions, isNamesake);
}

/// An expression that gives `value` in the module whose variables are `globals`.
std::optional<std::string> textOf(const Value &value, const Scope &globals, int depth) {
  auto *list = value.getIf<List>();
  if (value.isUnknown() || depth > maxTextDepth || (list && list->isPartial))
    return std::nullopt;
  if (value.isTuple() || list) {
    std::string text;
    for (const Value &item : list ? llvm::ArrayRef(list->values) : value.items()) {
      std::optional<std::string> part = textOf(triton::unwrap(item), globals, depth + 1);
      if (!part || text.size() > 4096)
        return std::nullopt;
      text += (text.empty() ? "" : ", ") + *part;
    }
    return "(" + text + ((list ? list->values.size() : value.items().size()) == 1 ? ",)" : ")");
  }
  if (value.isFloat() && !std::isfinite(*value.asDouble()))
    return "float('" + reprOf(value) + "')";
  if (auto *function = value.getIf<triton::JitFunction>()) {
    if (isLibraryFunction(*function))
      return "tl." + reprOf(value);
    return isFoundByName(*function, globals) ? std::optional(reprOf(value)) : std::nullopt;
  }
  if (auto *builtin = value.getIf<triton::Builtin>(); builtin && builtin->isExternal)
    return "tl.extra." + reprOf(value);
  if (auto *member = value.getIf<Instance>(); member && member->isData())
    return member->type.name + "." + member->attributes.lookup("name").str();
  if (!value.object() || reprOf(value).starts_with("tl."))
    return reprOf(value);
  for (const auto &global : globals.variables)
    if (global.second.isIdentical(value) && value.getIf<triton::ConstexprFunction>())
      return global.first().str();
  return std::nullopt;
}

} // namespace

ModuleState::ModuleState(SourceFile source, const ModuleOptions &options)
    : file(std::move(source)), tree(syntax::parseModule(file)),
      triton(world, triton::releaseNamed(options.rules).value_or(triton::defaultRelease)),
      importer(world, file.path(), globals) {
  world.trees[file.path()] = &tree;
  globals.variables["__name__"] = "__main__";
  // A kernel that is pasted without its imports works too.
  globals.variables["triton"] = world.module("triton");
  globals.variables["tl"] = world.module("triton.language");
}

triton::JitFunction &ModuleState::functionOf(const KernelInfo &kernel) const {
  auto nameSpanOf = [](auto *function) { return function->definition().nameSpan; };
  auto found = std::ranges::lower_bound(functions, kernel.nameSpan, {}, nameSpanOf);
  if (found != functions.end() && nameSpanOf(*found) == kernel.nameSpan)
    return **found;
  throw Error(rules::internal, {}, format("the kernel `{0}` is not from this file", kernel.name));
}

Value ModuleState::evaluateText(const std::string &expression) {
  auto [entry, isNew] = expressions.try_emplace(expression);
  syntax::Tree &parsed = entry->second;
  if (isNew)
    parsed = syntax::parseExpression(SourceFile("<argument>", expression));
  if (!parsed.expression)
    throw Error(rules::badInput, {}, format("`{0}` is not a Python expression", expression));
  if (!textScope) {
    textScope = &world.make<Scope>(&globals);
    textScope->variables["tl"] = world.module("triton.language");
    for (triton::JitFunction *function : triton.functions)
      if (!globals.variables.contains(function->function.name))
        textScope->variables[function->function.name] = *function;
  }
  evaluator.renewBudget();
  Value value =
      evaluator.attempt([&] { return evaluator.evaluateIn(*textScope, *parsed.expression); });
  if (holdsUnknown(value))
    throw Error(
        rules::badInput, {},
        format("the value of `{0}` is not known in this file; a string needs quotes", expression));
  return value;
}

std::optional<ArgumentValue> ModuleState::argumentOf(const Value &given) const {
  Value value = triton::unwrap(given);
  if (value.isBool())
    return ScalarArgument{{}, value.asInt() == 1};
  if (value.asInt())
    return ScalarArgument{{}, *value.asInt()};
  if (value.isFloat())
    return ScalarArgument{{}, *value.asDouble()};
  if (value.isInteger() && !value.bigInt().isNegative() && value.bigInt().isIntN(64))
    return ScalarArgument{{}, value.bigInt().getZExtValue()};
  if (std::optional<std::string> text = textOf(value, globals, 0))
    return ConstantArgument{*text};
  return std::nullopt;
}

} // namespace tilescope::frontend
