#include "app/server/EditorService.h"

#include "app/server/Messages.h"
#include "app/server/Positions.h"
#include "compiler/support/Format.h"

namespace tilescope::server {
namespace {

using namespace pipeline;

constexpr int typeHint = 1;

json::Object diagnosticToLsp(const Diagnostic &finding, const Document &document) {
  json::Array related;
  for (const RelatedNote &note : finding.notes)
    related.push_back(
        json::Object{{"location", json::Object{{"uri", document.uri},
                                               {"range", rangeToLsp(note.span, document.source)}}},
                     {"message", note.message}});
  return json::Object{{"range", rangeToLsp(finding.span, document.source)},
                      {"severity", finding.severity == Severity::Error     ? 1
                                   : finding.severity == Severity::Warning ? 2
                                                                           : 3},
                      {"code", finding.rule},
                      {"source", "tilescope"},
                      {"message", finding.message},
                      {"relatedInformation", std::move(related)}};
}

} // namespace

const EditorService::Survey &EditorService::survey(const DocumentRef &document) {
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
    Module module = document->parse();
    survey.findings = module->syntaxErrors();
    std::vector<launch::SavedLaunch> saved = document->savedLaunches(survey.findings);
    for (const Target &target : select(inputOf(module, saved), {})) {
      Compilation compilation(target, {}, knownArchs[0]);
      mergeFindings(survey.findings, compilation.findings());
      record(survey.names, compilation.typed().variables, target.site.name);
      record(survey.expressions, compilation.typed().parameters, target.site.name);
      record(survey.expressions, compilation.typed().expressions, target.site.name);
    }
  });
  return survey;
}

void EditorService::publishDiagnostics(const DocumentRef &document) {
  worker.post([this, document] {
    if (document->isStale)
      return;
    json::Array diagnostics;
    for (const Diagnostic &finding : survey(document).findings)
      diagnostics.push_back(diagnosticToLsp(finding, *document));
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

} // namespace tilescope::server
