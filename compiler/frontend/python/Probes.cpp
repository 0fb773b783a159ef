// What programs ask of their surroundings to choose between imports: versions, whether a module
// is installed, and paths near the script. No model here looks at the disk.

#include "compiler/frontend/python/Classes.h"
#include "compiler/frontend/python/Containers.h"
#include "compiler/frontend/python/Evaluator.h"
#include "compiler/frontend/python/Library.h"
#include "compiler/support/Format.h"

#include <filesystem>

namespace tilescope::frontend {
namespace {

namespace fs = std::filesystem;

/// `packaging.version.Version`.
class Version : public Object {
public:
  explicit Version(const std::string &text) : text(text) {
    llvm::StringRef rest = llvm::StringRef(text).split('+').first.ltrim('v');
    for (int64_t number = 0; !rest.consumeInteger(10, number); rest.consume_front("."))
      release.push_back(number);
    isEarly = !rest.empty() && !rest.contains("post");
  }

  std::string typeName() const override { return "Version"; }
  std::string str() const override { return text; }
  bool isData() const override { return true; }

  std::optional<Value> attribute(Evaluator &, std::string_view name) override {
    if (name == "release")
      return Value::tupleOf(release);
    if (name == "base_version" || name == "public")
      return format("{0:$[.]}", llvm::make_range(release.begin(), release.end()));
    for (auto [position, field] : llvm::enumerate(std::array{"major", "minor", "micro"}))
      if (name == field)
        return position < release.size() ? release[position] : 0;
    return Value();
  }

  std::optional<Value> compare(Evaluator &evaluator, syntax::CompareOperator op,
                               const Value &other) override {
    if (other.isStr())
      return evaluator.compare(op, key(), Version(other.str()).key());
    auto *version = other.getIf<Version>();
    return version ? evaluator.compare(op, key(), version->key()) : Value();
  }

private:
  Value key() const {
    constexpr size_t places = 6;
    std::vector<int64_t> numbers = release;
    numbers.resize(places);
    numbers.push_back(isEarly ? 0 : 1);
    return Value::tupleOf(numbers);
  }

  std::string text;
  std::vector<int64_t> release;
  /// A development version or a release candidate.
  bool isEarly;
};

Value parseVersion(Evaluator &evaluator, const Arguments &args) {
  return args[0].isStr() ? Value(evaluator.world.make<Version>(args[0].str())) : Value();
}

Value joinPaths(const Arguments &args) {
  fs::path joined;
  for (const Operand &part : args.positional) {
    Value text = pathTextOf(part.value);
    if (!text.isStr() || args.isPartial)
      return {};
    joined /= text.str();
  }
  return joined.native();
}

Value tidied(const Value &path) {
  fs::path plain = fs::path(path.str()).lexically_normal();
  return path.isStr() ? Value((plain.has_filename() ? plain : plain.parent_path()).native())
                      : Value();
}

/// `pathlib.Path`.
class Path : public Object {
public:
  explicit Path(fs::path path) : path(std::move(path)) {}
  static Value of(Evaluator &evaluator, const Value &text) {
    return text.isStr() ? Value(evaluator.world.make<Path>(text.str())) : Value();
  }

  std::string typeName() const override { return "PosixPath"; }
  std::string str() const override { return path; }
  bool isData() const override { return true; }

  std::optional<Value> attribute(Evaluator &outer, std::string_view name) override {
    if (name == "parent")
      return of(outer, path.parent_path().native());
    if (name == "parents") {
      std::vector<Value> parents;
      for (fs::path at = path; at.has_relative_path(); at = at.parent_path())
        parents.push_back(of(outer, at.parent_path().native()));
      return Value::tuple(std::move(parents));
    }
    if (name != "resolve" && name != "absolute" && name != "as_posix")
      return Value();
    Value result = name == "as_posix" ? Value(str()) : of(outer, tidied(str()));
    return outer.world.function(std::string(name),
                                [result](Evaluator &, const Arguments &) { return result; });
  }

  std::optional<Value> binary(Evaluator &evaluator, syntax::BinaryOperator op, const Value &other,
                              bool isRight) override {
    return op == syntax::BinaryOperator::Div && !isRight ? of(evaluator, joinPaths({*this, other}))
                                                         : Value();
  }

private:
  fs::path path;
};

void installPaths(World &world) {
  world.module("sys").set("path", world.list({}));
  world.module("os").set("pardir", "..");
  Module &paths = world.module("os.path");
  paths.set("pardir", "..");
  paths.define("join", [](Evaluator &, const Arguments &args) { return joinPaths(args); });
  paths.define("dirname", [](Evaluator &, const Arguments &args) {
    Value text = pathTextOf(args[0]);
    return text.isStr() ? Value(fs::path(text.str()).parent_path().native()) : Value();
  });
  for (const char *name : {"abspath", "realpath", "normpath"})
    paths.define(name,
                 [](Evaluator &, const Arguments &args) { return tidied(pathTextOf(args[0])); });
  world.module("pathlib").define("Path", [](Evaluator &evaluator, const Arguments &args) {
    return Path::of(evaluator, joinPaths(args));
  });
}

void installImportlib(World &world) {
  world.module("importlib")
      .define("import_module", [](Evaluator &evaluator, const Arguments &args) {
        Value given = args.get(0, "name");
        llvm::StringRef name = given.str();
        if (!name.starts_with('.'))
          return name.empty() ? Value() : evaluator.importModule(name);
        Value package = args.get(1, "package");
        llvm::StringRef base = package.str();
        for (; name.starts_with(".."); name = name.drop_front())
          base = base.rsplit('.').first;
        return base.empty() ? Value() : evaluator.importModule((base + name).str());
      });
  Class &spec = world.make<Class>("ModuleSpec");
  spec.isOpen = true;
  world.module("importlib.util")
      .define("find_spec", [&spec](Evaluator &evaluator, const Arguments &args) -> Value {
        const std::string name = args[0].str();
        if (name.empty() || name.starts_with('.'))
          return {};
        std::optional<Value> module = evaluator.findModule(name);
        if (module && module->isUnknown() && name.find('.') != std::string::npos)
          return {};
        return module ? Value(evaluator.world.make<Instance>(spec)) : Value::none();
      });
}

} // namespace

Value pathTextOf(const Value &path) { return path.getIf<Path>() ? Value(strOf(path)) : path; }

void installProbes(World &world) {
  world.module("packaging.version").define("parse", parseVersion);
  world.module("packaging.version").define("Version", parseVersion);
  world.module("distutils.version").define("LooseVersion", parseVersion);
  world.module("pkg_resources").define("parse_version", parseVersion);
  for (auto [name, answer] : {std::pair("system", "Linux"), std::pair("machine", "x86_64")})
    world.module("platform").define(name, [answer](Evaluator &, const Arguments &) {
      return Value(answer);
    });
  installPaths(world);
  installImportlib(world);
}

} // namespace tilescope::frontend
