// What an ordinary LSP client sees.

#include "tests/server/Client.h"

namespace tilescope {
namespace {

using testing::Contains;
using testing::ElementsAre;

const std::string diagnostics = "textDocument/publishDiagnostics";

TEST(Editor, GetsDiagnosticsForEveryLaunch) {
  Client client(false);
  client.open("untitled:a.py", readFile("tests/cli/inputs/contrast.py"));
  EXPECT_THAT(rowsAt(client.take(diagnostics), "diagnostics",
                     {"code", "severity", "range.start.line", "range.start.character"}),
              ElementsAre("avoidable-upcast 2 18 17", "avoidable-upcast 2 20 28"));

  client.change("def f(:\n");
  llvm::json::Value second = client.take(diagnostics);
  EXPECT_EQ(textAt(second, "version"), "2");
  EXPECT_THAT(rowsAt(second, "diagnostics", {"code", "severity"}), ElementsAre("syntax 1"));
}

TEST(Editor, GetsACheckedFixAndASilencingComment) {
  Client client(false);
  client.open("untitled:a", readFile("tests/cli/inputs/contrast.py"));
  llvm::json::Value response = client.response(client.ask(
      "textDocument/codeAction",
      R"({"range": {"start": {"line": 20, "character": 0}, "end": {"line": 20, "character": 0}}})"));
  EXPECT_THAT(
      rowsAt(response, "result", {"edit.changes.untitled:a.0.range.start.line", "title"}),
      ElementsAre(testing::MatchesRegex("20 .*same results."), "20 silence avoidable-upcast here"));
}

TEST(Editor, ColumnsAreUtf16Units) {
  Client client(false);
  client.open("untitled:a.py", replaced(doubler, "    x = ", "    s: tl.constexpr = 'é😀'; x = "));
  llvm::json::Value hover =
      client.call("textDocument/hover", R"({"position": {"line": 6, "character": 29}})");
  EXPECT_EQ(textAt(hover, "contents.value"), "fp32[64]");
  EXPECT_EQ(textAt(hover, "range.start.character"), "29");
  EXPECT_EQ(textAt(hover, "range.end.character"), "30");
}

TEST(Editor, GetsInlayHintsInARange) {
  Client client(false);
  client.open("untitled:a.py", doubler);
  llvm::json::Value response = client.response(client.ask(
      "textDocument/inlayHint",
      R"({"range": {"start": {"line": 0, "character": 0}, "end": {"line": 6, "character": 0}}})"));
  EXPECT_THAT(rowsAt(response, "result", {"position.line", "position.character", "label"}),
              ElementsAre("5 5 : i32[64]"));
}

TEST(Editor, WrongMessagesAreRefusedAndCostNothing) {
  Client client(false);
  client.open("untitled:a.py", doubler);
  client.sendText("{ not JSON");
  client.sendText(R"({"method": "textDocument/didChange", "params": {}})");
  auto codeOf = [&](const char *method, const char *params) {
    return textAt(client.response(client.ask(method, params)), "error.code");
  };
  EXPECT_EQ(codeOf("textDocument/rename", "{}"), "-32601");
  EXPECT_EQ(codeOf("textDocument/hover", "{}"), "-32602");
  EXPECT_EQ(codeOf("tilescope/compile", R"({"textDocument": {"uri": "untitled:b"}})"), "-32602");
  EXPECT_EQ(codeOf("tilescope/compile", R"({"arch": "sm_10"})"), "-32602");
  EXPECT_THAT(rowsAt(client.take(diagnostics), "diagnostics", {"code"}),
              Contains("guessed-arguments"));
}

TEST(Editor, ShutsDown) {
  Client client(false);
  EXPECT_EQ(textAt(client.response(1), "result.capabilities.hoverProvider"), "true");
  EXPECT_EQ(client.call("shutdown"), nullptr);
  client.sendText(R"({"jsonrpc": "2.0", "method": "exit"})");
  EXPECT_EQ(client.hangUp(), 0);
}

} // namespace
} // namespace tilescope
