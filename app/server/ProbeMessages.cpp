#include "app/server/ProbeMessages.h"

#include "app/server/Messages.h"

namespace tilescope::server {

json::Object probeToJson(const runtime::ProbeReport &report) {
  json::Array lines;
  for (const runtime::ProbedLine &line : report.lines) {
    json::Object entry{{"span", spanToJson(line.span)},
                       {"dtype", std::string(nameOf(line.dtype))},
                       {"error", line.error},
                       {"own", line.own}};
    if (!line.name.empty())
      entry["name"] = line.name;
    if (line.effect)
      entry["effect"] = *line.effect;
    if (line.event) {
      entry["event"] = nameOf(line.event->kind);
      entry["detail"] = line.event->message;
    }
    lines.push_back(std::move(entry));
  }
  json::Object result{{"lines", std::move(lines)}, {"summary", report.summary}};
  if (report.guilty.valid())
    result["guilty"] = spanToJson(report.guilty);
  return result;
}

} // namespace tilescope::server
