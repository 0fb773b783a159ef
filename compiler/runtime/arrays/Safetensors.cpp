// A .safetensors file is the length of a JSON table in eight bytes, the table, and the elements.

#include "compiler/runtime/arrays/FileFormats.h"
#include "compiler/support/Diagnostic.h"
#include "compiler/support/Format.h"

#include "llvm/Support/Endian.h"
#include "llvm/Support/JSON.h"

namespace tilescope::runtime {
namespace {

namespace json = llvm::json;

constexpr uint64_t lengthBytes = 8;

std::string typeName(DType dtype) {
  switch (dtype) {
  case DType::I1: return "BOOL";
  case DType::Fp8E4: return "F8_E4M3";
  case DType::Fp8E5: return "F8_E5M2";
  case DType::Bf16: return "BF16";
  default:
    return (isFloat(dtype)           ? "F"
            : isSignedInteger(dtype) ? "I"
                                     : "U") +
           std::to_string(bitWidth(dtype));
  }
}

/// LLVM's parser recurses, so a table of nothing but brackets would overflow the stack.
bool nestsTooDeep(llvm::StringRef text) {
  int depth = 0;
  bool quoted = false;
  for (size_t i = 0; i < text.size() && depth <= 16; ++i) {
    if (text[i] == '\\')
      ++i;
    else if (text[i] == '"')
      quoted = !quoted;
    else if (!quoted)
      depth += (text[i] == '[' || text[i] == '{') - (text[i] == ']' || text[i] == '}');
  }
  return depth > 16;
}

json::Object parseTable(llvm::StringRef text) {
  if (nestsTooDeep(text))
    throw Error(rules::badInput, {}, "its header is damaged: it nests too deep");
  llvm::Expected<json::Value> parsed = json::parse(text);
  if (!parsed)
    throw Error(rules::badInput, {},
                "its header is damaged: " + llvm::toString(parsed.takeError()));
  // The text starts with a brace, so it is an object.
  json::Object table = std::move(*parsed->getAsObject());
  table.erase("__metadata__");
  return table;
}

const json::Value &findTensor(const json::Object &table, const std::string &key) {
  if (key.empty() && table.size() == 1)
    return table.begin()->second;
  if (const json::Value *tensor = table.get(key))
    return *tensor;
  if (table.empty())
    throw Error(rules::badInput, {}, "it holds no tensor");
  std::vector<std::string> keys;
  for (const auto &entry : table)
    keys.push_back(entry.first.str());
  llvm::sort(keys);
  if (constexpr size_t shown = 8; keys.size() > shown) {
    keys.resize(shown);
    keys.emplace_back("...");
  }
  throw Error(rules::badInput, {},
              format("{0}; choose one of {1} with FILE:KEY",
                     key.empty() ? "it holds several tensors" : "it has no tensor '" + key + "'",
                     llvm::join(keys, ", ")));
}

} // namespace

bool isSafetensors(llvm::StringRef file) { return file.substr(lengthBytes).starts_with("{"); }

StoredArray parseSafetensors(llvm::StringRef file, const std::string &key) {
  uint64_t length = llvm::support::endian::read64le(file.data());
  if (length > file.size() - lengthBytes)
    throw Error(rules::badInput, {}, "it is cut short in its header");
  json::Object table = parseTable(file.substr(lengthBytes, length));

  StoredArray array;
  std::string type;
  std::vector<uint64_t> range;
  json::Path::Root root;
  json::ObjectMapper fields(findTensor(table, key), root);
  if (!fields || !fields.map("dtype", type) || !fields.map("shape", array.shape) ||
      !fields.map("data_offsets", range) || range.size() != 2 || range[0] > range[1])
    throw Error(rules::badInput, {},
                "its header is damaged: a tensor needs a dtype, a shape and two data_offsets");

  auto dtype = llvm::find_if(allDTypes(), [&](DType known) { return typeName(known) == type; });
  if (dtype == allDTypes().end())
    throw Error(rules::badInput, {}, format("its dtype {0} is not one that kernels take", type));
  array.dtype = *dtype;
  uint64_t bytes = storageBytes(array.dtype, array.shape, denseStrides(array.shape), 0);
  if (range[1] - range[0] != bytes)
    throw Error(
        rules::badInput, {},
        format("its header is damaged: the shape needs {0} bytes, and data_offsets give {1}", bytes,
               range[1] - range[0]));
  array.dataStart = llvm::SaturatingAdd(lengthBytes + length, range[0]);
  return array;
}

std::string safetensorsHeader(const Array &array, const std::string &key) {
  json::Object tensor{{"dtype", typeName(array.dtype)},
                      {"shape", array.shape},
                      {"data_offsets", {0, array.size() * byteSize(array.dtype)}}};
  std::string table = format("{0}", json::Value(json::Object{{key, std::move(tensor)}}));
  table.resize(llvm::alignTo(table.size(), lengthBytes), ' ');
  std::string length(lengthBytes, 0);
  llvm::support::endian::write64le(length.data(), table.size());
  return length + table;
}

} // namespace tilescope::runtime
