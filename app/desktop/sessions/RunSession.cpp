#include "app/desktop/sessions/RunSession.h"

namespace tilescope::desktop {

using protocol::Reply;

RunSession::RunSession(const QString &program) : client(program) {
  connect(&client, &protocol::Client::progressed, this, &RunSession::progressed);
  connect(&client.server(), &protocol::ServerProcess::died, this,
          [this](const QString &reason, bool hadStarted) {
            loseArrays();
            emit troubled(hadStarted ? reason + " The next run starts it again. Your text is safe."
                                     : reason);
          });
}

void RunSession::findDevices() {
  client.ask("devices", QJsonObject(), [this](const Reply &reply) {
    views::Machine machine = protocol::readMachine(reply);
    // A driver that crashes the server must not take the interpreter with it.
    if (machine.devices.isEmpty())
      machine.devices.append(views::Device{"cpu", "CPU interpreter"});
    emit devicesFound(machine);
  });
}

void RunSession::setTask(Task task) {
  current = task;
  emit taskChanged(task);
}

void RunSession::begin(Task task, const QString &method, const protocol::Job &job,
                       const QJsonObject &extra, const protocol::Client::OnReply &onReply) {
  setTask(task);
  client.startJob(method, job, extra, [this, onReply](const Reply &reply) {
    setTask(Task::None);
    onReply(reply);
  });
}

void RunSession::run(const protocol::Job &job, const views::Device &device) {
  holdsArrays = false;
  begin(Task::Run, "run", job, {{"device", device.id}}, [this, device](const Reply &reply) {
    views::RunResult result = protocol::readRunResult(reply);
    holdsArrays = !result.arrays.isEmpty();
    replaceServerIfRuined(result, device);
    emit ran(result, device);
  });
}

void RunSession::time(const protocol::Job &job, const views::Device &device) {
  begin(Task::Time, "time", job, {{"device", device.id}}, [this, device](const Reply &reply) {
    views::TimeResult result = protocol::readTimeResult(reply);
    replaceServerIfRuined(result, device);
    emit timed(result, device);
  });
}

void RunSession::exportKernel(const protocol::Job &job, const QString &format,
                              const QString &directory) {
  begin(Task::Export, "export", job, {{"format", format}, {"directory", directory}},
        [this](const Reply &reply) { emit exported(protocol::readExportResult(reply)); });
}

void RunSession::probe(const protocol::Job &job) {
  begin(Task::Probe, "probe", job, {},
        [this](const Reply &reply) { emit probed(protocol::readProbe(reply)); });
}

void RunSession::fetchValues(const QString &array, qint64 offset, int count) {
  if (!holdsArrays)
    return;
  client.ask("values", QJsonObject{{"array", array}, {"offset", offset}, {"count", count}},
             [this, array, offset](const Reply &reply) {
               emit valuesFetched(array, offset, protocol::readValues(reply));
             });
}

void RunSession::cancel() {
  Task task = current;
  if (task == Task::None)
    return;
  client.server().kill();
  loseArrays();
  setTask(Task::None);
  emit cancelled(task);
}

void RunSession::replaceServerIfRuined(const views::Outcome &outcome, const views::Device &device) {
  // After a fault, CUDA refuses all further work of that process.
  if (!device.isGpu() ||
      std::ranges::count(outcome.findings, "kernel-fault", &views::Finding::rule) == 0)
    return;
  client.server().kill();
  loseArrays();
}

void RunSession::loseArrays() {
  if (std::exchange(holdsArrays, false))
    emit arraysLost();
}

} // namespace tilescope::desktop
