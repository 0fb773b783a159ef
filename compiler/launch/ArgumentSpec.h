#pragma once

// An argument as the user writes it after `--arg NAME=`, with its expressions not yet worked out.
// docs/launch-files.md gives the syntax.

#include "compiler/launch/Launch.h"

namespace tilescope::launch {

/// Each string but `path`, `key` and `sameAs` is an expression. An empty one was not written.
struct ArgumentSpec {
  enum class Kind {
    /// `1024`, `M*N`, `'maximum'`
    Value,
    /// `i32`, `i64=5`
    Scalar,
    /// `*fp16`
    Pointer,
    /// `fp16[M,N]:randn*30`, `@x.npy`, `same(x)`
    Array,
  };
  Kind kind = Kind::Value;
  std::string value;
  /// An array has both of these, or takes both from its file or from `sameAs`.
  std::optional<DType> dtype;
  std::vector<std::string> shape;

  std::optional<Fill::Kind> fill;
  std::string scale;
  std::string low;
  std::string high;
  std::vector<std::string> values;
  std::string path;
  std::string key;

  std::vector<std::string> strides;
  std::string offset;
  std::string sameAs;
  bool output = false;
  /// Of a tensor descriptor.
  std::vector<std::string> blockShape;
  bool padsWithNan = false;
};

/// Throws an `Error` that says what is wrong with `text`.
ArgumentSpec parseArgument(std::string_view text);
DType parseDTypeOrReject(std::string_view name);

/// The text that `parseArgument` reads back as `spec`.
std::string spell(const ArgumentSpec &spec);

/// The shortest spec that stands for `value`, one of `launch`'s.
ArgumentSpec specOf(const ArgumentValue &value, const Launch &launch);

/// Whether the fill fits an array of one size only.
bool listsElements(const Fill &fill);

/// The fill of an array that names none.
Fill defaultFill(DType dtype, bool isOutput);

/// `zeros`, `randn`, `rand`, `randint` or `arange`. Literal contents and files have no name.
std::string_view nameOf(Fill::Kind kind);
std::optional<Fill::Kind> parseFillName(std::string_view name);

} // namespace tilescope::launch
