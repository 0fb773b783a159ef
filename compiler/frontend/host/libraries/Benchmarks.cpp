#include "compiler/frontend/host/libraries/Benchmarks.h"

namespace tilescope::frontend::host {

/// What `@perf_report(benchmarks)` makes of a function.
class Benchmarks::Report : public Object {
public:
  Report(Value function, Value benchmarks)
      : function(std::move(function)), benchmarks(std::move(benchmarks)) {}

  std::string typeName() const override { return "Mark"; }
  std::optional<Value> attribute(Evaluator &outer, std::string_view name) override {
    if (name != "run")
      return name == "fn" ? function : Value();
    return outer.world.function("run", std::bind_front(&Report::run, this));
  }

  Value run(Evaluator &evaluator, Arguments extra) {
    hasRun = true;
    extra.positional.clear();
    std::erase_if(extra.keywords, [](const auto &keyword) {
      return llvm::is_contained(
          {"show_plots", "print_data", "save_path", "return_df", "diff_col", "save_precision"},
          keyword.first);
    });
    bool isWhole = true;
    for (const Value &benchmark : benchmarks.getIf<Instance>()
                                      ? std::vector{benchmarks}
                                      : evaluator.someItems(benchmarks, isWhole))
      runLines(evaluator, benchmark, extra);
    return {};
  }

  bool hasRun = false;

private:
  void runLines(Evaluator &evaluator, const Value &benchmark, Arguments common) const {
    auto field = [&](const char *name) { return evaluator.attribute(benchmark, name); };
    bool isWhole = true;
    Value x = evaluator.index(field("x_vals"), 0);
    for (auto [position, name] : llvm::enumerate(evaluator.someItems(field("x_names"), isWhole)))
      common.add(name.str(), x.isTuple() || x.getIf<List>() ? evaluator.index(x, position) : x);
    if (auto *fixed = field("args").getIf<Dict>())
      addKeywords(common, *fixed);
    for (const Value &line : evaluator.someItems(field("line_vals"), isWhole)) {
      Arguments args = common;
      args.add(field("line_arg").str(), line);
      evaluator.call(function, args);
    }
  }

  Value function;
  Value benchmarks;
};

Benchmarks::Benchmarks(World &world) {
  Module &testing = world.module("triton.testing");
  for (const char *name : {"do_bench", "do_bench_cudagraph"})
    testing.define(name, [](Evaluator &evaluator, const Arguments &args) {
      evaluator.call(args.get(0, "fn"), {});
      return Value();
    });
  testing.define("Benchmark", [](Evaluator &evaluator, const Arguments &args) -> Value {
    Instance &benchmark = record(evaluator.world, "Benchmark", {});
    size_t position = 0;
    for (const char *name :
         {"x_names", "x_vals", "line_arg", "line_vals", "line_names", "plot_name", "args"})
      benchmark.attributes[name] = args.get(position++, name);
    return benchmark;
  });
  testing.define("perf_report", [this](Evaluator &outer, const Arguments &args) {
    return outer.world.function(
        "perf_report",
        [this, benchmarks = args.get(0, "benchmarks")](Evaluator &evaluator,
                                                       const Arguments &decorated) -> Value {
          return *reports.emplace_back(&evaluator.world.make<Report>(decorated[0], benchmarks));
        });
  });
}

void Benchmarks::runRemaining(Evaluator &evaluator) {
  for (Report *report : std::exchange(reports, {}))
    if (!report->hasRun)
      evaluator.attempt([&] { return report->run(evaluator, {}); });
}

} // namespace tilescope::frontend::host
