#pragma once

#include "views/frame/Searchable.h"
#include "views/theme/Theme.h"

#include <QFrame>

class QLabel;
class QLineEdit;
class QToolButton;

namespace tilescope::views {

/// Searches one view as the user types. It is hidden until it is opened.
class FindBar : public QFrame {
  Q_OBJECT

public:
  enum class Mode { Find, Replace };

  FindBar(const Theme &theme, QWidget *view, Searchable *target);

  /// Starts with `seed` as the query, or with the last one if `seed` is empty.
  void open(Mode mode, const QString &seed = {});
  void step(Step step);
  void dismiss();

signals:
  void replaceRequested(const tilescope::views::Query &query, const QString &replacement);
  void replaceAllRequested(const tilescope::views::Query &query, const QString &replacement);

protected:
  void keyPressEvent(QKeyEvent *event) override;

private:
  QWidget *makeReplaceRow();
  Query query() const;
  void replace();

  QWidget *view;
  Searchable *target;
  QLineEdit *needle;
  QLineEdit *replacement;
  QToolButton *matchCase;
  QLabel *count;
  QWidget *replaceRow;
};

} // namespace tilescope::views
