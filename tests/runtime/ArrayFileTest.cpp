#include "compiler/runtime/arrays/ArrayFile.h"
#include "compiler/runtime/arrays/Fill.h"
#include "tests/runtime/Harness.h"

namespace tilescope::runtime {
namespace {

using namespace harness;
using namespace std::string_literals;
using testing::ElementsAre;
using testing::HasSubstr;

std::string littleEndian(uint64_t value, int bytes) {
  return {reinterpret_cast<const char *>(&value), size_t(bytes)};
}

std::string npy(const std::string &header, const std::string &data, char version = 1) {
  return "\x93NUMPY"s + version + '\0' + littleEndian(header.size(), version == 1 ? 2 : 4) +
         header + data;
}

std::string npyOf(const std::string &descr, const std::string &shape,
                  const std::string &data = "") {
  return npy("{'descr': " + descr + ", 'fortran_order': False, 'shape': " + shape + "}", data);
}

std::string safetensors(const std::string &table, const std::string &data = "") {
  return littleEndian(table.size(), 8) + table + data;
}

class ArrayFile : public testing::Test {
protected:
  Array read(const std::string &content, const std::string &key = "") {
    std::ofstream(folder.path("x")) << content;
    return readArray(folder.path("x"), key);
  }
  std::string refusal(const std::string &content, const std::string &key = "") {
    return errorOf([&] { read(content, key); });
  }

  ScratchFolder folder;
};

TEST_F(ArrayFile, EveryDTypeAndRankComesBack) {
  for (DType dtype : allDTypes())
    for (const std::vector<int64_t> &shape : {std::vector<int64_t>{}, {5}, {0, 3}, {2, 3, 4}}) {
      Array array = Array::zeros(dtype, shape);
      std::ranges::reverse(array.strides = denseStrides(std::vector(shape.rbegin(), shape.rend())));
      fillArray(array, {.scale = 20}, "x");
      std::string path = saveArray(array, folder.path("new"), "x");
      EXPECT_EQ(path.ends_with(".safetensors"), dtype == DType::Bf16 || isFp8(dtype));
      EXPECT_THAT(readArrayHeader(path), testing::FieldsAre(dtype, shape));
      EXPECT_EQ(valuesOf(readArray(path)), valuesOf(array));
    }
}

TEST_F(ArrayFile, WritesTheHeaderThatNumPyDoes) {
  std::string file = readFile(saveArray(Array::zeros(DType::Fp16, {3}), folder.path(""), "x"));
  std::string header = "{'descr': '<f2', 'fortran_order': False, 'shape': (3,), }";
  header.resize(117, ' ');
  EXPECT_EQ(file, npy(header + "\n", std::string(6, 0)));
}

TEST_F(ArrayFile, ReadsEveryVersionAndOrder) {
  for (char version : {1, 2, 3})
    EXPECT_THAT(valuesOf(read(npy(R"({"shape": (2L, 3L), "fortran_order": True, "descr": ">i2"} )",
                                  "\0\1\0\4\0\2\0\5\0\3\xff\xfa"s, version))),
                ElementsAre(1, 2, 3, 4, 5, -6));
}

TEST_F(ArrayFile, ChoosesATensorByKey) {
  std::string file = safetensors(R"({"__metadata__": {"format": "pt"},
      "b": {"dtype": "BF16", "shape": [1], "data_offsets": [1, 3]},
      "a": {"dtype": "F8_E4M3", "shape": [], "data_offsets": [0, 1]}})",
                                 "\x7e\xc0\x3f");
  EXPECT_THAT(valuesOf(read(file, "a")), ElementsAre(448));
  EXPECT_THAT(valuesOf(read(file, "b")), ElementsAre(1.5));
  EXPECT_THAT(refusal(file), HasSubstr("several tensors; choose one of a, b"));
  EXPECT_THAT(refusal(file, "c"), HasSubstr("no tensor 'c'"));
}

TEST_F(ArrayFile, NamesTheCauseOfEachRefusal) {
  const std::vector<std::pair<std::string, const char *>> cases{
      {"", "it is empty"},
      {"1, 2, 3", "neither a .npy nor"},
      {"PK\3\4 and so on", "an archive"},
      {npy("{}", "", 4), "version is 4"},
      {npy("{'descr': '<f4'}", ""), "lacks"},
      {npyOf("'<f4'", "(3,)", "12345678"), "needs 12 bytes, and 8 are there"},
      {npyOf("'<c8'", "()"), "'<c8'"},
      {npyOf("'|O'", "()"), "'|O'"},
      {npyOf("'<V2'", "()"), "as .safetensors"},
      {npyOf("[('a', '<f4')]", "()"), "records"},
      {npyOf("'<f4'", "(-1,)"), "negative"},
      {npyOf("'<f4'", "(2.5,)"), "damaged"},
      {npyOf("'<f4'", "(4294967296, 4294967296)"), "more elements"},
      {safetensors("{}"), "no tensor"},
      {safetensors("{oops"), "damaged"},
      {safetensors("{\"a\":" + std::string(100000, '[')), "too deep"},
      {safetensors(R"({"a": 3})"), "needs a dtype"},
      {safetensors(R"({"a": {"dtype": "C64", "shape": [], "data_offsets": [0, 8]}})"), "C64"},
      {safetensors(R"({"a": {"dtype": "U8", "shape": [2], "data_offsets": [0, 1]}})", "xy"),
       "needs 2 bytes"},
      {safetensors(R"({"a": {"dtype": "U8", "shape": [2], "data_offsets": [9, 11]}})", "xy"),
       "cut short"},
  };
  for (const auto &[content, cause] : cases)
    EXPECT_THAT(
        refusal(content),
        testing::AllOf(HasSubstr("bad-input: cannot read " + folder.path("")), HasSubstr(cause)));
  EXPECT_THAT(errorOf([&] { readArray(folder.path("missing")); }), HasSubstr("No such file"));
  EXPECT_THAT(errorOf([&] { readArray(folder.path("")); }), HasSubstr("directory"));
}

TEST_F(ArrayFile, RefusesAFileCutAnywhere) {
  for (DType dtype : {DType::I32, DType::Bf16}) {
    std::string file = readFile(saveArray(Array::zeros(dtype, {2, 2}), folder.path(""), "whole"));
    for (size_t length = 0; length < file.size(); ++length)
      EXPECT_THAT(refusal(file.substr(0, length)), HasSubstr("bad-input")) << length;
  }
}

TEST_F(ArrayFile, FillsOnlyAnArrayThatFits) {
  Array stored = Array::zeros(DType::I32, {2, 2}), flat = Array::zeros(DType::I32, {4});
  fillArray(stored, counting, "x");
  Fill fill{.kind = Fill::Kind::File, .path = saveArray(stored, folder.path(""), "x")};
  fillArray(flat, fill, "x");
  EXPECT_THAT(valuesOf(flat), ElementsAre(0, 1, 2, 3));
  EXPECT_THAT(errorOf([&] { fillArray(Array::zeros(DType::Fp32, {4}), fill, "x"); }),
              HasSubstr("holds i32[2, 2], where fp32[4] is needed"));
}

} // namespace
} // namespace tilescope::runtime
