#pragma once

// A remote server cannot read this machine's files, so it is sent those that a job needs. It keeps
// them under one folder, at their own paths.

#include "app/protocol/Messages.h"

#include <QJsonArray>

namespace tilescope::protocol {

/// The `files` of a `tilescope/mirror` request. A file that is missing or very large is left out,
/// and the server then says that it cannot read it.
QJsonArray filesToMirror(const QStringList &paths);

/// The same for all that a job reads, with the settings that make its imports resolve there.
QJsonArray filesToMirror(const Job &job);

/// Changes whenever one of the job's files does.
QByteArray fingerprintOfFiles(const Job &job);

/// `json` with the paths of the mirror turned back into those of this machine.
QJsonObject withoutMirror(const QJsonObject &json, const QString &root);

} // namespace tilescope::protocol
