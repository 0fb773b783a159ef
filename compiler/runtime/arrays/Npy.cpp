// A .npy file is a magic string, a version, the header's length, a Python dict literal such as
// `{'descr': '<f4', 'fortran_order': False, 'shape': (3, 4), }`, and the elements.

#include "compiler/runtime/arrays/FileFormats.h"
#include "compiler/support/Diagnostic.h"
#include "compiler/support/Format.h"

#include "llvm/Support/Endian.h"

namespace tilescope::runtime {
namespace {

constexpr llvm::StringLiteral magic = "\x93NUMPY";

[[noreturn]] void refuse(std::string cause) { throw Error(rules::badInput, {}, std::move(cause)); }

std::string typeCode(DType dtype) {
  char kind = dtype == DType::I1 ? 'b' : isFloat(dtype) ? 'f' : isSignedInteger(dtype) ? 'i' : 'u';
  return kind + std::to_string(byteSize(dtype));
}

class HeaderReader {
public:
  explicit HeaderReader(llvm::StringRef text) : rest(text) {}

  StoredArray read() {
    std::set<llvm::StringRef> seen;
    expect("{");
    while (!take("}")) {
      llvm::StringRef key = string();
      expect(":");
      entry(key);
      seen.insert(key);
      take(",");
    }
    if (seen.size() != 3)
      refuse("its header lacks 'descr', 'fortran_order' or 'shape'");
    return array;
  }

private:
  bool take(llvm::StringRef token) { return (rest = rest.ltrim()).consume_front(token); }

  void expect(llvm::StringRef token) {
    if (!take(token))
      refuse(format("its header is damaged: '{0}' is missing", token));
  }

  llvm::StringRef string() {
    llvm::StringRef quote = take("\"") ? "\"" : (expect("'"), "'");
    llvm::StringRef text = rest.take_front(rest.find(quote));
    rest = rest.drop_front(text.size());
    expect(quote);
    return text;
  }

  void entry(llvm::StringRef key) {
    if (key == "descr") {
      dtype();
    } else if (key == "shape") {
      shape();
    } else if (key == "fortran_order") {
      array.columnMajor = take("True");
      if (!array.columnMajor)
        expect("False");
    } else {
      refuse("its header has a key that the format does not define");
    }
  }

  void dtype() {
    if (take("["))
      refuse("it holds records; save each field as an array of its own");
    llvm::StringRef written = string(), code = written.ltrim("<>|=");
    array.bigEndian = written.starts_with(">");
    for (DType candidate : allDTypes())
      if (npyHolds(candidate) && typeCode(candidate) == code) {
        array.dtype = candidate;
        return;
      }
    if (code == "V1" || code == "V2" || code == "f1")
      refuse("its dtype is not one of NumPy's own; save bf16 and fp8 arrays as .safetensors");
    refuse(format("its dtype '{0}' is not a boolean, an integer or a float of up to 64 bits",
                  llvm::json::fixUTF8(written.take_front(32))));
  }

  void shape() {
    expect("(");
    array.shape.clear();
    while (!take(")")) {
      if (rest.consumeInteger(10, array.shape.emplace_back()))
        refuse("its header is damaged: the shape is not a tuple of integers");
      // Python 2 marked its long integers.
      take("L");
      if (!rest.ltrim().starts_with(")"))
        expect(",");
    }
  }

  llvm::StringRef rest;
  StoredArray array;
};

} // namespace

bool isNpy(llvm::StringRef file) { return file.starts_with(magic); }

bool npyHolds(DType dtype) { return dtype != DType::Bf16 && !isFp8(dtype); }

StoredArray parseNpy(llvm::StringRef file) {
  if (file.size() < 12)
    refuse("it is cut short in its header");
  int version = static_cast<uint8_t>(file[6]);
  if (version < 1 || version > 3)
    refuse(format("its format version is {0}, and only 1 to 3 are known", version));
  uint64_t start = version == 1 ? 10 : 12;
  uint64_t length = version == 1 ? llvm::support::endian::read16le(file.data() + 8)
                                 : llvm::support::endian::read32le(file.data() + 8);
  if (start + length > file.size())
    refuse("it is cut short in its header");
  StoredArray array = HeaderReader(file.substr(start, length)).read();
  array.dataStart = start + length;
  return array;
}

std::string npyHeader(const Array &array) {
  std::string text = "{" + format("'descr': '{0}{1}', 'fortran_order': False, 'shape': ({2}{3}), }",
                                  byteSize(array.dtype) == 1 ? "|" : "<", typeCode(array.dtype),
                                  llvm::make_range(array.shape.begin(), array.shape.end()),
                                  array.shape.size() == 1 ? "," : "");
  constexpr size_t prefix = 10;
  text.resize(llvm::alignTo(prefix + text.size() + 1, 64) - prefix, ' ');
  text.back() = '\n';
  return magic.str() + std::string{1, 0, char(text.size()), char(text.size() >> 8)} + text;
}

} // namespace tilescope::runtime
