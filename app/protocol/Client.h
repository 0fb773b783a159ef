#pragma once

#include "app/protocol/Messages.h"

namespace tilescope::protocol {

/// Gives jobs to one server, starting it when it is needed and keeping its copy of the text
/// current. Only the latest job is heard: what an earlier one still sends is dropped.
class Client : public QObject {
  Q_OBJECT

public:
  using OnReply = std::function<void(const Reply &)>;

  explicit Client(const Command &command);

  /// Sends `tilescope/METHOD` with the job and `extra` as its parameters.
  void startJob(const QString &method, const Job &job, const QJsonObject &extra, OnReply onReply);
  /// Stops listening to the latest job.
  void dropJob() { latestJob = 0; }

  /// A request that no later job makes stale.
  void ask(const QString &method, const QJsonObject &parameters, OnReply onReply);
  void ask(const QString &method, const Job &job, const QJsonObject &extra, OnReply onReply);

  ServerProcess &server() { return process; }
  const ServerProcess &server() const { return process; }

signals:
  void analysed(const tilescope::views::Analysis &analysis);
  void staged(const tilescope::views::Stage &stage);
  void tried(const QJsonObject &trial);
  void progressed(const QString &message);

private:
  void ensureRunning();
  void synchronise(const Source &source);
  void hear(const QString &method, const QJsonObject &parameters);

  ServerProcess process;
  /// What the server holds.
  QString openUri;
  int openVersion = 0;
  int jobCount = 0;
  int latestJob = 0;
};

} // namespace tilescope::protocol
