#pragma once

#include <QList>
#include <QString>

#include <algorithm>

namespace tilescope::views {

struct Query {
  QString text;
  bool matchCase = false;
};

/// `Here` keeps the current match if it still is one, as when the query grows by a letter.
enum class Step { Here, Next, Previous };

struct Matches {
  /// Counted from 1, and 0 if there is no match.
  int current = 0;
  int total = 0;
};

class Searchable {
public:
  virtual ~Searchable() = default;

  /// Goes to a match, wrapping at the ends. An empty query ends the search.
  virtual Matches search(const Query &query, Step step) = 0;
};

/// Which of the sorted `places` a step from the place `from` leads to.
inline Matches stepThrough(const QList<int> &places, int from, Step step) {
  int total = int(places.size());
  if (total == 0)
    return {};
  auto found = std::ranges::lower_bound(places, step == Step::Next ? from + 1 : from);
  int index = int(found - places.begin()) - (step == Step::Previous ? 1 : 0);
  return {(index + total) % total + 1, total};
}

} // namespace tilescope::views
