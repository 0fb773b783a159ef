#pragma once

// Java's source says that a parameter is a `Ptr` or an `int`, and no more. What it points to, and
// whether it is a constant, comes from a test's list of types, or else from how it is used.

#include "compiler/frontend/java/Constants.h"

namespace tilescope::frontend::java {

struct ParameterType {
  enum class Form { Pointer, Scalar, Constant };
  Form form = Form::Scalar;
  /// Of the scalar, or of what is pointed to. Empty where it is left to a guess.
  std::optional<DType> dtype;
  /// Of a constant in a list.
  std::optional<Number> value;
};

struct Signature {
  std::vector<ParameterType> parameters;
  /// The test's name and its list, if the signature has one.
  std::string test;
  Span list;
  /// Why the list cannot be used.
  std::optional<Diagnostic> problem;
};

/// For a kernel that no test lists the types of. A parameter is a constant if it has `@Constant`,
/// or goes where the API needs one.
Signature inferSignature(const Node &kernel);

/// Each list of types in the file's other methods, under the name of the kernel that it is for.
llvm::StringMap<std::vector<Signature>> readTypeLists(const Node &file, const Fields &fields,
                                                      llvm::ArrayRef<const Node *> kernels);

} // namespace tilescope::frontend::java
