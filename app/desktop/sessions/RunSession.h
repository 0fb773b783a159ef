#pragma once

#include "app/protocol/Client.h"

namespace tilescope::desktop {

/// Runs, times and exports in a server of its own, one task at a time.
class RunSession : public QObject {
  Q_OBJECT

public:
  enum class Task { None, Run, Time, Export, Probe };

  explicit RunSession(const QString &program);

  void findDevices();
  void run(const protocol::Job &job, const views::Device &device);
  void time(const protocol::Job &job, const views::Device &device);
  void exportKernel(const protocol::Job &job, const QString &format, const QString &directory);
  void probe(const protocol::Job &job);
  void fetchValues(const QString &array, qint64 offset, int count);
  /// Kills the server, since nothing else stops an endless kernel.
  void cancel();

  Task task() const { return current; }
  bool isIdle() const { return !client.server().hasOpenRequests(); }
  qint64 processId() const { return client.server().processId(); }

signals:
  void devicesFound(const tilescope::views::Machine &machine);
  void taskChanged(tilescope::desktop::RunSession::Task task);
  void progressed(const QString &message);
  void ran(const tilescope::views::RunResult &result, const tilescope::views::Device &device);
  void timed(const tilescope::views::TimeResult &result, const tilescope::views::Device &device);
  void exported(const tilescope::views::ExportResult &result);
  void probed(const tilescope::views::Probe &probe);
  void valuesFetched(const QString &array, qint64 offset, const QStringList &values);
  void cancelled(tilescope::desktop::RunSession::Task task);
  /// The arrays of the last run went with the server.
  void arraysLost();
  void troubled(const QString &message);

private:
  void begin(Task task, const QString &method, const protocol::Job &job, const QJsonObject &extra,
             const protocol::Client::OnReply &onReply);
  void setTask(Task task);
  void replaceServerIfRuined(const views::Outcome &outcome, const views::Device &device);
  void loseArrays();

  protocol::Client client;
  Task current = Task::None;
  bool holdsArrays = false;
};

} // namespace tilescope::desktop
