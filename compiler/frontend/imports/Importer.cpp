#include "compiler/frontend/imports/Importer.h"

#include "compiler/frontend/imports/KnownPackages.h"
#include "compiler/frontend/python/Containers.h"
#include "compiler/frontend/python/Library.h"

#include "llvm/Support/SaveAndRestore.h"

namespace tilescope::frontend::imports {
namespace {

// Past these, the names of a module that has not been read yet are unknown.
constexpr size_t maxFiles = 400;
constexpr int64_t maxSteps = 2'000'000;
constexpr int maxDepth = 40;
/// For a module's `__getattr__`, which may well ask its module for the same name.
constexpr int maxAttributeDepth = 6;

/// A distribution's name as its dist-info folder has it.
std::string folded(llvm::StringRef name) {
  std::string text = name.lower();
  std::ranges::replace(text, '-', '_');
  return text;
}

} // namespace

class Importer::FileModule : public Module {
public:
  FileModule(Importer &importer, const std::string &name, Path file)
      : Module(importer.world, name), file(std::move(file)), importer(importer) {
    isFile = true;
  }

  std::optional<Value> attribute(Evaluator &evaluator, std::string_view member) override {
    importer.load(*this);
    std::optional<Value> value = scope ? evaluator.findName(*scope, member) : std::nullopt;
    if (value && !value->isUnknown())
      return value;
    // This is also how `from . import part` ends in the package's own `__init__.py`.
    if (std::optional<Value> part = submodule(evaluator, member))
      return part;
    if (const Value *fallback = scope && !value ? scope->find("__getattr__") : nullptr) {
      // `evaluator` may be a kernel's, which cannot follow host code.
      Evaluator host(importer.world);
      llvm::SaveAndRestore deeper(importer.depth, importer.depth + 1);
      value = host.attempt([&] {
        return importer.depth < maxAttributeDepth ? host.call(*fallback, {member}) : Value();
      });
    }
    bool mayExist = value || !isComplete || member.starts_with("__");
    if (value && (!value->isUnknown() || !value->unknownSource().empty()))
      return value;
    return mayExist ? std::optional(Value::unknown(name + "." + std::string(member)))
                    : std::nullopt;
  }

  void setAttribute(Evaluator &, std::string_view member, const Value &value) override {
    importer.load(*this);
    if (scope)
      scope->variables[member] = value;
  }

  std::optional<Value> submodule(Evaluator &, std::string_view part) override {
    if (file.filename() != "__init__.py")
      return std::nullopt;
    return importer.moduleAt(file.parent_path() / part, name + "." + std::string(part),
                             /*mayLackInit=*/true);
  }

  void exportTo(Evaluator &evaluator, Scope &target) override {
    importer.load(*this);
    if (!scope || scope == &target)
      return target.starImports.push_back(scope ? this : nullptr);
    const Value *listed = scope->find("__all__");
    if (std::optional<std::vector<Value>> names =
            listed ? evaluator.items(*listed) : std::nullopt) {
      for (const Value &exported : *names)
        target.variables[exported.str()] = deferImport(importer.world, *this, exported.str());
      return;
    }
    evaluator.spend(scope->variables.size());
    for (const auto &variable : scope->variables)
      if (!variable.first().starts_with('_'))
        target.variables[variable.first()] = deferImport(importer.world, *this, variable.first());
    llvm::append_range(target.starImports, scope->starImports);
  }

  /// A namespace package has an `__init__.py` here that is not on the disk.
  Path file;
  bool isLoaded = false;

private:
  Importer &importer;
};

Importer::Importer(World &world, std::string_view script, Scope &globals)
    : world(world), script(normalized(script)), globals(globals), searchPath(disk, this->script) {
  globals.variables["__file__"] = this->script.native();
  world.findOnDisk = [this](std::string_view name, int level, std::string_view from) {
    return level > 0 ? findPackage(from, level) : findTopLevel(std::string(name));
  };
  world.module("importlib.metadata")
      .define("version", std::bind_front(&Importer::installedVersion, this));
}

Importer::FileModule &Importer::moduleOf(const Path &file, const std::string &name) {
  FileModule *&module = modules[file];
  if (!module) {
    module = &world.make<FileModule>(*this, name, file);
    if (file == script) {
      module->scope = &globals;
      module->isLoaded = true;
    }
  }
  return *module;
}

std::optional<Value> Importer::moduleAt(const Path &stem, const std::string &name,
                                        bool mayLackInit) {
  bool isFolder = disk.isFolder(stem);
  if (isFolder && disk.isFile(stem / "__init__.py"))
    return moduleOf(stem / "__init__.py", name);
  if (Path file = stem.native() + ".py"; file == script || disk.isFile(file))
    return moduleOf(file, name);
  if (!mayLackInit)
    return std::nullopt;
  std::string prefix = stem.native() + ".";
  if (llvm::any_of(disk.entries(stem.parent_path()), [&](const Path &entry) {
        return entry.native().starts_with(prefix) && entry.native().ends_with(".so");
      }))
    return Value::unknown(name);
  return isFolder ? std::optional<Value>(moduleOf(stem / "__init__.py", name)) : std::nullopt;
}

std::optional<Value> Importer::findTopLevel(const std::string &name) {
  if (auto known = topLevel.find(name); known != topLevel.end())
    return known->second;
  if (isStandardModule(name))
    return Value::unknown(name);
  std::vector<Path> folders;
  if (auto *path = world.module("sys").members.lookup("path").getIf<List>())
    for (const Value &entry : path->values)
      if (Value text = pathTextOf(entry); text.isStr())
        folders.push_back(normalized(text.str()));
  llvm::append_range(folders, searchPath.projectFolders());
  auto search = [&](bool mayLackInit) -> std::optional<Value> {
    for (const Path &folder : folders)
      if (std::optional<Value> module = moduleAt(folder / name, name, mayLackInit))
        return module;
    return std::nullopt;
  };
  std::optional<Value> found = search(/*mayLackInit=*/false);
  // The script may lie in the package, under a folder that has no `__init__.py`.
  for (Path folder = script.parent_path(); !found && folder.has_relative_path();
       folder = folder.parent_path())
    if (folder.filename() == name) {
      found = moduleAt(folder, name, /*mayLackInit=*/false);
      folders.push_back(folder.parent_path());
    }
  if (!found) {
    llvm::append_range(folders, searchPath.installedFolders());
    found = search(/*mayLackInit=*/false);
  }
  if (std::optional<Path> place = found ? std::nullopt : searchPath.editable(name))
    found = moduleAt(normalized(*place), name, /*mayLackInit=*/true);
  if (!found)
    found = search(/*mayLackInit=*/true);
  if (!found)
    return std::nullopt;
  return topLevel[name] = isUnrelatedLibrary(name) ? Value::unknown(name) : *found;
}

std::optional<Value> Importer::findPackage(std::string_view file, int level) {
  Path folder = normalized(file);
  for (int step = 0; step < level; ++step)
    folder = folder.parent_path();
  std::string name = folder.filename();
  for (Path outer = folder.parent_path();
       outer.has_relative_path() && disk.isFile(outer / "__init__.py"); outer = outer.parent_path())
    name.insert(0, outer.filename().native() + ".");
  return moduleOf(folder / "__init__.py", name);
}

void Importer::load(FileModule &module) {
  if (module.isLoaded || depth >= maxDepth || loaded.size() >= maxFiles || steps > maxSteps)
    return;
  module.isLoaded = true;
  std::shared_ptr<const ParsedFile> parsed = disk.parse(module.file);
  if (!parsed) {
    module.isComplete = !disk.isFile(module.file);
    return;
  }
  loaded.push_back(parsed);
  world.trees[parsed->source.path()] = &parsed->tree;
  Scope &scope = *(module.scope = &world.make<Scope>());
  bool isPackage = module.file.filename() == "__init__.py";
  size_t lastDot = module.name.rfind('.');
  scope.variables["__name__"] = module.name;
  scope.variables["__package__"] =
      isPackage ? module.name : module.name.substr(0, lastDot == std::string::npos ? 0 : lastDot);
  scope.variables["__file__"] = module.file.native();

  llvm::SaveAndRestore deeper(depth, depth + 1);
  Evaluator evaluator(world);
  evaluator.runModule(parsed->tree.body, scope);
  steps += evaluator.stepsSpent();
  llvm::StringRef text = parsed->source.text();
  bool bindsByReflection =
      text.contains("globals()") || text.contains("sys.modules") || text.contains("exec(");
  module.isComplete = !bindsByReflection && parsed->tree.errors.empty() &&
                      !llvm::is_contained(scope.starImports, nullptr);
}

Value Importer::installedVersion(Evaluator &evaluator, const Arguments &args) {
  if (!args[0].isStr())
    return {};
  std::string name = folded(args[0].str());
  if (Module *modelled = world.findModule(name))
    return evaluator.attribute(*modelled, "__version__");
  for (const Path &folder :
       llvm::concat<const Path>(searchPath.projectFolders(), searchPath.installedFolders()))
    for (const Path &entry : disk.entries(folder)) {
      std::string stem = entry.stem();
      auto [distribution, version] = llvm::StringRef(stem).rsplit('-');
      if (entry.extension() == ".dist-info" && folded(distribution) == name)
        return version.str();
    }
  return evaluator.fail("PackageNotFoundError", name + " is not installed");
}

} // namespace tilescope::frontend::imports
