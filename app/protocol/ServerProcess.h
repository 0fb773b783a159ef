#pragma once

#include "app/protocol/Framing.h"

#include <QObject>

#include <functional>
#include <map>

class QProcess;

namespace tilescope::protocol {

struct Reply {
  QJsonObject result;
  /// Why there is no result, as a sentence.
  QString failure;
};

/// One `tilec serve` child, and JSON-RPC with it. Only the destructor ever waits for it.
class ServerProcess : public QObject {
  Q_OBJECT

public:
  explicit ServerProcess(QString program) : program(std::move(program)) {}
  ~ServerProcess() override;

  bool isRunning() const { return process != nullptr; }
  /// Messages can be sent at once.
  void start();
  /// Open requests get no reply.
  void kill();
  qint64 processId() const;

  void notify(const QString &method, const QJsonObject &parameters);
  void request(const QString &method, const QJsonObject &parameters,
               std::function<void(const Reply &)> onReply);
  bool hasOpenRequests() const { return !open.empty(); }

signals:
  void notified(const QString &method, const QJsonObject &parameters);
  /// The child is gone, unasked. Its open requests have failed with `reason` by now.
  void died(const QString &reason, bool hadStarted);

private:
  void readMessages();
  void fail(const QString &reason, bool hadStarted);
  QString describeExit(int code, bool bySignal) const;

  QString program;
  QProcess *process = nullptr;
  FrameReader reader;
  QByteArray lastErrorOutput;
  int lastId = 0;
  std::map<int, std::function<void(const Reply &)>> open;
};

} // namespace tilescope::protocol
