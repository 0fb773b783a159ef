// Lines are aligned by their shape, which is their text with every value's name taken out. Two
// lines of one shape are then the same if their operands are: `add %3, %4` matches `add %7, %9`
// only if the lines that define %3 and %7 were matched, and those of %4 and %9.

#include "views/code/StageDiff.h"

#include <QHash>

namespace tilescope::views {
namespace {

struct Line {
  QStringView text;
  /// Equal for equal shapes.
  int shape = 0;
  QList<QStringView> names;
  /// How many of `names`, from the first, the line defines.
  qsizetype defined = 0;
  /// It says where code came from, and is no code itself.
  bool isRemark = false;
};

bool isNamePart(QChar c) { return c.isLetterOrNumber() || c == '_' || c == '.'; }

/// The length of the name of a value, register or label that starts at `at`, or 0.
qsizetype nameLength(QStringView text, qsizetype at, IrSyntax syntax) {
  auto wordEnd = [&](qsizetype from) {
    return std::find_if_not(text.begin() + from, text.end(), isNamePart) - text.begin();
  };
  QStringView rest = text.sliced(at);
  if (syntax == IrSyntax::Sass) {
    if (rest.startsWith(u"/*") && rest.contains(u"*/"))
      return rest.indexOf(u"*/") + 2;
    qsizetype letters = rest.startsWith(u".L_x_") ? 5 : rest[0] == 'U' ? 2 : 1;
    bool isName = (at == 0 || !isNamePart(text[at - 1])) && rest.size() > letters &&
                  QStringView(u"RP_").contains(rest[letters - 1]) && rest[letters].isDigit();
    return isName ? wordEnd(at) - at : 0;
  }
  bool isLabel = syntax == IrSyntax::Llvm && at == 0 && rest[0].isDigit();
  if (!isLabel && !QStringView(u"%$^").contains(rest[0]))
    return 0;
  qsizetype end = wordEnd(at + 1);
  // %tid.x is no register of the kernel's own.
  return syntax == IrSyntax::Ptx && !text[end - 1].isDigit() ? 0 : end - at;
}

QList<Line> readLines(const QString &text, IrSyntax syntax, QHash<QString, int> &shapes) {
  QList<Line> lines;
  QStringView body = text;
  for (QStringView whole : (body.endsWith('\n') ? body.chopped(1) : body).split('\n')) {
    QStringView code = whole.trimmed();
    Line line{whole};
    line.isRemark = code.isEmpty() || code.startsWith(u".loc\t") || code.startsWith(u".loc ") ||
                    code.startsWith(u"//") || code.startsWith(u".reg");
    qsizetype definitionsEnd = syntax != IrSyntax::Ptx ? code.indexOf(u" = ")
                               : code.contains(u"st.") ? -1
                               : code.contains(u'{') && code.indexOf(u'{') < code.indexOf(u',')
                                   ? code.indexOf(u'}')
                                   : code.indexOf(u',');
    QString shape;
    for (qsizetype at = 0; at < code.size() && !line.isRemark;) {
      qsizetype length = nameLength(code, at, syntax);
      if (length == 0) {
        if (!code[at].isSpace())
          shape += code[at];
        ++at;
        continue;
      }
      shape += '%';
      line.names << code.sliced(at, length);
      line.defined += at < definitionsEnd;
      at += length;
    }
    line.shape = *shapes.insert(shape, shapes.value(shape, int(shapes.size())));
    lines << line;
  }
  return lines;
}

QList<int> codeLinesOf(const QList<Line> &lines) {
  QList<int> found;
  for (int i = 0; i < lines.size(); ++i)
    if (!lines[i].isRemark)
      found << i;
  return found;
}

/// For each item of `b`, the item of `a` that a shortest edit keeps it as, or -1 (Myers, 1986).
/// If that takes too many edits, what is left between the two matched ends counts as replaced.
std::vector<int> align(const std::vector<int> &a, const std::vector<int> &b) {
  constexpr int mostEdits = 1500;
  std::vector<int> partners(b.size(), -1);
  int n = int(a.size());
  int m = int(b.size());
  for (; n > 0 && m > 0 && a[n - 1] == b[m - 1]; --n, --m)
    partners[m - 1] = n - 1;

  // furthest[d][(k + d) / 2]: how far into `a` d edits reach, on the diagonal k = x - y.
  std::vector<std::vector<int>> furthest;
  auto reach = [&](int d, int k) { return furthest[d][(k + d) / 2]; };
  auto inserts = [&](int d, int k) {
    return k == -d || (k != d && reach(d - 1, k - 1) < reach(d - 1, k + 1));
  };
  auto start = [&](int d, int k) {
    return d == 0 ? 0 : inserts(d, k) ? reach(d - 1, k + 1) : reach(d - 1, k - 1) + 1;
  };
  int diagonal = 0;
  for (int d = 0, best = -1; d <= mostEdits && best < n + m; ++d) {
    furthest.emplace_back(d + 1);
    best = -1;
    for (int k = -d; k <= d; k += 2) {
      int x = start(d, k);
      while (x < n && x - k < m && a[x] == b[x - k])
        ++x;
      furthest[d][(k + d) / 2] = x;
      if (x <= n && x - k <= m && 2 * x - k > best) {
        best = 2 * x - k;
        diagonal = k;
      }
    }
  }
  for (int d = int(furthest.size()) - 1; d >= 0; --d) {
    for (int x = start(d, diagonal); x < reach(d, diagonal); ++x)
      partners[x - diagonal] = x;
    if (d > 0)
      diagonal += inserts(d, diagonal) ? 1 : -1;
  }
  return partners;
}

/// What the values of the old text are called in the new one.
class Renaming {
public:
  /// Whether the two lines, of one shape, use the same values. Notes what they define.
  bool match(const Line &before, const Line &now) {
    bool isSame = true;
    for (qsizetype i = before.defined; i < before.names.size(); ++i)
      isSame = isSame && names.value(before.names[i], now.names.value(i)) == now.names.value(i);
    for (qsizetype i = 0; i < before.defined; ++i)
      names[before.names[i]] = now.names.value(i);
    return isSame;
  }

private:
  QHash<QStringView, QStringView> names;
};

} // namespace

Stage diffStages(const Stage &before, const Stage &now, IrSyntax syntax) {
  QHash<QString, int> shapes;
  QList<Line> oldLines = readLines(before.text, syntax, shapes);
  QList<Line> newLines = readLines(now.text, syntax, shapes);
  QList<int> oldCode = codeLinesOf(oldLines);
  QList<int> newCode = codeLinesOf(newLines);
  auto shapesOf = [](const QList<Line> &lines, const QList<int> &code) {
    std::vector<int> found;
    for (int line : code)
      found.push_back(lines[line].shape);
    return found;
  };
  std::vector<int> partners = align(shapesOf(oldLines, oldCode), shapesOf(newLines, newCode));
  Renaming renaming;
  for (size_t i = 0; i < partners.size(); ++i)
    if (partners[i] >= 0 && !renaming.match(oldLines[oldCode[partners[i]]], newLines[newCode[i]]))
      partners[i] = -1;

  Stage merged{now.name};
  int written = 0;
  auto write = [&](const Line &line) {
    merged.text.append(line.text).append('\n');
    return ++written;
  };
  int nextOld = 0;
  auto removeUpTo = [&](int end) {
    for (; nextOld < end; ++nextOld)
      merged.removed << write(oldLines[oldCode[nextOld]]);
  };
  std::vector<int> placeOf;
  auto partner = partners.begin();
  auto nextKept = partners.begin();
  for (const Line &line : newLines) {
    if (line.isRemark) {
      placeOf.push_back(write(line));
      continue;
    }
    // What was removed comes before what took its place.
    nextKept =
        std::find_if(std::max(nextKept, partner), partners.end(), [](int old) { return old >= 0; });
    removeUpTo(nextKept == partners.end() ? int(oldCode.size()) : *nextKept);
    placeOf.push_back(write(line));
    if (*partner++ < 0)
      merged.added << written;
    else
      ++nextOld;
  }
  removeUpTo(int(oldCode.size()));
  for (const StageLink &link : now.links)
    if (link.line >= 1 && link.line <= int(placeOf.size()))
      merged.links.append({placeOf[link.line - 1], link.spans, link.mark});
  return merged;
}

} // namespace tilescope::views
