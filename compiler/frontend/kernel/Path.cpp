#include "compiler/frontend/kernel/Path.h"

namespace tilescope::frontend {
namespace {

struct Side {
  mlir::Block *block;
  Tiles values;
};

Tiles makeIf(Builder &builder, mlir::Location location, mlir::Value condition, const Side &ifTrue,
             const Side &ifFalse) {
  auto op = builder.create<typed::IfOp>(mlir::ValueRange(ifTrue.values).getTypes(), condition);
  op->setLoc(location);
  builder.adopt(op.getThenRegion(), ifTrue.block, ifTrue.values);
  builder.adopt(op.getElseRegion(), ifFalse.block, ifFalse.values);
  return op.getResults();
}

Tiles zerosLike(Builder &builder, const Tiles &values) {
  Tiles zeros;
  for (mlir::Value value : values)
    zeros.push_back(builder.zeros(value.getType()));
  return zeros;
}

} // namespace

Path::Path(Builder &builder, mlir::Block *entry) : builder(builder), entry(entry), end(entry) {
  builder.enter(entry);
}

Tiles Path::close(Tiles values, llvm::function_ref<Tiles(const Tiles &)> atExit) {
  for (const Exit &exit : llvm::reverse(exits)) {
    builder.enter(exit.returning);
    Side returning{exit.returning, atExit(exit.returned)};
    Side rest{exit.rest, values};
    builder.enter(exit.parent);
    values = makeIf(builder, exit.location, exit.condition, exit.returnsIfTrue ? returning : rest,
                    exit.returnsIfTrue ? rest : returning);
  }
  exits.clear();
  return values;
}

void Path::finish(const Tiles &values) {
  if (!result)
    result = close(values, [](const Tiles &returned) { return returned; });
  builder.enter(builder.newBlock());
}

Tiles Path::leave() {
  builder.enter(entry);
  return result.value_or(Tiles());
}

// Gives the flag, then the returned values, then the values that go on.
Tiles Path::closeWithFlag(const Tiles &values, const Tiles &sampleReturned) {
  auto pack = [&](bool flag, const Tiles &returned, const Tiles &goingOn) {
    Tiles all{builder.emit(builder.integer(DType::I1, flag))};
    all.append(returned);
    all.append(goingOn);
    return all;
  };
  builder.enter(end);
  return close(pack(false, zerosLike(builder, sampleReturned), values), [&](const Tiles &returned) {
    return pack(true, returned, zerosLike(builder, values));
  });
}

Tiles Path::branch(mlir::Value condition, Path &ifTrue, const Tiles &trueValues, Path &ifFalse,
                   const Tiles &falseValues) {
  mlir::Location location = builder.location();
  auto make = [&](const Tiles &whenTrue, const Tiles &whenFalse) {
    builder.enter(end);
    return makeIf(builder, location, condition, {ifTrue.entry, whenTrue},
                  {ifFalse.entry, whenFalse});
  };
  if (ifTrue.result && ifFalse.result) {
    finish(make(*ifTrue.result, *ifFalse.result));
    return zerosLike(builder, trueValues);
  }
  if (ifTrue.result || ifFalse.result) {
    bool returnsIfTrue = ifTrue.hasReturned();
    Path &returning = returnsIfTrue ? ifTrue : ifFalse;
    Path &rest = returnsIfTrue ? ifFalse : ifTrue;
    exits.push_back(
        {location, condition, returnsIfTrue, end, returning.entry, rest.entry, *returning.result});
    llvm::append_range(exits, rest.exits);
    builder.enter(rest.end);
    return returnsIfTrue ? falseValues : trueValues;
  }
  if (ifTrue.exits.empty() && ifFalse.exits.empty())
    return make(trueValues, falseValues);

  Tiles sample = (ifTrue.exits.empty() ? ifFalse : ifTrue).exits.front().returned;
  Tiles whenTrue = ifTrue.closeWithFlag(trueValues, sample);
  Tiles all = make(whenTrue, ifFalse.closeWithFlag(falseValues, sample));
  auto *goingOn = all.begin() + 1 + sample.size();
  exits.push_back({location, all.front(), true, end, builder.newBlock(), builder.newBlock(),
                   Tiles(all.begin() + 1, goingOn)});
  builder.enter(exits.back().rest);
  return {goingOn, all.end()};
}

} // namespace tilescope::frontend
