#include "compiler/runtime/cpu/ptx/Snippet.h"
#include "compiler/support/Files.h"

#include "llvm/ADT/StringExtras.h"

namespace tilescope::runtime::cpu::ptx {
namespace {

uint32_t hex(llvm::StringRef text) { return std::stoul(text.trim().str(), nullptr, 16); }

TEST(Ptx, GivesWhatAGpuGives) {
  std::string table = readFile("tests/runtime/ptx_cases.txt");
  for (llvm::StringRef line : llvm::split(llvm::StringRef(table).trim(), '\n')) {
    if (line.starts_with("#"))
      continue;
    SCOPED_TRACE(line.str());
    llvm::SmallVector<llvm::StringRef> columns;
    line.split(columns, '|');
    Snippet snippet(columns[2], 4);
    std::vector<uint64_t> registers = snippet.initialRegisters();
    for (size_t i = 0; i < 3; ++i)
      registers[i + 1] = hex(columns[0].substr(9 * i, 8));
    snippet.run(registers, [] {});
    EXPECT_EQ(uint32_t(registers[0]), hex(columns[1]));
  }
}

TEST(Ptx, RefusesWhatItDoesNotFullyUnderstand) {
  for (const char *text :
       {"ld.global.b32 $0, [$1]", "add.cc.u32 $0, $1, $1", "prmt.b32.f4e $0, $1, $1, $1",
        "add.s32 $0, $1", "mov.b32 $0, $2", "mov.b32 $0, undeclared", "mov.b32 $0, {}",
        "shfl.sync.idx.b32 $0, $1, 0, 31, -1", ".reg .v4 .b32 r", "}", "setp.s32 $0, $1, $1"}) {
    try {
      Snippet snippet(std::string("not.b32 $0, $1;\n") + text + ";", 2);
      ADD_FAILURE() << text;
    } catch (const Unknown &unknown) {
      EXPECT_EQ(unknown.statement, text);
    }
  }
}

} // namespace
} // namespace tilescope::runtime::cpu::ptx
