#pragma once

#include "app/server/Document.h"
#include "app/server/Request.h"
#include "app/server/Worker.h"
#include "compiler/pipeline/review/Review.h"

namespace tilescope::server {

/// What an ordinary editor gets: diagnostics, fixes, hover and inlay hints, over every launch of
/// every kernel in a document.
class EditorService {
public:
  explicit EditorService(Connection &connection) : connection(connection) {}

  void setOptions(const pipeline::CompileOptions &chosen);
  /// Does nothing if the document has changed again by the time its turn comes.
  void publishDiagnostics(const DocumentRef &document);
  void close(const std::string &uri, bool hasDiagnostics);
  /// `position` and `range` are LSP's.
  void hover(const DocumentRef &document, const json::Object &position, const Request &request);
  void inlayHints(const DocumentRef &document, const json::Object &range, const Request &request);
  void codeActions(const DocumentRef &document, const json::Object &range, const Request &request);

private:
  /// For each place, its types as text, each with the launches that give it.
  using Types = std::map<Span, std::vector<std::pair<std::string, std::set<std::string>>>>;

  struct Survey {
    DocumentRef document;
    std::vector<Diagnostic> findings;
    Types names;
    Types expressions;
    std::vector<pipeline::Review> reviews;
    bool areFixesChecked = false;
  };

  Survey &survey(const DocumentRef &document);

  Connection &connection;
  /// These belong to the worker. The surveys are by URI.
  pipeline::CompileOptions options;
  std::map<std::string, Survey> surveys;
  Worker worker{"editor"};
};

} // namespace tilescope::server
