#include "app/server/EditorService.h"

#include "app/server/Messages.h"
#include "app/server/Positions.h"
#include "compiler/pipeline/Sources.h"
#include "compiler/pipeline/review/Silencing.h"
#include "compiler/support/Format.h"

namespace tilescope::server {
namespace {

using namespace pipeline;

constexpr int typeHint = 1;

json::Object relatedToLsp(const RelatedNote &note, const Document &document,
                          const Sources &sources) {
  const SourceFile *other =
      note.span.file != document.source.path() ? sources.find(note.span) : nullptr;
  json::Object location{{"uri", other ? uriOf(absolutePathOf(note.span)) : document.uri},
                        {"range", rangeToLsp(note.span, other ? *other : document.source)}};
  return json::Object{{"location", std::move(location)}, {"message", note.message}};
}

json::Object diagnosticToLsp(const Diagnostic &finding, const Document &document,
                             const Sources &sources) {
  Span anchor = anchorOf(finding, document);
  std::string message = finding.message;
  json::Array related;
  if (anchor != finding.span) {
    message =
        format("in {0}:{1}: {2}", std::filesystem::path(finding.span.file).filename().string(),
               finding.span.begin.line, message);
    related.push_back(relatedToLsp({finding.span, finding.message}, document, sources));
  }
  for (const RelatedNote &note : llvm::concat<const RelatedNote>(finding.notes, finding.why))
    related.push_back(relatedToLsp(note, document, sources));
  return json::Object{{"range", rangeToLsp(anchor, document.source)},
                      {"severity", finding.severity == Severity::Error     ? 1
                                   : finding.severity == Severity::Warning ? 2
                                                                           : 3},
                      {"code", finding.rule},
                      {"source", "tilescope"},
                      {"message", message},
                      {"relatedInformation", std::move(related)}};
}

json::Object actionToLsp(const std::string &title, const std::vector<TextEdit> &edits,
                         const Diagnostic &finding, const Document &document) {
  json::Array changes;
  for (const TextEdit &edit : edits)
    changes.push_back(
        json::Object{{"range", rangeToLsp(edit.span, document.source)}, {"newText", edit.text}});
  return json::Object{
      {"title", title},
      {"kind", "quickfix"},
      {"diagnostics", json::Array{diagnosticToLsp(finding, document, {})}},
      {"edit", json::Object{{"changes", json::Object{{document.uri, std::move(changes)}}}}}};
}

json::Array actionsOn(int firstLine, int lastLine, const std::vector<Diagnostic> &findings,
                      const Document &document) {
  json::Array actions;
  for (const Diagnostic &finding : findings) {
    Span anchor = anchorOf(finding, document);
    if (anchor.end.line < firstLine || lastLine < anchor.begin.line)
      continue;
    for (const Fix &fix : finding.fixes)
      actions.push_back(
          actionToLsp(format("{0} ({1})", fix.title,
                             fix.isBitIdentical ? "same results" : "may change results"),
                      fix.edits, finding, document));
    if (std::optional<TextEdit> comment = silencingEdit(finding, anchor, document.source))
      actions.push_back(
          actionToLsp(format("silence {0} here", finding.rule), {*comment}, finding, document));
  }
  return actions;
}

} // namespace

EditorService::Survey &EditorService::survey(const DocumentRef &document) {
  Survey &survey = surveys[document->uri];
  if (survey.document == document)
    return survey;
  survey = {document};

  auto record = [&](Types &types, const std::vector<frontend::TypedSpan> &spans,
                    const std::string &launch) {
    for (const frontend::TypedSpan &typed : spans) {
      if (typed.span.file != document->source.path())
        continue;
      auto &known = types[typed.span];
      std::string text = spellType(typed);
      auto same = llvm::find_if(known, [&](const auto &entry) { return entry.first == text; });
      (same != known.end() ? *same : known.emplace_back(text, std::set<std::string>()))
          .second.insert(launch);
    }
  };
  attempt(survey.findings, [&] {
    Module module = document->parse(options.rules);
    survey.findings = module->syntaxErrors();
    std::vector<launch::SavedLaunch> saved = document->savedLaunches(survey.findings);
    for (const Target &target : select(inputOf(module, saved), {})) {
      Compilation compilation(target, {}, options);
      mergeFindings(survey.findings, survey.reviews.emplace_back(review(compilation)).findings);
      record(survey.names, compilation.typed().variables, target.site.name);
      record(survey.expressions, compilation.typed().parameters, target.site.name);
      record(survey.expressions, compilation.typed().expressions, target.site.name);
    }
  });
  return survey;
}

void EditorService::setOptions(const CompileOptions &chosen) {
  worker.post([this, chosen] { options = chosen; });
}

void EditorService::publishDiagnostics(const DocumentRef &document) {
  worker.post([this, document] {
    if (document->isStale)
      return;
    json::Array diagnostics;
    Sources sources;
    for (const Diagnostic &finding : survey(document).findings)
      diagnostics.push_back(diagnosticToLsp(finding, *document, sources));
    connection.notify("textDocument/publishDiagnostics",
                      json::Object{{"uri", document->uri},
                                   {"version", document->version},
                                   {"diagnostics", std::move(diagnostics)}});
  });
}

void EditorService::close(const std::string &uri, bool hasDiagnostics) {
  worker.post([=, this] {
    surveys.erase(uri);
    if (hasDiagnostics)
      connection.notify("textDocument/publishDiagnostics",
                        json::Object{{"uri", uri}, {"diagnostics", json::Array()}});
  });
}

void EditorService::hover(const DocumentRef &document, const json::Object &position,
                          const Request &request) {
  Position at = positionFromLsp(position, document->source);
  worker.post([=, this] {
    const Survey &found = survey(document);
    const Types::value_type *innermost = nullptr;
    for (const Types *types : {&found.expressions, &found.names})
      for (const auto &entry : *types)
        if (entry.first.begin <= at && at < entry.first.end &&
            (!innermost || innermost->first.contains(entry.first)))
          innermost = &entry;
    if (!innermost) {
      request.reply(nullptr);
      return;
    }
    std::vector<std::string> lines;
    for (const auto &[type, launches] : innermost->second)
      lines.push_back(innermost->second.size() == 1
                          ? type
                          : format("{0} in {1}", type, llvm::join(launches, ", ")));
    request.reply(json::Object{
        {"contents", json::Object{{"kind", "plaintext"}, {"value", llvm::join(lines, "\n")}}},
        {"range", rangeToLsp(innermost->first, document->source)}});
  });
}

void EditorService::inlayHints(const DocumentRef &document, const json::Object &range,
                               const Request &request) {
  Position begin = positionFromLsp(objectAt(range, "start"), document->source);
  Position end = positionFromLsp(objectAt(range, "end"), document->source);
  worker.post([=, this] {
    json::Array hints;
    for (const auto &[span, types] : survey(document).names)
      if (begin <= span.end && span.end <= end)
        hints.push_back(
            json::Object{{"position", positionToLsp(span.end, document->source)},
                         {"label", ": " + llvm::join(llvm::make_first_range(types), " | ")},
                         {"kind", typeHint}});
    request.reply(std::move(hints));
  });
}

void EditorService::codeActions(const DocumentRef &document, const json::Object &range,
                                const Request &request) {
  int first = positionFromLsp(objectAt(range, "start"), document->source).line;
  int last = positionFromLsp(objectAt(range, "end"), document->source).line;
  worker.post([=, this] {
    request.guard([&] {
      Survey &found = survey(document);
      if (!std::exchange(found.areFixesChecked, true))
        checkFixes(llvm::to_vector(llvm::make_pointer_range(found.reviews)), {}, Severity::Note);
      std::vector<Diagnostic> findings;
      for (const Review &launch : found.reviews)
        mergeFindings(findings, launch.findings);
      request.reply(actionsOn(first, last, findings, *document));
    });
  });
}

} // namespace tilescope::server
