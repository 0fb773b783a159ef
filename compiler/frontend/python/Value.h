#pragma once

// What an expression evaluates to. Numbers, strings and tuples are immutable and own their
// contents. Everything else is an `Object`, which belongs to a `World`.

#include "compiler/support/Span.h"

#include "mlir/IR/Value.h"
#include "llvm/ADT/APInt.h"
#include "llvm/ADT/ArrayRef.h"

#include <concepts>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace tilescope::frontend {

class Object;

class Value {
public:
  /// `Unknown` is what only running the program could tell. `Tile` is a run-time value of a kernel,
  /// scalar or not. `BigInt` holds only what `Int` cannot.
  enum class Kind : uint8_t { Unknown, None, Bool, Int, BigInt, Float, Str, Tuple, Object, Tile };

  /// Unknown.
  Value() = default;
  template <std::integral T>
  Value(T number) : tag(std::same_as<T, bool> ? Kind::Bool : Kind::Int), whole(number) {}
  Value(double number) : tag(Kind::Float), real(number) {}
  Value(std::string text);
  Value(std::string_view text) : Value(std::string(text)) {}
  Value(const char *text) : Value(std::string(text)) {}
  Value(Object &object) : tag(Kind::Object), pointer(&object) {}
  Value(mlir::Value tile) : tag(Kind::Tile), pointer(tile.getAsOpaquePointer()) {}

  static Value none();
  /// `source` names what the value came from, such as a module that is not followed.
  static Value unknown(std::string source = {});
  /// Reads `number` as signed. Unknown if it is absurdly large.
  static Value integer(const llvm::APInt &number);
  static Value unsignedInteger(uint64_t number);
  /// `fields` makes a named tuple. Unknown if it is absurdly large or deep.
  static Value tuple(std::vector<Value> items, std::vector<std::string> fields = {});
  static Value tupleOf(llvm::ArrayRef<int64_t> numbers);

  Kind kind() const { return tag; }
  bool isUnknown() const { return tag == Kind::Unknown; }
  bool isNone() const { return tag == Kind::None; }
  bool isBool() const { return tag == Kind::Bool; }
  /// As in Python, a bool is an integer.
  bool isInteger() const { return isBool() || tag == Kind::Int || tag == Kind::BigInt; }
  bool isFloat() const { return tag == Kind::Float; }
  bool isNumber() const { return isInteger() || isFloat(); }
  bool isStr() const { return tag == Kind::Str; }
  bool isTuple() const { return tag == Kind::Tuple; }
  bool isTile() const { return tag == Kind::Tile; }

  /// Of a bool, or an integer that fits.
  std::optional<int64_t> asInt() const;
  /// Of any number.
  std::optional<double> asDouble() const;
  /// Of any integer: signed, and at least 64 bits wide.
  llvm::APInt bigInt() const;
  /// Empty unless this is a string.
  const std::string &str() const;
  /// Empty unless this is a tuple.
  llvm::ArrayRef<Value> items() const;
  llvm::ArrayRef<std::string> fields() const;
  /// Empty unless this is an unknown that was given one.
  std::string_view unknownSource() const;
  /// Null unless this is a tile.
  mlir::Value tile() const;
  /// Null unless this is an object.
  Object *object() const { return tag == Kind::Object ? static_cast<Object *>(pointer) : nullptr; }
  /// Null unless this is an object of that class.
  template <typename T>
  T *getIf() const {
    return dynamic_cast<T *>(object());
  }

  /// Python's `is`, where equal numbers and strings are one object.
  bool isIdentical(const Value &other) const;

private:
  struct TupleData;

  Kind tag = Kind::Unknown;
  union {
    int64_t whole = 0;
    double real;
    void *pointer;
  };
  std::shared_ptr<const void> shared;
};

/// Python's `==`, `bool()`, `repr()`, `str()` and `type().__name__`. The first two give nothing
/// where the answer is unknown; unknown parts print as `?`.
std::optional<bool> equal(const Value &a, const Value &b);
std::optional<bool> truthOf(const Value &value);
std::string reprOf(const Value &value);
std::string strOf(const Value &value);
std::string typeNameOf(const Value &value);
/// Whether the value, or an item of it, is unknown.
bool holdsUnknown(const Value &value);

/// What a variable holds after two branches of which either may have run. Data that differs is
/// unknown. Of two functions, modules, lists or arrays the first is kept, so that the code after
/// the branches can still be followed.
Value merge(const Value &a, const Value &b);

/// A value with the expression that gave it.
struct Operand {
  Value value;
  Span span;
};

/// The arguments of a call, with `*` and `**` expanded.
struct Arguments {
  std::vector<Operand> positional;
  std::vector<std::pair<std::string, Operand>> keywords;
  /// The whole call.
  Span span;
  /// A `*` or `**` of unknown length was left out, with any positional arguments after it.
  bool isPartial = false;

  Arguments() = default;
  Arguments(std::initializer_list<Value> values);

  size_t size() const { return positional.size(); }
  /// Unknown if there is no such argument.
  Value operator[](size_t index) const;
  /// Null if there is none.
  const Value *keyword(std::string_view name) const;
  /// The argument given by position or by name, or else `fallback`.
  Value get(size_t index, std::string_view name, const Value &fallback = {}) const;
  void add(Value value) { positional.push_back({std::move(value), span}); }
  void add(std::string name, Value value) {
    keywords.emplace_back(std::move(name), Operand{std::move(value), span});
  }
};

} // namespace tilescope::frontend
