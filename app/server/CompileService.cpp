#include "app/server/CompileService.h"

#include "app/server/Messages.h"

namespace tilescope::server {

using namespace pipeline;

/// Enough to undo a few edits, or to flip between launches, and build nothing again.
constexpr size_t buildsKept = 8;

struct CompileService::Build {
  Build(const Choice &choice, const CompileOptions &options)
      : compilation(*choice.target, choice.user, options) {}

  Compilation compilation;
  /// Printed once, before another thread can touch the IR.
  std::optional<StageText> typedText;
  /// Held while the back end works, as two jobs may share a build.
  std::mutex mutex;
};

struct CompileService::Progress {
  Job job;
  Request request;
  uint64_t ticket = 0;
  std::shared_ptr<Build> build;

  void send(const char *method, json::Object message) const {
    message["job"] = job.number;
    message["version"] = job.document->version;
    request.connection.notify(method, std::move(message));
  }

  void sendStage(const char *name, StageText text) const {
    send("tilescope/stage", stageToJson(name, std::move(text), *job.document));
  }

  /// Runs `work` with the build to itself. If that fails, answers the request and returns false.
  bool withBackend(llvm::function_ref<void(Backend &)> work) const {
    std::vector<Diagnostic> findings;
    std::scoped_lock lock(build->mutex);
    if (attempt(findings, [&] { work(build->compilation.backend()); }))
      return true;
    request.reply(outcomeToJson(findings, *job.document));
    return false;
  }
};

void CompileService::compile(const Job &job, const Request &request) {
  continueOn(typing, &CompileService::assignTypes, {job, request, ++jobs});
}

void CompileService::continueOn(Worker &worker, Step step, const Progress &progress) {
  worker.post([this, step, progress] {
    if (progress.ticket != jobs)
      progress.request.reply(json::Object{{"status", "superseded"}});
    else
      progress.request.guard([&] { (this->*step)(progress); });
  });
}

std::shared_ptr<CompileService::Build> CompileService::buildFor(const Choice &choice,
                                                                const Job &job) {
  if (!choice.target)
    return nullptr;
  for (const std::shared_ptr<Build> &build : recent)
    if (choice.wouldRepeat(build->compilation, job.options))
      return build;
  return recent.emplace_front(std::make_shared<Build>(choice, job.options));
}

void CompileService::assignTypes(const Progress &progress) {
  const Document &document = *progress.job.document;
  const std::string &rules = progress.job.options.rules;
  if (!module || module->file().path() != document.source.path() ||
      module->file().text() != document.source.text() || moduleRules != rules || module->isStale())
    module = document.parse(rules);
  moduleRules = rules;
  Choice choice(progress.job, module);
  Progress next = progress;
  next.build = buildFor(choice, progress.job);
  Compilation *compilation = next.build ? &next.build->compilation : nullptr;
  progress.send("tilescope/analysis", analysisToJson(choice, compilation, document));

  if (compilation && compilation->status() == Status::Ok) {
    if (!next.build->typedText)
      next.build->typedText = compilation->stage(Stage::Typed);
    progress.sendStage("typed", *next.build->typedText);
    continueOn(lowering, &CompileService::lowerToTtgir, next);
  } else {
    progress.request.reply(json::Object{{"status", "error"}, {"findings", json::Array()}});
  }
  if (recent.size() > buildsKept)
    recent.pop_back();
}

void CompileService::lowerToTtgir(const Progress &progress) {
  if (progress.withBackend([&](Backend &backend) {
        if (progress.job.stages.contains("ttir"))
          progress.sendStage("ttir", backend.ttir());
        progress.sendStage("ttgir", backend.ttgir());
      }))
    continueOn(lowering, &CompileService::lowerToPtx, progress);
}

void CompileService::lowerToPtx(const Progress &progress) {
  if (progress.withBackend([&](Backend &backend) {
        progress.sendStage("ptx", backend.ptx());
        if (progress.job.stages.contains("llvm"))
          progress.sendStage("llvm", backend.llvmIr());
      }))
    continueOn(assembling, &CompileService::assemble, progress);
}

void CompileService::assemble(const Progress &progress) {
  progress.withBackend([&](Backend &backend) {
    const GpuKernel &kernel = backend.assemble();
    std::vector<Diagnostic> findings;
    if (progress.job.stages.contains("sass") &&
        !attempt(findings, [&] { progress.sendStage("sass", backend.sass()); }))
      findings.back().severity = Severity::Warning;
    json::Object result = outcomeToJson(findings, *progress.job.document);
    result["arch"] = kernel.arch;
    result["registers"] = kernel.registers;
    result["sharedBytes"] = kernel.sharedBytes;
    result["spillBytes"] = kernel.spillBytes;
    progress.request.reply(std::move(result));
  });
}

} // namespace tilescope::server
