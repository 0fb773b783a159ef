#pragma once

#include "compiler/support/Diagnostic.h"

namespace tilescope::harness {

/// The `Error` that `work` throws, as `rule: message`.
template <typename Work>
std::string errorOf(Work work) {
  try {
    work();
  } catch (const Error &error) {
    return error.diagnostic.rule + ": " + error.diagnostic.message;
  }
  return "no error";
}

} // namespace tilescope::harness
