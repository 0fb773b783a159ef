#pragma once

#include "app/server/Connection.h"

namespace tilescope::server {

// Members of a message's parameters. Each throws a `RequestError` if the member is not of its type.

const json::Object &objectAt(const json::Object &params, const char *key);
int64_t integerAt(const json::Object &params, const char *key);
std::string stringAt(const json::Object &params, const char *key);
/// `fallback` if the member is absent, null or empty.
std::string stringAt(const json::Object &params, const char *key, const std::string &fallback);

/// None if the member is absent.
std::vector<std::string> stringsAt(const json::Object &params, const char *key);

/// The duty to answer one request. It can be handed from thread to thread.
struct Request {
  Connection &connection;
  json::Value id;

  void reply(json::Value result) const { connection.reply(id, std::move(result)); }
  /// Runs `work`, and answers with an error if it throws.
  void guard(llvm::function_ref<void()> work) const;
};

} // namespace tilescope::server
