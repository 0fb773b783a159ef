#include "app/cli/JsonReport.h"

#include "compiler/pipeline/Compilation.h"
#include "compiler/support/Format.h"

namespace tilescope::cli {
namespace {

namespace json = llvm::json;

json::Object messageAt(const Span &span, const std::string &message, const Reporter &reporter) {
  json::Object entry = placeToJson(span, reporter);
  entry["message"] = message;
  return entry;
}

} // namespace

json::Object placeToJson(const Span &span, const Reporter &reporter) {
  if (!span.valid())
    return {};
  return json::Object{{"file", std::string(span.file)},
                      {"line", span.begin.line},
                      {"column", reporter.columnOf(span, span.begin)},
                      {"end_line", span.end.line},
                      {"end_column", reporter.columnOf(span, span.end)}};
}

json::Array findingsToJson(const std::vector<Diagnostic> &findings, const Reporter &reporter) {
  json::Array list;
  for (const Diagnostic &finding : findings) {
    json::Object entry = messageAt(finding.span, finding.message, reporter);
    entry["rule"] = finding.rule;
    entry["severity"] = pipeline::nameOf(finding.severity);
    if (finding.from && finding.to) {
      entry["from"] = std::string(nameOf(*finding.from));
      entry["to"] = std::string(nameOf(*finding.to));
    }
    json::Array notes;
    for (const RelatedNote &note : finding.notes)
      notes.push_back(messageAt(note.span, note.message, reporter));
    if (!notes.empty())
      entry["notes"] = std::move(notes);
    list.push_back(std::move(entry));
  }
  return list;
}

json::Array settingsToJson(const std::vector<launch::Setting> &settings) {
  json::Array list;
  for (const launch::Setting &setting : settings)
    list.push_back(json::Object{{"name", setting.name},
                                {"value", setting.text},
                                {"origin", launch::nameOf(setting.origin)}});
  return list;
}

void printJson(json::Object report) {
  report["version"] = 1;
  llvm::outs() << json::Value(std::move(report)) << '\n';
}

} // namespace tilescope::cli
