#include "compiler/frontend/java/Signature.h"

#include "compiler/frontend/java/Api.h"

#include "llvm/ADT/StringSet.h"

namespace tilescope::frontend::java {
namespace {

using Form = ParameterType::Form;

std::string unquoted(const Node &node) {
  return node.kind == Kind::Literal && node.text.starts_with('"')
             ? llvm::StringRef(node.text).trim('"').str()
             : "";
}

/// Reads the lists of one method.
class ListReader {
public:
  ListReader(const Node &method, const Fields &fields) : method(method), fields(fields) {
    walk(method, [&](const Node &node) {
      if (node.kind == Kind::Variable && node.child("value"))
        locals[node.text] = node.child("value");
    });
  }

  std::vector<Signature> run() {
    std::vector<Signature> found;
    std::set<const Node *> seen;
    walk(method, [&](const Node &node) {
      const Node &list = resolved(node);
      if (list.kind == Kind::Call && seen.insert(&list).second)
        if (std::optional<Signature> signature = read(list))
          found.push_back(std::move(*signature));
    });
    return found;
  }

private:
  /// The initial value of a variable or a field that `node` names, or else `node`.
  const Node &resolved(const Node &node) const {
    constexpr int maxHops = 8;
    const Node *current = &node;
    for (int hop = 0;
         hop < maxHops && (current->kind == Kind::Name || current->kind == Kind::Select); ++hop) {
      const Node *field = fields.find(*current);
      const Node *local = current->kind == Kind::Name ? locals.lookup(current->text) : nullptr;
      const Node *value = local ? local : field ? field->child("value") : nullptr;
      if (!value)
        break;
      current = value;
    }
    return *current;
  }

  /// `JavaType.INT` or `Float16.FLOAT_16_TYPE`.
  std::optional<DType> scalarType(const Node &reference) const {
    const Node &node = resolved(reference);
    if (node.dotted().empty() || llvm::StringRef(node.text).upper() != node.text)
      return std::nullopt;
    return node.text == "FLOAT_16_TYPE" ? DType::Fp16
                                        : dtypeNamed(llvm::StringRef(node.text).lower());
  }

  std::optional<Signature> read(const Node &list) const {
    const std::string &maker = list.child("function")->text;
    if (maker != "of" && maker != "asList")
      return std::nullopt;
    Signature signature{{}, method.text, list.span};
    bool namesAType = list.all("argument").empty();
    for (const Node *argument : list.all("argument")) {
      const Node &item = resolved(*argument);
      std::string_view made = item.kind == Kind::New ? item.child("type")->simpleName() : "";
      std::vector<const Node *> parts = item.all("argument");
      ParameterType &type = signature.parameters.emplace_back();
      type.dtype = scalarType(parts.empty() ? item : *parts.front());
      type.form = made == "PtrType"        ? Form::Pointer
                  : made == "ConstantType" ? Form::Constant
                                           : Form::Scalar;
      namesAType |= made.ends_with("Type") || (parts.empty() && type.dtype);
      // A constant whose value cannot be worked out is guessed.
      if (std::optional<Constant> value = type.form == Form::Constant && parts.size() == 2
                                              ? fields.evaluate(resolved(*parts[1]))
                                              : std::nullopt;
          value && value->symbol.empty())
        type.value = value->number;
      if (!type.dtype || (type.form == Form::Scalar && !parts.empty()))
        signature.problem = {Severity::Error, rules::unsupported, argument->span,
                             "a kernel can be launched with scalar types, and a PtrType or a "
                             "ConstantType of one; this is none of them"};
    }
    return namesAType ? std::optional(std::move(signature)) : std::nullopt;
  }

  const Node &method;
  const Fields &fields;
  llvm::StringMap<const Node *> locals;
};

/// The kernel of `@Kernel("name")`, of the test's own name, or of a string in the test.
std::string kernelTestedBy(const Node &method, const llvm::StringSet<> &kernels) {
  const Node *annotation = method.annotation("Kernel");
  if (!annotation && kernels.contains(method.text))
    return method.text;
  std::string name;
  walk(annotation ? *annotation : method, [&](const Node &node) {
    if (name.empty() && kernels.contains(unquoted(node)))
      name = unquoted(node);
  });
  return name;
}

} // namespace

Signature inferSignature(const Node &kernel) {
  llvm::StringSet<> needed;
  std::vector<std::pair<std::string, std::string>> copies;
  walk(kernel, [&](const Node &node) {
    if (const Node *value = node.kind == Kind::Variable ? node.child("value") : nullptr)
      copies.emplace_back(node.text, value->dotted());
    if (const ApiMethod *method =
            node.kind == Kind::Call ? findApiMethod(node.child("function")->text) : nullptr)
      for (auto [position, argument] : llvm::enumerate(node.all("argument")))
        if (method->needsConstant(position) &&
            !llvm::StringRef(node.child("function")->dotted()).contains("Math."))
          needed.insert(argument->dotted());
  });
  for (const auto &[copy, original] : llvm::reverse(copies))
    if (needed.contains(copy))
      needed.insert(original);

  Signature signature;
  for (const Node *parameter : kernel.all("parameter")) {
    std::string_view type = parameter->child("type")->simpleName();
    bool isConstant = parameter->annotation("Constant") || needed.contains(parameter->text);
    if (type == "Ptr")
      signature.parameters.push_back({Form::Pointer});
    else
      signature.parameters.push_back(
          {isConstant ? Form::Constant : Form::Scalar,
           dtypeNamed(type).value_or(type == "Integer" ? DType::I32 : DType::Fp32)});
  }
  return signature;
}

llvm::StringMap<std::vector<Signature>> readTypeLists(const Node &file, const Fields &fields,
                                                      llvm::ArrayRef<const Node *> kernels) {
  llvm::StringSet<> names;
  for (const Node *kernel : kernels)
    names.insert(kernel->text);
  std::set<const Node *> isKernel(kernels.begin(), kernels.end());
  llvm::StringMap<std::vector<Signature>> lists;
  walk(file, [&](const Node &method) {
    std::string kernel = method.kind == Kind::Method && !isKernel.contains(&method)
                             ? kernelTestedBy(method, names)
                             : "";
    try {
      if (!kernel.empty())
        llvm::append_range(lists[kernel], ListReader(method, fields).run());
    } catch (const Error &error) {
      lists[kernel].push_back({{}, method.text, method.nameSpan, error.diagnostic});
    }
  });
  return lists;
}

} // namespace tilescope::frontend::java
