#pragma once

#include "app/desktop/Panes.h"
#include "app/desktop/files/Documents.h"

class QMenu;
class QSettings;

namespace tilescope::desktop {

/// The tabs above the editor, the window's title, recent files, and files that are dropped on it.
class FilesPresenter : public QObject {
public:
  FilesPresenter(Documents &documents, Panes &panes, const views::Theme &theme,
                 QSettings &settings);

  /// Keeps `menu` filled with the recent files.
  void keepRecentFilesIn(QMenu *menu);
  /// Opens the files that were open at the last `remember`.
  void restore();
  void remember();

protected:
  bool eventFilter(QObject *watched, QEvent *event) override;

private:
  void showTabs();

  Documents &documents;
  Panes &panes;
  const views::Theme &theme;
  QSettings &settings;
};

} // namespace tilescope::desktop
