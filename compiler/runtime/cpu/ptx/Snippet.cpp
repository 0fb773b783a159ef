#include "compiler/runtime/cpu/ptx/Snippet.h"

#include "llvm/Support/Regex.h"

namespace tilescope::runtime::cpu::ptx {
namespace {

using llvm::StringRef;

/// Drops comments, and spells `${0}` and `${0:r}` as `$0`.
std::string tidy(StringRef text) {
  std::string result;
  while (!text.empty()) {
    if (text.starts_with("//")) {
      text = text.substr(text.find('\n'));
    } else if (text.consume_front("/*")) {
      text = text.split("*/").second;
      result += ' ';
    } else if (text.consume_front("${")) {
      auto [inside, rest] = text.split('}');
      result += '$' + inside.split(':').first.str();
      text = rest;
    } else {
      result += llvm::isSpace(text.front()) ? ' ' : text.front();
      text = text.drop_front();
    }
  }
  return result;
}

/// Splits at the commas that are outside braces.
llvm::SmallVector<StringRef> splitOperands(StringRef text) {
  llvm::SmallVector<StringRef> operands;
  while (!(text = text.trim()).empty()) {
    size_t comma = text.find(',', text.front() == '{' ? text.find('}') : 0);
    operands.push_back(text.take_front(comma).trim());
    text = text.substr(comma).substr(1);
  }
  return operands;
}

std::optional<uint64_t> parseLiteral(StringRef text, Type type) {
  uint64_t bits = 0;
  double real = 0;
  bool isNegative = text.consume_front("-");
  if (text.consume_front_insensitive("0f")) {
    if (text.getAsInteger(16, bits))
      return std::nullopt;
    if (type.bits != 64)
      return bits ^ uint64_t(isNegative) << 31;
    real = std::bit_cast<float>(uint32_t(bits));
  } else if (text.consume_front_insensitive("0d")) {
    if (text.getAsInteger(16, bits))
      return std::nullopt;
    real = std::bit_cast<double>(bits);
  } else if (!text.rtrim("uU").getAsInteger(0, bits)) {
    return isNegative ? -bits : bits;
  } else if (text.empty() || llvm::isAlpha(text.front()) || text.getAsDouble(real)) {
    return std::nullopt;
  }
  real = isNegative ? -real : real;
  return type.bits == 64 ? std::bit_cast<uint64_t>(real) : std::bit_cast<uint32_t>(float(real));
}

Operation operationOf(Mnemonic &mnemonic) {
  if (mnemonic.types.empty())
    return {};
  StringRef op = mnemonic.opcode;
  if (op == "mov")
    return {1, [](const Sources &x) { return x[0]; }};
  if (op == "selp")
    return {3, [](const Sources &x) { return x[2] & 1 ? x[0] : x[1]; }};
  if (op == "cvt")
    return conversion(mnemonic);
  int joiner = op == "setp" ? mnemonic.takeOneOf("and or xor") : -1;
  Operation plain =
      mnemonic.types.back().semantics ? floatOperation(mnemonic) : integerOperation(mnemonic);
  if (joiner < 0 || !plain.compute)
    return plain;
  return {3, [=](const Sources &x) {
            uint64_t holds = plain.compute(x);
            return std::array{holds & x[2], holds | x[2], holds ^ x[2]}[joiner];
          }};
}

} // namespace

class Reader {
public:
  Reader(Snippet &snippet, size_t operandCount) : snippet(snippet) {
    for (size_t i = 0; i < operandCount; ++i)
      scopes.back()["$" + std::to_string(i)] = addRegister();
    scopes.back()["_"] = addRegister();
  }

  void read(StringRef text) {
    static const llvm::Regex label("^([$%A-Za-z_][$A-Za-z0-9_]*) *:");
    llvm::SmallVector<StringRef, 2> match;
    while (!(text = text.trim()).empty()) {
      if (text.consume_front("{")) {
        scopes.emplace_back();
      } else if (scopes.size() > 1 && text.consume_front("}")) {
        scopes.pop_back();
      } else if (label.match(text, &match)) {
        current = match[0];
        if (!labels.try_emplace(match[1], snippet.statements.size()).second)
          refuse();
        text = text.substr(match[0].size());
      } else {
        std::tie(current, text) = text.split(';');
        readStatement(current);
      }
    }
    for (auto [statement, name] : jumps) {
      current = name;
      if (!labels.contains(name))
        refuse();
      snippet.statements[statement].jump = labels[name];
    }
  }

private:
  [[noreturn]] void refuse() const { throw Unknown{current.trim().str()}; }

  size_t addRegister(uint64_t value = 0) {
    snippet.initial.push_back(value);
    return snippet.initial.size() - 1;
  }

  /// `.reg .b32 a, r<4>`, without its first word.
  void declare(StringRef text) {
    text = text.trim();
    size_t end = text.find(' ');
    if (!Type::parse(text.take_front(end).ltrim('.')))
      refuse();
    for (StringRef name : splitOperands(text.substr(end))) {
      auto [stem, countText] = name.split('<');
      unsigned count = 0;
      if (countText.empty())
        scopes.back()[name] = addRegister();
      else if (countText.rtrim('>').trim().getAsInteger(10, count) || count > 4096)
        refuse();
      for (unsigned i = 0; i < count; ++i)
        scopes.back()[stem.trim().str() + std::to_string(i)] = addRegister();
    }
  }

  Snippet::Operand readOperand(StringRef text, Type type) {
    Snippet::Operand operand{.isNegated = text.consume_front("!")};
    for (StringRef part : splitOperands(text.trim("{}"))) {
      auto scope = llvm::find_if(llvm::reverse(scopes),
                                 [&](const auto &names) { return names.contains(part); });
      if (scope != scopes.rend())
        operand.parts.push_back(scope->lookup(part));
      else if (std::optional<uint64_t> bits = parseLiteral(part, type))
        operand.parts.push_back(addRegister(*bits));
      else
        refuse();
    }
    if (operand.parts.empty() || std::ssize(operand.parts) > type.totalBits())
      refuse();
    if (operand.parts.size() > 1)
      operand.bits = type.totalBits() / int(operand.parts.size());
    return operand;
  }

  void readStatement(StringRef text) {
    auto nextWord = [&] {
      StringRef word = text.take_front(text.find_first_of(" {"));
      text = text.substr(word.size()).trim();
      return word;
    };
    if (text.consume_front(".reg"))
      return declare(text);
    Snippet::Statement statement;
    if (text.consume_front("@"))
      statement.guard = readOperand(nextWord(), {});
    Mnemonic mnemonic(nextWord());
    // These only order or delay what other threads and kernels see.
    if (llvm::is_contained({"", "griddepcontrol", "membar", "fence", "nanosleep"},
                           mnemonic.opcode) ||
        (llvm::is_contained({"bar", "barrier"}, mnemonic.opcode) && mnemonic.take("sync")))
      return;
    if (mnemonic.opcode == "bra") {
      jumps.emplace_back(snippet.statements.size(), text);
    } else {
      Operation operation = operationOf(mnemonic);
      llvm::SmallVector<StringRef> operands = splitOperands(text);
      if (!operation.compute || !mnemonic.modifiers.empty() ||
          operands.size() != operation.sourceCount + 1)
        refuse();
      statement.compute = std::move(operation.compute);
      statement.target = readOperand(operands[0], mnemonic.types.front());
      for (StringRef operand : llvm::drop_begin(operands))
        statement.sources.push_back(readOperand(operand, mnemonic.types.back()));
    }
    snippet.statements.push_back(std::move(statement));
  }

  Snippet &snippet;
  StringRef current;
  std::vector<llvm::StringMap<size_t>> scopes{1};
  llvm::StringMap<size_t> labels;
  std::vector<std::pair<size_t, StringRef>> jumps;
};

Snippet::Snippet(StringRef text, size_t operandCount) {
  Reader(*this, operandCount).read(tidy(text));
}

uint64_t Snippet::Operand::read(const std::vector<uint64_t> &registers) const {
  uint64_t word = 0;
  for (auto [i, part] : llvm::enumerate(parts))
    word |= (registers[part] & llvm::maxUIntN(bits)) << i * bits;
  return isNegated ? ~word : word;
}

void Snippet::Operand::write(std::vector<uint64_t> &registers, uint64_t word) const {
  for (auto [i, part] : llvm::enumerate(parts))
    registers[part] = word >> i * bits;
}

void Snippet::run(std::vector<uint64_t> &registers, llvm::function_ref<void()> onJump) const {
  for (size_t next = 0; next < statements.size();) {
    const Statement &statement = statements[next++];
    if (statement.guard && !(statement.guard->read(registers) & 1))
      continue;
    if (!statement.compute) {
      next = statement.jump;
      onJump();
      continue;
    }
    Sources sources{};
    for (auto [source, operand] : llvm::zip(sources, statement.sources))
      source = operand.read(registers);
    statement.target.write(registers, statement.compute(sources));
  }
}

} // namespace tilescope::runtime::cpu::ptx
