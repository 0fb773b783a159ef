#include "app/protocol/Remote.h"

#include <QFileInfo>
#include <QProcess>

namespace tilescope::protocol {
namespace {

QString quoted(QString word) { return '\'' + word.replace('\'', R"('\'')") + '\''; }

} // namespace

Remote::Remote(const QString &prefix, QString tilec, QString version)
    : words(QProcess::splitCommand(prefix)), tilec(std::move(tilec)),
      folder(R"("${XDG_CACHE_HOME:-$HOME/.cache}"/tilescope/)" + quoted(std::move(version))) {
  if (words.size() == 1 && words[0] != "srun" && !words[0].contains('/'))
    words = {"ssh", "--", words[0]};
}

bool Remote::isSsh() const { return QFileInfo(words.value(0)).fileName() == "ssh"; }

QString Remote::name() const {
  return isSsh() ? words.last().section('@', -1) : QFileInfo(words.value(0)).fileName();
}

Command Remote::shell(const QString &script) const {
  QStringList arguments = words.mid(1);
  if (isSsh()) {
    // Without keep-alive messages, a dropped line looks like a slow kernel for ever. The login
    // shell may be of any kind, so all that it sees is one quoted word for sh.
    arguments = QStringList{"-T", "-o", "ServerAliveInterval=10"} + arguments;
    return {words[0], arguments << "sh -c " + quoted(script), name()};
  }
  if (name() == "srun")
    arguments.prepend("--unbuffered");
  return {words[0], arguments << "sh" << "-c" << script, name()};
}

Command Remote::serve() const {
  // A cluster's nodes usually share this machine's files.
  QString shared = isSsh() ? "" : quoted(tilec);
  return shell("for t in " + folder + "/tilec " + shared +
               R"( tilec; do command -v "$t" >/dev/null && exec "$t" serve; done; exit )" +
               QString::number(notFound));
}

Command Remote::install() const {
  return shell("mkdir -p " + folder + " && cd " + folder +
               " && cat >tilec.$$ && [ $(wc -c <tilec.$$) -eq " +
               QString::number(QFileInfo(tilec).size()) +
               " ] && chmod +x tilec.$$ && mv tilec.$$ tilec || { rm -f tilec.$$; exit 1; }");
}

} // namespace tilescope::protocol
