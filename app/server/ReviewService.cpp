#include "app/server/ReviewService.h"

#include "app/server/Messages.h"
#include "compiler/launch/Expression.h"

namespace tilescope::server {

using namespace pipeline;

void ReviewService::post(const Job &job, const Request &request, Work work) {
  worker.post([job, request, work = std::move(work)] {
    if (job.document->isStale) {
      request.reply(json::Object{{"status", "superseded"}});
      return;
    }
    std::vector<Diagnostic> findings;
    json::Object result;
    attempt(findings, [&] {
      Choice choice(job, job.document->parse());
      if (!choice.target)
        launch::reject("there is no kernel: no function is under @triton.jit");
      Compilation compilation(*choice.target, choice.user, job.options);
      result = work(compilation, findings);
    });
    for (auto &[key, value] : outcomeToJson(findings, *job.document))
      result[key] = std::move(value);
    request.reply(std::move(result));
  });
}

void ReviewService::compareRules(const Job &job, const std::string &against,
                                 const Request &request) {
  post(job, request, [=](Compilation &compilation, std::vector<Diagnostic> &findings) {
    Compilation other = underRules(compilation, against);
    if (compilation.status() != Status::Ok && other.status() != Status::Ok)
      findings = compilation.findings();
    return json::Object{
        {"differences",
         differencesToJson(pipeline::compareRules(compilation, other), *job.document)}};
  });
}

} // namespace tilescope::server
