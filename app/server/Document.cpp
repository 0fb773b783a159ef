#include "app/server/Document.h"

#include "compiler/pipeline/Compilation.h"

namespace tilescope::server {
namespace {

std::string pathOf(llvm::StringRef uri) {
  if (!uri.consume_front("file:"))
    return uri.str();
  if (uri.consume_front("//"))
    uri = uri.substr(uri.find('/'));
  std::string path;
  while (!uri.empty()) {
    uint8_t byte = uri[0];
    bool isEscape =
        byte == '%' && uri.size() > 2 && llvm::tryGetHexFromNibbles(uri[1], uri[2], byte);
    path += static_cast<char>(byte);
    uri = uri.drop_front(isEscape ? 3 : 1);
  }
  return path;
}

} // namespace

Document::Document(const std::string &uri, int64_t version, std::string text)
    : uri(uri), version(version), source(pathOf(uri), std::move(text)) {}

pipeline::Module Document::parse(const std::string &rules) const {
  return pipeline::parseModule(source, rules);
}

std::vector<launch::SavedLaunch> Document::savedLaunches(std::vector<Diagnostic> &findings) const {
  std::vector<launch::SavedLaunch> saved;
  if (isFile())
    pipeline::attempt(findings, [&] { saved = launch::savedLaunchesOf(path()); });
  return saved;
}

} // namespace tilescope::server
