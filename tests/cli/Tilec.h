#pragma once

// Drives the real tilec.

#include "tests/support/ScratchFolder.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Program.h"

#include <gmock/gmock.h>

namespace tilescope {

inline std::string tilecPath() {
  const char *folder = std::getenv("TILESCOPE_BIN");
  return std::string(folder ? folder : "build/bin") + "/tilec";
}

/// Throws, and so fails the test, if there is no such place. Steps are keys and indices: `a.0.b`.
inline const llvm::json::Value &at(const llvm::json::Value &root, llvm::StringRef path) {
  const llvm::json::Value *value = &root;
  for (llvm::StringRef step : llvm::split(path, '.')) {
    size_t index = 0;
    if (const auto *array = value->getAsArray(); array && llvm::to_integer(step, index))
      value = index < array->size() ? &(*array)[index] : nullptr;
    else
      value = value->getAsObject() ? value->getAsObject()->get(step) : nullptr;
    if (!value)
      throw std::runtime_error(llvm::formatv("no {0} in {1}", path, root).str());
  }
  return *value;
}

/// A string's content, or any other value as JSON.
inline std::string textAt(const llvm::json::Value &root, llvm::StringRef path) {
  const llvm::json::Value &value = at(root, path);
  return value.getAsString() ? value.getAsString()->str() : llvm::formatv("{0}", value).str();
}

/// One row for each element of a list, with the members named in `keys` and spaces between them.
inline std::vector<std::string> rowsAt(const llvm::json::Value &root, llvm::StringRef path,
                                       std::initializer_list<const char *> keys) {
  std::vector<std::string> rows;
  for (const llvm::json::Value &element : *at(root, path).getAsArray())
    rows.push_back(llvm::join(
        llvm::map_range(keys, [&](const char *key) { return textAt(element, key); }), " "));
  return rows;
}

/// `y = 2 * x`, with `n` elements in blocks of 64. It starts on line 5, and loads on line 7.
inline const std::string doubler = R"(import triton
import triton.language as tl

@triton.jit
def double(x_ptr, y_ptr, n, BLOCK: tl.constexpr = 64):
    i = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    x = tl.load(x_ptr + i, mask=i < n)
    tl.store(y_ptr + i, x * 2, mask=i < n)
)";

inline std::string replaced(std::string text, const std::string &part, const std::string &with) {
  return text.replace(text.find(part), part.size(), with);
}

struct Outcome {
  int status = 0;
  std::string out;
  std::string err;

  llvm::json::Value json() const {
    llvm::Expected<llvm::json::Value> value = llvm::json::parse(out);
    if (!value)
      throw std::runtime_error(llvm::toString(value.takeError()) + " in: " + out + err);
    return std::move(*value);
  }
};

struct TilecTest : testing::Test {
  /// `variables` are `NAME=VALUE`, and are added to the environment.
  Outcome tilec(const std::vector<std::string> &arguments,
                const std::vector<std::string> &variables = {}) const {
    std::string program = tilecPath();
    std::vector<llvm::StringRef> command{"env"};
    llvm::append_range(command, variables);
    command.emplace_back(program);
    llvm::append_range(command, arguments);
    std::string out = scratch.write("stdout", "");
    std::string err = scratch.write("stderr", "");
    int status = llvm::sys::ExecuteAndWait("/usr/bin/env", command, std::nullopt, {"", out, err});
    return {status, readFile(out), readFile(err)};
  }

  ScratchFolder scratch;
};

} // namespace tilescope
