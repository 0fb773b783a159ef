// Values and specs back to the text of `--arg`.

#include "compiler/launch/ArgumentSpec.h"

#include "compiler/launch/Expression.h"
#include "compiler/support/Format.h"

namespace tilescope::launch {
namespace {

constexpr std::pair<Fill::Kind, std::string_view> fillNames[] = {
    {Fill::Kind::Zeros, "zeros"},     {Fill::Kind::Randn, "randn"},   {Fill::Kind::Rand, "rand"},
    {Fill::Kind::RandInt, "randint"}, {Fill::Kind::Arange, "arange"},
};

std::string listed(const std::vector<std::string> &items) { return llvm::join(items, ","); }

template <typename Value>
std::vector<std::string> spellEach(const std::vector<Value> &values) {
  std::vector<std::string> texts;
  for (const Value &value : values)
    texts.push_back(spell(Number(value)));
  return texts;
}

std::string spellFill(const ArgumentSpec &spec) {
  if (!spec.fill || spec.fill == Fill::Kind::File)
    return "";
  if (spec.fill == Fill::Kind::Values)
    return spec.values.size() == 1 ? "=" + spec.values[0] : "=[" + listed(spec.values) + "]";

  std::vector<std::string> arguments;
  auto add = [&](const char *keyword, const std::string &value) {
    if (!value.empty())
      arguments.push_back(keyword + value);
  };
  std::string scale;
  if (spec.fill == Fill::Kind::RandInt) {
    add(spec.high.empty() ? "low=" : "", spec.low);
    add("", spec.high);
  } else if (spec.fill == Fill::Kind::Arange) {
    add("start=", spec.low);
    add("step=", spec.scale);
  } else if (spec.fill != Fill::Kind::Zeros && !spec.scale.empty()) {
    scale = "*" + spec.scale;
  }
  return format(":{0}{1}{2}", nameOf(*spec.fill),
                arguments.empty() ? "" : "(" + listed(arguments) + ")", scale);
}

std::string spellArray(const ArgumentSpec &spec) {
  std::string text;
  if (spec.fill == Fill::Kind::File)
    text = "@" + spec.path + (spec.key.empty() ? "" : ":" + spec.key);
  else if (spec.dtype)
    text =
        format("{0}[{1}]{2}", tilescope::nameOf(*spec.dtype), listed(spec.shape), spellFill(spec));
  if (!spec.sameAs.empty())
    text += format("{0}same({1})", text.empty() ? "" : ":", spec.sameAs);
  if (!spec.strides.empty())
    text += ":strides(" + listed(spec.strides) + ")";
  if (!spec.offset.empty())
    text += ":offset(" + spec.offset + ")";
  if (!spec.blockShape.empty())
    text +=
        format(":block({0}{1})", listed(spec.blockShape), spec.padsWithNan ? ",padding=nan" : "");
  return spec.output ? text + ":out" : text;
}

void describeFill(const Fill &fill, ArgumentSpec &spec) {
  spec.fill = fill.kind;
  if (fill.scale != 1) {
    spec.scale = spell(Number(fill.scale));
    if (spec.scale.ends_with(".0"))
      spec.scale.resize(spec.scale.size() - 2);
  }
  if (fill.low != 0)
    spec.low = std::to_string(fill.low);
  if (fill.kind == Fill::Kind::RandInt)
    spec.high = std::to_string(fill.high);
  spec.values = spellEach(fill.values);
  spec.path = fill.path;
  spec.key = fill.key;
}

/// Whether `array` is exactly the view that the owner of its storage has.
bool repeatsOwner(const ArrayArgument &array, const Launch &launch) {
  return llvm::any_of(launch.arguments, [&](const Argument &argument) {
    const auto *owner = std::get_if<ArrayArgument>(&argument.value);
    return owner && argument.name == array.sameAs && owner->dtype == array.dtype &&
           owner->shape == array.shape && owner->strides == array.strides &&
           owner->offset == array.offset;
  });
}

ArgumentSpec specOfArray(const ArrayArgument &array, const Launch &launch) {
  ArgumentSpec spec{
      .kind = ArgumentSpec::Kind::Array, .sameAs = array.sameAs, .output = array.output};
  spec.blockShape = spellEach(array.blockShape);
  spec.padsWithNan = array.padsWithNan;
  if (repeatsOwner(array, launch))
    return spec;
  spec.dtype = array.dtype;
  spec.shape = spellEach(array.shape);
  spec.strides = spellEach(array.strides);
  if (array.offset != 0)
    spec.offset = std::to_string(array.offset);
  if (array.sameAs.empty() ? array.fill != defaultFill(array.dtype, array.output)
                           : listsElements(array.fill))
    describeFill(array.fill, spec);
  return spec;
}

} // namespace

std::string_view nameOf(Fill::Kind kind) {
  for (auto [named, name] : fillNames)
    if (named == kind)
      return name;
  return {};
}

std::optional<Fill::Kind> parseFillName(std::string_view name) {
  for (auto [kind, known] : fillNames)
    if (known == name)
      return kind;
  return std::nullopt;
}

bool listsElements(const Fill &fill) {
  return fill.kind == Fill::Kind::File ||
         (fill.kind == Fill::Kind::Values && fill.values.size() > 1);
}

Fill defaultFill(DType dtype, bool isOutput) {
  if (isOutput)
    return {.kind = Fill::Kind::Zeros};
  if (isFloat(dtype))
    return {.kind = Fill::Kind::Randn};
  return {.kind = Fill::Kind::RandInt, .high = dtype == DType::I1 ? 2 : 100};
}

std::string spell(const ArgumentSpec &spec) {
  switch (spec.kind) {
  case ArgumentSpec::Kind::Value: return spec.value;
  case ArgumentSpec::Kind::Scalar:
    return format("{0}{1}{2}", tilescope::nameOf(*spec.dtype), spec.value.empty() ? "" : "=",
                  spec.value);
  case ArgumentSpec::Kind::Pointer: return format("*{0}", tilescope::nameOf(*spec.dtype));
  case ArgumentSpec::Kind::Array: break;
  }
  return spellArray(spec);
}

ArgumentSpec specOf(const ArgumentValue &value, const Launch &launch) {
  if (const auto *array = std::get_if<ArrayArgument>(&value))
    return specOfArray(*array, launch);
  if (const auto *pointer = std::get_if<PointerArgument>(&value))
    return {.kind = ArgumentSpec::Kind::Pointer, .dtype = pointer->pointee};
  if (const auto *scalar = std::get_if<ScalarArgument>(&value))
    return {.kind = scalar->dtype ? ArgumentSpec::Kind::Scalar : ArgumentSpec::Kind::Value,
            .value = scalar->value ? spell(*scalar->value) : "",
            .dtype = scalar->dtype};
  return {.value = std::get<ConstantArgument>(value).expression};
}

} // namespace tilescope::launch
