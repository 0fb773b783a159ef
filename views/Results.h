#pragma once

// What the views show, as plain data. docs/protocol.md says what each field means.

#include <QList>
#include <QString>
#include <QStringList>

#include <compare>
#include <optional>
#include <vector>

namespace tilescope::views {

/// Lines count from 1. Columns count UTF-8 bytes, from 1.
struct Place {
  int line = 0;
  int column = 0;

  friend auto operator<=>(const Place &, const Place &) = default;
};

/// A range of the source, without its end. The default span is no place at all.
struct Span {
  Place begin;
  Place end;

  bool valid() const { return begin.line > 0; }
  bool contains(const Span &other) const { return begin <= other.begin && other.end <= end; }

  friend auto operator<=>(const Span &, const Span &) = default;
};

enum class Mark { None, Upcast, Narrowing };
enum class Severity { Error, Warning, Note };
enum class Origin { User, LaunchFile, LaunchSite, Declaration, Guess };

/// A range of another file than the document. The default one is no place at all.
struct Elsewhere {
  QString path;
  Span span;

  bool valid() const { return !path.isEmpty() && span.valid(); }
};

struct RelatedNote {
  QString message;
  Span span;
  Elsewhere at;
};

struct TextEdit {
  Span span;
  QString text;
};

struct Fix {
  QString title;
  /// The kernel's results stay the same, bit for bit.
  bool isIdentical = false;
  QList<TextEdit> edits;
};

struct Finding {
  Severity severity = Severity::Error;
  QString rule;
  QString message;
  Span span;
  QString from;
  QString to;
  Mark mark = Mark::None;
  QList<RelatedNote> notes;
  /// For a finding in an imported helper. `span` is then the call that leads there.
  Elsewhere at;
  QList<RelatedNote> why;
  QString cost;
  std::optional<Fix> fix;
  std::optional<TextEdit> silence;
};

struct Argument {
  QString name;
  QString text;
  Origin origin = Origin::Guess;
  QString type;
  QString error;
  /// The grid, `num_warps` or `num_stages`, and not a parameter of the kernel.
  bool isOption = false;
  /// A named size, which other values depend on.
  bool isSize = false;
};

struct TypedSpan {
  Span span;
  QString name;
  QString dtype;
  QList<qint64> shape;
  QString value;
};

struct Types {
  QList<TypedSpan> parameters;
  QList<TypedSpan> variables;
  QList<TypedSpan> expressions;
};

struct AstNode {
  QString kind;
  QString detail;
  QString field;
  QString type;
  Span span;
  std::vector<AstNode> children;
};

struct Kernel {
  QString name;
  Span span;
  bool isHelper = false;
};

struct Analysis {
  bool ok = false;
  QList<Kernel> kernels;
  QString kernel;
  QStringList launches;
  QString launch;
  QList<Argument> arguments;
  QList<Finding> findings;
  Types types;
  std::optional<AstNode> ast;
  /// Every implicit conversion, as a note with no rule. Only some of them are findings.
  QList<Finding> conversions;
  /// The paths of the files that were imported.
  QStringList imports;
  /// Of the kernel: `triton`, `cutile` or `java`. Empty if there is none.
  QString language;
};

struct StageLink {
  int line = 0;
  QList<Span> spans;
  Mark mark = Mark::None;
};

struct Stage {
  QString name;
  QString text;
  QList<StageLink> links;
  /// In a comparison with an earlier version: the lines that only one of the two has.
  QList<int> added;
  QList<int> removed;
};

/// How any job ended.
struct Outcome {
  bool ok = false;
  QList<Finding> findings;
};

struct CompileResult : Outcome {
  QString arch;
  std::optional<int> registers;
  std::optional<int> sharedBytes;
  int spillBytes = 0;
};

struct Device {
  QString id;
  QString name;
  /// Empty for the CPU interpreter.
  QString arch;
  /// At the highest clocks; 0 if not known. The TFLOP/s are those of fp32, and of dense fp16 dots.
  double peakGbps = 0;
  double peakTflops = 0;
  double peakTensorTflops = 0;
  /// The remote that it belongs to; empty on this machine.
  QString remote;

  QString title() const { return remote.isEmpty() ? name : name + " on " + remote; }
  bool isGpu() const { return id.startsWith("cuda"); }
};

struct RuleSet {
  QString id;
  QString name;
};

struct Machine {
  QList<Device> devices;
  QString whyNoGpu;
  QList<RuleSet> rules;
  QStringList archs;
};

struct ArraySummary {
  QString name;
  QString dtype;
  QList<qint64> shape;
  bool written = false;
  QString min;
  QString max;
  QString mean;
  qint64 nans = 0;
  qint64 infs = 0;
};

struct RunResult : Outcome {
  bool checked = false;
  QString output;
  QList<ArraySummary> arrays;
};

/// In microseconds.
struct TimeResult : Outcome {
  double median = 0;
  double p20 = 0;
  double p80 = 0;
  QList<double> samples;
  std::optional<double> gbps;
  std::optional<double> tflops;
};

struct ExportResult : Outcome {
  QStringList files;
};

} // namespace tilescope::views
