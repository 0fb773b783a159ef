#pragma once

// What Python itself brings: builtins, methods of built-in types, and standard modules.

#include "compiler/frontend/python/Containers.h"
#include "compiler/frontend/python/World.h"

namespace tilescope::frontend {

void installBuiltinTypes(World &world);
void installBuiltinFunctions(World &world);
void installMath(World &world);
void installStandardModules(World &world);
void installProbes(World &world);

/// The string in a `pathlib.Path`, and any other value as it is.
Value pathTextOf(const Value &path);

/// `text.name`, and so on. Nothing if there is no such attribute.
std::optional<Value> stringAttribute(World &world, const Value &text, std::string_view name);
std::optional<Value> numberAttribute(World &world, const Value &number, std::string_view name);
/// `count` and `index`, which tuples and lists share.
std::optional<Value> sequenceAttribute(World &world, const Value &sequence, std::string_view name);

/// `values[key]` for an integer or a slice, whose items `rebuild` gathers.
Value pick(Evaluator &evaluator, llvm::ArrayRef<Value> values, const Value &key,
           llvm::function_ref<Value(std::vector<Value>)> rebuild);
/// Sorts by the `key` and `reverse` of `args`. False if the order is unknown.
bool sortValues(Evaluator &evaluator, std::vector<Value> &values, const Arguments &args);
/// `dict.update(args)`.
void updateDict(Evaluator &evaluator, Dict &dict, const Arguments &args);
/// A list of `values`, which are only some of its items unless `isWhole`.
Value listOf(Evaluator &evaluator, std::vector<Value> values, bool isWhole, bool isSet = false);

inline Value valueOf(std::optional<bool> truth) { return truth ? Value(*truth) : Value(); }

} // namespace tilescope::frontend
