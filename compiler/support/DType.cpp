#include "compiler/support/DType.h"

#include <array>

namespace tilescope {
namespace {

enum class Family { Signed, Unsigned, Float };

struct Facts {
  DType dtype;
  std::string_view name;
  int bits;
  Family family;
};

// In the order of the enumeration.
constexpr auto table = std::to_array<Facts>({
    {DType::I1, "i1", 1, Family::Unsigned},
    {DType::I8, "i8", 8, Family::Signed},
    {DType::I16, "i16", 16, Family::Signed},
    {DType::I32, "i32", 32, Family::Signed},
    {DType::I64, "i64", 64, Family::Signed},
    {DType::U8, "u8", 8, Family::Unsigned},
    {DType::U16, "u16", 16, Family::Unsigned},
    {DType::U32, "u32", 32, Family::Unsigned},
    {DType::U64, "u64", 64, Family::Unsigned},
    {DType::Fp8E4, "fp8e4nv", 8, Family::Float},
    {DType::Fp8E5, "fp8e5", 8, Family::Float},
    {DType::Fp16, "fp16", 16, Family::Float},
    {DType::Bf16, "bf16", 16, Family::Float},
    {DType::Fp32, "fp32", 32, Family::Float},
    {DType::Fp64, "fp64", 64, Family::Float},
});

const Facts &factsOf(DType dtype) { return table[static_cast<size_t>(dtype)]; }

} // namespace

std::span<const DType> allDTypes() {
  static constexpr auto all = [] {
    std::array<DType, table.size()> dtypes{};
    for (size_t i = 0; i < table.size(); ++i)
      dtypes[i] = table[i].dtype;
    return dtypes;
  }();
  return all;
}

std::string_view nameOf(DType dtype) { return factsOf(dtype).name; }

std::optional<DType> parseDType(std::string_view name) {
  for (const Facts &facts : table)
    if (facts.name == name)
      return facts.dtype;
  return std::nullopt;
}

int bitWidth(DType dtype) { return factsOf(dtype).bits; }
int byteSize(DType dtype) { return (bitWidth(dtype) + 7) / 8; }
bool isFloat(DType dtype) { return factsOf(dtype).family == Family::Float; }
bool isFp8(DType dtype) { return isFloat(dtype) && bitWidth(dtype) == 8; }
bool isSignedInteger(DType dtype) { return factsOf(dtype).family == Family::Signed; }

std::optional<DType> integerDType(int bits, bool isSigned) {
  for (const Facts &facts : table)
    if (facts.bits == bits && facts.family == (isSigned ? Family::Signed : Family::Unsigned))
      return facts.dtype;
  return std::nullopt;
}

} // namespace tilescope
