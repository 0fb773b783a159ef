#pragma once

#include <QColor>
#include <QFont>
#include <QHash>
#include <QIcon>
#include <QObject>

#include <functional>

namespace tilescope::views {

/// The colours, icons and code font of resources/themes and resources/icons, by name.
class Theme : public QObject {
  Q_OBJECT

public:
  static constexpr int defaultCodeSize = 9;

  /// Loads `light` or `dark`, and styles the whole application with it.
  void load(const QString &name);
  const QString &name() const { return loaded; }

  void setCodeSize(int points);
  int codeSize() const { return points; }
  QFont codeFont() const;

  QColor color(const QString &name) const;
  /// The colour, seen at `strength` over the background of a pane.
  QColor tint(const QString &name, double strength) const;
  /// Drawn in the colour `color`, or in the colour of the same name.
  QIcon icon(const QString &name, const QString &color = {}) const;

  /// Calls `restyle` now, and after each change for as long as `owner` lives.
  void keepStyled(QObject *owner, const std::function<void()> &restyle) const;

signals:
  void changed();

private:
  QString loaded;
  int points = defaultCodeSize;
  QHash<QString, QColor> colors;
  mutable QHash<QString, QIcon> icons;
};

} // namespace tilescope::views
