#include "compiler/frontend/guess/Guesser.h"

#include "compiler/launch/Guessed.h"

namespace tilescope::frontend::guess {

Guesser::Guesser(const triton::JitFunction &kernel, const KernelUsage &usage,
                 std::vector<std::optional<ArgumentValue>> given, Variant variant)
    : kernel(kernel), usage(usage), values(std::move(given)), variant(variant) {
  for (size_t i = 0; i < values.size(); ++i) {
    names.emplace_back(kernel.parameters[i].name());
    roles.push_back(roleOf(i));
  }
  sizesFromArrays();
  chooseScale();
  guessTilesAndSizes();
  for (size_t pointer : all(Role::Pointer))
    guessStrides(pointer);

  for (size_t i = 0; i < values.size(); ++i) {
    if (values[i])
      continue;
    switch (roles[i]) {
    case Role::Pointer: values[i] = guessArray(i); break;
    case Role::Flag: set(i, guessFlag(i)); break;
    case Role::Constant: values[i] = ConstantArgument{usage.parameters[i].suggestion}; break;
    case Role::Float:
      set(i, names[i].floatValue().value_or(names[i].has("min low lo lower") ? -0.5 : 0.5));
      break;
    case Role::Integer: set(i, guessInteger(i)); break;
    default: set(i, commonSize);
    }
  }
}

void Guesser::set(size_t i, Number number) {
  if (!values[i])
    values[i] = ScalarArgument{.value = number};
}

Guesser::Role Guesser::roleOf(size_t i) const {
  const ParameterUsage &used = usage.parameters[i];
  const triton::JitParameter &declared = kernel.parameters[i];
  const Name &name = names[i];
  if (declared.isAnnotatedPointer || (used.isPointer && !declared.annotatedType))
    return Role::Pointer;
  if (declared.annotatedType && isFloat(*declared.annotatedType))
    return Role::Float;
  if (used.isTile && declared.isConstexpr && !used.isShift)
    return Role::Tile;
  if (!used.suggestion.empty() && declared.isConstexpr)
    return Role::Constant;
  if (name.suggestsStride())
    return Role::Stride;
  if (!used.isIndex) {
    if (name.suggestsPointer() && !declared.isConstexpr)
      return Role::Pointer;
    if (used.testedValue && !used.meetsData)
      return Role::Integer;
    if (name.suggestsFlag() || (used.isCondition && !used.meetsData))
      return Role::Flag;
    bool soundsWhole = name.suggestsSize() || name.integerValue() || declared.annotatedType;
    if (!soundsWhole && (name.floatValue() || used.meetsData))
      return Role::Float;
  }
  bool isSmall = used.isShift || used.isUnrolled || name.suggestsFew() || name.integerValue();
  return isSmall                                      ? Role::Integer
         : name.suggestsBlock() && !name.has("n num") ? Role::Tile
                                                      : Role::Size;
}

bool Guesser::guessFlag(size_t i) const {
  // These ask for special hardware, special dtypes or tables that have to agree with each other.
  return !variant.flagsOff && !usage.parameters[i].skipsWork &&
         !names[i].has("varlen offsets ragged paged debug interpret tma desc descriptor fp8 int8 "
                       "int4 quant quantized specialize hip amd rocm skip disable");
}

int64_t Guesser::guessInteger(size_t i) const {
  const ParameterUsage &used = usage.parameters[i];
  if (std::optional<int64_t> typical = names[i].integerValue())
    return *typical;
  if (used.testedValue && !used.isIndex)
    return *used.testedValue;
  return names[i].suggestsFew() ? 2 : 4;
}

DType Guesser::floatTypeFor(const ParameterUsage &used) const {
  if (variant.floats)
    return *variant.floats;
  if (used.isUpdated)
    return DType::Fp32;
  for (size_t other : all(Role::Pointer))
    if (const ArrayArgument *array = arrayAt(other);
        array && isFloat(array->dtype) && !array->output &&
        usage.parameters[other].holdsDotOperands == used.holdsDotOperands)
      return array->dtype;
  return used.holdsDotOperands ? usage.dotType.value_or(DType::Fp16) : DType::Fp32;
}

ArgumentValue Guesser::guessArray(size_t i) const {
  const ParameterUsage &used = usage.parameters[i];
  const Name &name = names[i];
  ArrayArgument array{.shape = {placeholderLength}};
  auto integers = [&](DType dtype, int64_t high) {
    array.dtype = dtype;
    array.fill = {.kind = Fill::Kind::RandInt, .high = high};
  };
  bool isLabel = name.has("label labels target targets");
  if (used.isLock) {
    array.dtype = DType::I32;
  } else if (used.holdsBits || used.holdsWideBits) {
    integers(used.holdsWideBits ? DType::I32 : DType::U8, used.holdsWideBits ? INT32_MAX : 256);
  } else if (used.holdsIndices || name.has("idx index indices ids seed seeds")) {
    integers(isLabel ? DType::I64 : DType::I32, smallestSize());
    // Where each row starts and ends, or how long it is.
    if (name.has("cu indptr crow offsets") ||
        (used.holdsLoopBounds && !name.has("len lens length lengths seqlens")))
      array.fill = {.kind = Fill::Kind::Arange, .scale = double(commonSize)};
    else if (name.has("len lens length lengths seqlens"))
      array.fill = {.kind = Fill::Kind::Values, .values = {commonSize}};
  } else if (used.holdsConditions) {
    integers(DType::I1, 2);
  } else if (used.storedType && !used.isLoaded) {
    array.dtype = *used.storedType;
  } else if (variant.integers) {
    integers(DType::I32, smallestSize());
  } else {
    array.dtype = floatTypeFor(used);
    array.fill.kind = used.needsPositive ? Fill::Kind::Rand : Fill::Kind::Randn;
  }
  if (const triton::JitParameter &declared = kernel.parameters[i]; declared.annotatedType)
    array.dtype = *declared.annotatedType;
  array.output = (used.isStored || used.isUpdated) && !used.isLoaded && !used.isLock;
  if (array.output || used.isUpdated)
    array.fill = {.kind = Fill::Kind::Zeros};
  return array;
}

Grid Guesser::grid() const {
  int64_t programs = llvm::count(usage.usesAxis, true) == 1 ? 16 : 4;
  Grid grid{};
  for (auto [side, isUsed] : llvm::zip(grid, usage.usesAxis))
    side = isUsed ? programs : 1;
  return grid;
}

} // namespace tilescope::frontend::guess
