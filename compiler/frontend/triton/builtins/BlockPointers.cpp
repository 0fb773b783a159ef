// Block pointers and tensor descriptors. Both become a tile of pointers and a mask at each access.

#include "compiler/frontend/kernel/Bundle.h"
#include "compiler/frontend/triton/Types.h"
#include "compiler/frontend/triton/builtins/Access.h"

namespace tilescope::frontend::triton {
namespace {

using typed::BinaryKind;

/// A window on an array. Its tiles are the base pointer, then an i64 for each axis of the array's
/// sizes, its strides and, for a block pointer, the window's offsets.
class Window : public Bundle {
public:
  Bundle &with(World &world, Tiles others) const override {
    Window &copy = world.make<Window>(*this);
    copy.tiles = std::move(others);
    return copy;
  }
  std::string typeName() const override {
    return format("{0} *{1}", isDescriptor ? "descriptor" : "block", nameOf(dtype));
  }
  llvm::ArrayRef<int64_t> shape() const override { return blockShape; }
  std::optional<Value> attribute(Evaluator &evaluator, std::string_view name) override {
    World &world = evaluator.world;
    TypeObject &element = *dtypeValue(world, dtype).getIf<TypeObject>();
    auto tuple = [](llvm::ArrayRef<mlir::Value> values) {
      return Value::tuple({values.begin(), values.end()});
    };
    if (!isDescriptor && (name == "dtype" || name == "type"))
      return world.make<TypeObject>(
          TypeObject::Form::Pointer,
          world.make<TypeObject>(TypeObject::Form::Block, element, blockShape));
    if (!isDescriptor)
      return std::nullopt;
    if (name == "dtype")
      return element;
    if (name == "block_shape" || name == "strides")
      return name == "strides" ? tuple(strides()) : Value::tupleOf(blockShape);
    for (const BuiltinEntry &method : descriptorMethods())
      if (method.name == name)
        return world.make<BoundCall>(world.make<Builtin>(method), Arguments{*this});
    return Value::unknown("tensor_descriptor." + std::string(name));
  }

  llvm::ArrayRef<mlir::Value> part(size_t index) const {
    return llvm::ArrayRef(tiles).slice(1 + index * blockShape.size(), blockShape.size());
  }
  llvm::ArrayRef<mlir::Value> sizes() const { return part(0); }
  llvm::ArrayRef<mlir::Value> strides() const { return part(1); }
  llvm::ArrayRef<mlir::Value> offsets() const { return part(2); }

  DType dtype = DType::Fp32;
  Shape blockShape;
  bool isDescriptor = false;
  bool padsWithNan = false;
};

Window &windowOf(const Call &call, const char *parameter, bool isDescriptor) {
  auto *window = call[parameter].value.getIf<Window>();
  if (!window || window->isDescriptor != isDescriptor)
    call.refuse(format("needs a {0}, and is given {1}",
                       isDescriptor ? "tensor descriptor" : "block pointer",
                       describe(call[parameter].value)));
  return *window;
}

/// An argument with an integer for each axis, as i64s.
Tiles perAxis(const Call &call, const char *parameter, size_t rank) {
  const Operand &operand = call[parameter];
  Tiles tiles;
  for (const Value &item :
       operand.value.isTuple() ? operand.value.items() : llvm::ArrayRef(operand.value)) {
    Term term = call.semantics.termOf({item, operand.span});
    if (!term.dtype() || isFloat(*term.dtype()) || !term.shape().empty())
      call.refuse(format("needs integer scalars in `{0}`, not {1}", parameter, describe(item)));
    if (std::string_view(parameter) == "offsets" && bitWidth(*term.dtype()) != 32)
      call.refuse(
          format("needs offsets of 32 bits, not {0}; add `.to(tl.int32)`", nameOf(*term.dtype())));
    tiles.push_back(call.builder.emit(call.builder.cast(term, DType::I64)));
  }
  if (tiles.size() != rank)
    call.refuse(
        format("needs {0} values in `{1}`, one for each axis of the block", rank, parameter));
  return tiles;
}

Window &makeWindow(Call &call) {
  Term base = call.tile("base");
  if (!typed::pointeeOf(base.type()) || !base.shape().empty())
    call.refuse(format("needs a single pointer as `base`, not {0}", typed::spell(base.type())));
  Window &window = call.kernel.world.make<Window>();
  window.dtype = *typed::pointeeOf(base.type());
  if (window.dtype == DType::I1)
    window.dtype = DType::I8;
  window.blockShape = call.integers("block_shape");
  call.semantics.checkShape(window.blockShape);
  if (window.blockShape.empty())
    call.refuse("needs a block of at least one axis");
  mlir::Type pointer =
      typed::PointerType::get(call.builder.context(), call.builder.typeOf(window.dtype));
  window.tiles = {call.builder.cast(base, pointer, {}).tile};
  for (const char *parameter : {"shape", "strides"})
    window.tiles.append(perAxis(call, parameter, window.blockShape.size()));
  return window;
}

bool padsWithNan(const Call &call, const Window &window) {
  bool isNan = call.choice("padding_option", {"zero", "nan"}) == 1;
  if (isNan && isInteger(window.dtype))
    call.refuse("cannot pad integers with NaN");
  return isNan;
}

struct Access {
  mlir::Value pointers;
  /// Null if no axis is checked.
  mlir::Value mask;
};

Access accessOf(const Call &call, const Window &window, llvm::ArrayRef<mlir::Value> offsets,
                llvm::ArrayRef<int64_t> checked) {
  Builder &builder = call.builder;
  auto spread = [&](mlir::Value value, llvm::ArrayRef<int64_t> shape) {
    return builder.emit(builder.termOf(value), shape);
  };
  Access access{spread(window.tiles[0], window.blockShape)};
  for (int axis = 0; std::cmp_less(axis, offsets.size()); ++axis) {
    Term steps =
        builder.cast(builder.termOf(builder.positionsAlong(window.blockShape, axis)), DType::I64);
    mlir::Value index =
        builder.binary(BinaryKind::Add, spread(offsets[axis], steps.shape()), steps.tile);
    mlir::Value distance =
        builder.binary(BinaryKind::Mul, index, spread(window.strides()[axis], steps.shape()));
    access.pointers = builder.addPointer(access.pointers, spread(distance, window.blockShape));
    if (!llvm::is_contained(checked, axis))
      continue;
    mlir::Value fromStart =
        builder.compare(typed::Predicate::Ge, index, builder.zeros(index.getType()));
    mlir::Value beforeEnd =
        builder.compare(typed::Predicate::Lt, index, spread(window.sizes()[axis], steps.shape()));
    mlir::Value inside =
        spread(builder.binary(BinaryKind::And, fromStart, beforeEnd), window.blockShape);
    access.mask = access.mask ? builder.binary(BinaryKind::And, access.mask, inside) : inside;
  }
  return access;
}

Access blockAccess(const Call &call, const Window &window) {
  if (call.has("mask") || call.has("other"))
    call.refuse("takes no `mask` or `other` with a block pointer; use `boundary_check`");
  Shape checked = call.flag("boundary_check") ? call.integers("boundary_check") : Shape();
  for (int64_t axis : checked)
    if (axis < 0 || std::cmp_greater_equal(axis, window.blockShape.size()) ||
        llvm::count(checked, axis) > 1)
      call.refuse("needs different axes of the block in `boundary_check`");
  return accessOf(call, window, window.offsets(), checked);
}

Access descriptorAccess(const Call &call, const Window &window) {
  auto rank = static_cast<int64_t>(window.blockShape.size());
  return accessOf(call, window, perAxis(call, "offsets", rank), llvm::to_vector(llvm::seq(rank)));
}

Value loadFrom(const Call &call, const Window &window, const Access &access, bool isNanPadded) {
  mlir::Value other;
  if (isNanPadded && access.mask)
    other = call.builder.emit(call.builder.constant(window.dtype, std::nan("")), window.blockShape);
  return emitLoad(call, access.pointers, access.mask, other);
}

Value storeTo(const Call &call, Window &window, const Access &access, const Term &value) {
  if (value.shape() != window.shape() && (window.isDescriptor || !value.shape().empty()))
    call.refuse(
        format("cannot store {0} through {1}", typed::spell(value.type()), describe(window)));
  emitStore(call, access.pointers, call.builder.emit(value, window.blockShape), access.mask);
  return Value::none();
}

Value makeBlockPointer(Call &call) {
  Window &window = makeWindow(call);
  auto rank = static_cast<int64_t>(window.blockShape.size());
  window.tiles.append(perAxis(call, "offsets", rank));
  if (!std::ranges::is_permutation(call.integers("order"), llvm::to_vector(llvm::seq(rank))))
    call.refuse("needs each axis of the block once in `order`");
  return window;
}

Value advance(Call &call) {
  Window &window = windowOf(call, "base", false);
  Tiles tiles = window.tiles;
  Tiles steps = perAxis(call, "offsets", window.blockShape.size());
  for (auto [offset, step] : llvm::zip(llvm::MutableArrayRef(tiles).take_back(steps.size()), steps))
    offset = call.builder.binary(BinaryKind::Add, offset, step);
  return window.with(call.kernel.world, std::move(tiles));
}

Value makeDescriptor(Call &call) {
  Window &window = makeWindow(call);
  window.isDescriptor = true;
  window.padsWithNan = padsWithNan(call, window);
  if (window.blockShape.size() > 5 || window.blockShape.back() * byteSize(window.dtype) < 16)
    call.refuse("needs a block of at most 5 axes, with at least 16 bytes along the last");
  if (call["strides"].value.items().empty() || call["strides"].value.items().back().asInt() != 1)
    call.refuse("needs a last stride that is the compile-time value 1");
  return window;
}

Value loadDescriptor(Call &call) {
  Window &window = windowOf(call, "desc", true);
  return loadFrom(call, window, descriptorAccess(call, window), window.padsWithNan);
}

Value storeDescriptor(Call &call) {
  Window &window = windowOf(call, "desc", true);
  Term value = call.semantics.cast(call.tile("value"), window.dtype,
                                   {typed::CastReason::Store, rule::storedValue.name});
  return storeTo(call, window, descriptorAccess(call, window), value);
}

} // namespace

Value loadBlock(Call &call) {
  Window &window = windowOf(call, "pointer", false);
  return loadFrom(call, window, blockAccess(call, window), padsWithNan(call, window));
}

Value storeBlock(Call &call) {
  Window &window = windowOf(call, "pointer", false);
  Term value = call.term("value");
  if (value.dtype() != window.dtype)
    call.refuse(format("converts nothing for a block pointer, so the value must be {0}, not {1}",
                       nameOf(window.dtype), typed::spell(value.element())));
  return storeTo(call, window, blockAccess(call, window), value);
}

llvm::ArrayRef<BuiltinEntry> blockPointerBuiltins() {
  static constexpr BuiltinEntry table[] = {
      {"make_block_ptr", "base shape strides offsets block_shape order", makeBlockPointer},
      {"advance", "base offsets", advance, alsoMethod},
      {"make_tensor_descriptor", "base shape strides block_shape padding_option?", makeDescriptor},
      {"load_tensor_descriptor", "desc offsets", loadDescriptor},
      {"store_tensor_descriptor", "desc offsets value", storeDescriptor},
  };
  return table;
}

llvm::ArrayRef<BuiltinEntry> descriptorMethods() {
  static constexpr BuiltinEntry table[] = {
      {"load", "desc offsets", loadDescriptor},
      {"store", "desc offsets value", storeDescriptor},
  };
  return table;
}

} // namespace tilescope::frontend::triton
