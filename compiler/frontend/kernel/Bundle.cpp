#include "compiler/frontend/kernel/Bundle.h"

#include "compiler/support/Format.h"

namespace tilescope::frontend {

Tiles tilesIn(const Value &value) {
  if (value.isTile())
    return {value.tile()};
  if (auto *bundle = value.getIf<Bundle>())
    return bundle->tiles;
  Tiles tiles;
  for (const Value &item : value.items())
    tiles.append(tilesIn(item));
  return tiles;
}

Value withTiles(World &world, const Value &model, llvm::ArrayRef<mlir::Value> &tiles) {
  if (model.isTile())
    return tiles.consume_front();
  if (auto *bundle = model.getIf<Bundle>()) {
    Tiles taken(tiles.take_front(bundle->tiles.size()));
    tiles = tiles.drop_front(taken.size());
    return bundle->with(world, std::move(taken));
  }
  if (!model.isTuple())
    return model;
  std::vector<Value> items;
  for (const Value &item : model.items())
    items.push_back(withTiles(world, item, tiles));
  return Value::tuple(std::move(items), model.fields());
}

bool haveSameType(const Value &a, const Value &b) {
  if (a.isTile() && b.isTile())
    return a.tile().getType() == b.tile().getType();
  if (a.isTuple() && b.isTuple())
    return llvm::equal(a.items(), b.items(), haveSameType);
  if (auto *left = a.getIf<Bundle>(), *right = b.getIf<Bundle>(); left && right)
    return left->typeName() == right->typeName() && left->shape() == right->shape();
  return a.isIdentical(b) || equal(a, b) == true;
}

std::string describe(const Value &value) {
  if (value.isTile())
    return typed::spell(value.tile().getType());
  if (auto *bundle = value.getIf<Bundle>())
    return bundle->shape().empty() ? bundle->typeName()
                                   : format("{0}[{1:$[, ]}]", bundle->typeName(),
                                            llvm::iterator_range(bundle->shape()));
  if (tilesIn(value).empty())
    return value.isNone() ? "None" : "the compile-time value " + reprOf(value);
  std::vector<std::string> items;
  for (const Value &item : value.items())
    items.push_back(tilesIn(item).empty() ? reprOf(item) : describe(item));
  return "(" + llvm::join(items, ", ") + ")";
}

} // namespace tilescope::frontend
