#pragma once

#include "compiler/frontend/python/Object.h"

namespace tilescope::frontend {

/// Owns the objects of one source file's evaluation, and knows the modules that it can import.
class World {
public:
  /// Starts with Python's builtins and the parts of its standard library that are modelled.
  World();
  World(const World &) = delete;
  World &operator=(const World &) = delete;

  template <typename T, typename... Parts>
  T &make(Parts &&...parts) {
    T *object = new T(std::forward<Parts>(parts)...);
    adopt(object);
    return *object;
  }
  Value function(std::string name, Native body);
  Value list(std::vector<Value> values);

  /// The module of that dotted name. The first call makes it, and its parents.
  Module &module(std::string_view name);
  /// Null if it is not modelled.
  Module *findModule(std::string_view name) const { return modules.lookup(name); }
  Module &builtins() const { return *builtinModule; }

  /// The `serial` that the next object will have.
  size_t nextSerial() const { return objects.size(); }

private:
  void adopt(Object *object);

  std::vector<std::unique_ptr<Object>> objects;
  llvm::StringMap<Module *> modules;
  Module *builtinModule = nullptr;
};

} // namespace tilescope::frontend
