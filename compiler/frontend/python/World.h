#pragma once

#include "compiler/frontend/python/Object.h"

#include <map>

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

  /// Finds a top-level module that is not modelled; or, for a `level` above 0, the package that
  /// many folders up from the file `from`.
  std::function<std::optional<Value>(std::string_view name, int level, std::string_view from)>
      findOnDisk;
  /// The imports that found nothing and that no `except` awaited.
  std::map<std::string, Span> missingModules;
  /// Whether any scope has `assumptions`.
  bool hasAssumptions = false;

  /// The tree of each file that has been followed, by its path.
  llvm::StringMap<const syntax::Tree *> trees;
  /// Throws the syntax error in a definition, if it has one.
  void checkSyntax(const syntax::FunctionDef &definition) const;

  /// The `serial` that the next object will have.
  size_t nextSerial() const { return objects.size(); }

private:
  void adopt(Object *object);

  std::vector<std::unique_ptr<Object>> objects;
  llvm::StringMap<Module *> modules;
  Module *builtinModule = nullptr;
};

} // namespace tilescope::frontend
