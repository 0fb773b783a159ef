#pragma once

#include "views/code/SourceEditor.h"
#include "views/code/StageView.h"
#include "views/frame/Pane.h"
#include "views/reports/ResultsView.h"
#include "views/reports/TimingView.h"
#include "views/tables/Arguments.h"
#include "views/tables/Findings.h"
#include "views/tree/AstView.h"

class QMainWindow;
class QTabBar;

namespace tilescope::desktop {

struct StagePane {
  /// The stage's name in the protocol.
  QString name;
  views::StageView *view;
  views::Pane *pane;
  QString remark;
  /// How many lines have each mark. A click goes to the next.
  QToolButton *upcasts;
  QToolButton *narrowings;
};

enum class Tab { Findings, Results, Timing };

/// Makes the views and docks them in the window, which owns them.
class Panes {
public:
  Panes(QMainWindow &window, const views::Theme &theme);

  /// The arrangement of the first start, scaled to the window.
  void arrange();
  QList<views::Pane *> docks() const;
  void showTab(Tab tab);
  /// The find bar of the pane that has the focus, or else the editor's.
  views::FindBar *focusedFindBar() const;

  views::SourceEditor *editor;
  views::PaneHeader *editorHeader;
  views::FindBar *editorFindBar;
  views::Banner *banner;
  views::AstView *ast;
  views::Pane *astPane;
  QList<StagePane> stages;
  views::ArgumentsView *arguments;
  views::Pane *argumentsPane;
  views::FindingsView *findings;
  views::ResultsView *results;
  views::TimingView *timing;
  QTabBar *tabs;

private:
  void makeEditor();
  void addStage(const QString &name, const QString &title, views::IrSyntax syntax,
                const QString &remark);
  void makeReports();

  QMainWindow &window;
  const views::Theme &theme;
  views::Pane *reportsPane = nullptr;
};

} // namespace tilescope::desktop
