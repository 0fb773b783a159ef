#include "app/server/Request.h"

#include "compiler/support/Format.h"

namespace tilescope::server {
namespace {

[[noreturn]] void lacks(const char *key, const char *type) {
  throw RequestError{RequestError::InvalidParams, format("\"{0}\" must be {1}", key, type)};
}

} // namespace

const json::Object &objectAt(const json::Object &params, const char *key) {
  if (const json::Object *object = params.getObject(key))
    return *object;
  lacks(key, "an object");
}

int64_t integerAt(const json::Object &params, const char *key) {
  if (std::optional<int64_t> integer = params.getInteger(key))
    return *integer;
  lacks(key, "an integer");
}

std::string stringAt(const json::Object &params, const char *key) {
  if (std::optional<llvm::StringRef> text = params.getString(key))
    return text->str();
  lacks(key, "a string");
}

std::string stringAt(const json::Object &params, const char *key, const std::string &fallback) {
  std::string text = !params.get(key) || params.getNull(key) ? "" : stringAt(params, key);
  return text.empty() ? fallback : text;
}

std::vector<std::string> stringsAt(const json::Object &params, const char *key) {
  std::vector<std::string> texts;
  json::Path::Root root;
  if (params.get(key) && !params.getNull(key) && !json::fromJSON(*params.get(key), texts, root))
    lacks(key, "a list of strings");
  return texts;
}

void Request::guard(llvm::function_ref<void()> work) const {
  try {
    work();
  } catch (const RequestError &error) {
    connection.fail(id, error);
  } catch (const std::exception &error) {
    connection.fail(id, {RequestError::InternalError, error.what()});
  }
}

} // namespace tilescope::server
