#pragma once

// Reaching `tilec serve` on another machine, through ssh or a prefix such as srun.

#include "app/protocol/ServerProcess.h"

namespace tilescope::protocol {

class Remote {
public:
  /// The shell's status when it finds no tilec.
  static constexpr int notFound = 127;

  /// `prefix` is an ssh host, or a command that runs its arguments elsewhere. `tilec` and `version`
  /// are those of this machine.
  Remote(const QString &prefix, QString tilec, QString version);

  bool isValid() const { return !words.isEmpty(); }
  /// The host, or else the prefix's program.
  QString name() const;
  /// Starts the copy of this version if there is one, or else whatever tilec is there.
  Command serve() const;
  /// Puts the program on its standard input where `serve` looks first, once all of it has come.
  Command install() const;

private:
  bool isSsh() const;
  Command shell(const QString &script) const;

  QStringList words;
  QString tilec;
  QString folder;
};

} // namespace tilescope::protocol
