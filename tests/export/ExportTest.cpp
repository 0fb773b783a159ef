#include "compiler/export/Export.h"
#include "compiler/support/Files.h"
#include "tests/support/ErrorOf.h"
#include "tests/support/ScratchFolder.h"

namespace tilescope {
namespace {

using namespace harness;
using namespace std::string_literals;
using testing::HasSubstr;

class Export : public testing::Test {
protected:
  GpuKernel kernel{.entry = "scale",
                   .arch = "sm_90",
                   .parameters = {{"x", DType::Fp16, true, 16},
                                  {"n", DType::I32, false, 16},
                                  {"factor", DType::Fp32}},
                   .threads = 256,
                   .sharedBytes = 64,
                   .ptx = ".version 8.0\n",
                   .cubin = "\177ELF\0\1\n"s,
                   .registers = 18};
  Launch launch{.arguments = {{"x", PointerArgument{DType::Fp16}},
                              {"n", ScalarArgument{.value = int64_t(4096)}},
                              {"stride", ScalarArgument{.value = int64_t(1)}},
                              {"factor", ScalarArgument{.value = 0.5}},
                              {"MODE", ConstantArgument{"'fast'"}},
                              {"FLOOR", ScalarArgument{.value = -double(INFINITY)}}},
                .grid = Grid{4, 2, 1}};
  ScratchFolder folder;
};

TEST_F(Export, WritesTheCubinAndHowToLaunchIt) {
  std::string out = folder.path("a/b");
  ASSERT_THAT(exportKernel(kernel, launch, ExportFormat::Cubin, out),
              testing::ElementsAre(out + "/scale.cubin", out + "/scale.json"));
  EXPECT_EQ(readFile(out + "/scale.cubin"), kernel.cubin);
  EXPECT_EQ(llvm::cantFail(llvm::json::parse(readFile(out + "/scale.json"))),
            llvm::cantFail(llvm::json::parse(R"json({
    "version": 1, "file": "scale.cubin", "entry": "scale", "arch": "sm_90",
    "parameters": [{"name": "x", "type": "*fp16", "bytes": 8, "alignment": 16},
                   {"name": "n", "type": "i32", "bytes": 4, "multiple_of": 16},
                   {"name": "factor", "type": "fp32", "bytes": 4, "multiple_of": 1}],
    "constants": {"stride": 1, "MODE": "'fast'", "FLOOR": "float('-inf')"},
    "grid": [4, 2, 1], "threads": 256, "num_warps": 8, "num_stages": 3, "shared_bytes": 64,
    "registers": 18, "spill_bytes": 0})json")));
}

TEST_F(Export, PtxIsTheSameWhereverItGoesAndWithoutACubin) {
  std::vector<std::string> first = exportKernel(kernel, launch, ExportFormat::Ptx, folder.path(""));
  kernel.cubin.clear();
  kernel.registers = 0;
  std::vector<std::string> second =
      exportKernel(kernel, launch, ExportFormat::Ptx, folder.path("other"));
  EXPECT_EQ(readFile(first[0]), kernel.ptx);
  for (size_t i : {0, 1})
    EXPECT_EQ(readFile(first[i]), readFile(second[i]));
}

TEST_F(Export, SaysWhyItCannot) {
  EXPECT_EQ(parseExportFormat("ptx"), ExportFormat::Ptx);
  EXPECT_THAT(errorOf([] { parseExportFormat("fatbin"); }),
              HasSubstr("unsupported: this version cannot"));
  EXPECT_THAT(errorOf([] { parseExportFormat("exe"); }), HasSubstr("bad-input: 'exe' is not"));
  writeFile(folder.path("file"), "kept");
  EXPECT_THAT(
      errorOf([&] { exportKernel(kernel, launch, ExportFormat::Ptx, folder.path("file")); }),
      HasSubstr("cannot write"));
  EXPECT_EQ(readFile(folder.path("file")), "kept");
  kernel.boundsChecked = true;
  EXPECT_THAT(errorOf([&] { exportKernel(kernel, launch, ExportFormat::Ptx, folder.path("")); }),
              HasSubstr("without bounds checks"));
}

} // namespace
} // namespace tilescope
