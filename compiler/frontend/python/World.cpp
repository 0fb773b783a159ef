#include "compiler/frontend/python/World.h"

#include "compiler/frontend/python/Containers.h"
#include "compiler/frontend/python/Library.h"

namespace tilescope::frontend {

World::World() {
  builtinModule = &module("builtins");
  installBuiltinTypes(*this);
  installBuiltinFunctions(*this);
  installMath(*this);
  installStandardModules(*this);
  installProbes(*this);
}

void World::checkSyntax(const syntax::FunctionDef &definition) const {
  if (definition.error)
    throw Error(trees.at(definition.span.file)->errors[*definition.error]);
}

void World::adopt(Object *object) {
  object->serial = objects.size();
  objects.emplace_back(object);
}

Value World::function(std::string name, Native body) {
  return make<NativeFunction>(std::move(name), std::move(body));
}

Value World::list(std::vector<Value> values) { return make<List>(std::move(values)); }

Module &World::module(std::string_view name) {
  if (Module *known = findModule(name))
    return *known;
  Module &made = make<Module>(*this, std::string(name));
  modules[name] = &made;
  if (size_t dot = name.rfind('.'); dot != std::string_view::npos)
    module(name.substr(0, dot)).set(name.substr(dot + 1), made);
  return made;
}

} // namespace tilescope::frontend
