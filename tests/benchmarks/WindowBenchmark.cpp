// How long the window takes to start, how long one event holds it, and how much memory browsing a
// large output takes. Usage: window_benchmark PATH/tilec
//
// A hold is the processor time of the window's thread, which a busy machine changes little.

#include "app/desktop/MainWindow.h"

#include <QApplication>
#include <QKeyEvent>
#include <QScrollBar>
#include <QSettings>
#include <QTemporaryDir>

#include <cstdio>
#include <ctime>
#include <sys/resource.h>

namespace tilescope::desktop {
namespace {

constexpr const char *longKernel = R"(import triton
import triton.language as tl

@triton.jit
def long_kernel(p):
    at = tl.arange(0, 4096)
    x = tl.load(p + at)
    for i in tl.static_range(790):
        x = tl.abs(x * x - i)
    tl.store(p + at, x)
# )";

constexpr const char *largeOutput = R"(import torch
import triton
import triton.language as tl

@triton.jit
def count(p):
    at = tl.program_id(0) * 16384 + tl.arange(0, 16384)
    tl.store(p + at, at)

count[(16384,)](torch.empty(16384, 16384, dtype=torch.int32, device="cuda"))
)";

double threadMilliseconds() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return double(now.tv_sec) * 1e3 + double(now.tv_nsec) / 1e6;
}

/// Of `action` and the painting that it causes.
double hold(const std::function<void()> &action) {
  double start = threadMilliseconds();
  action();
  QApplication::sendPostedEvents();
  return threadMilliseconds() - start;
}

/// Returns the longest hold on the way.
double settle(const MainWindow &window) {
  double longest = hold([] {});
  while (!window.isIdle())
    longest =
        std::max(longest, hold([] { QApplication::processEvents(QEventLoop::WaitForMoreEvents); }));
  return longest;
}

void report(const char *what, const std::function<void(int)> &action) {
  std::vector<double> holds;
  for (int round = 0; round < 40; ++round)
    holds.push_back(hold([&] { action(round); }));
  std::ranges::sort(holds);
  std::printf("%s: median %.1f ms, longest %.1f ms\n", what, holds[holds.size() / 2], holds.back());
}

void measureHolds(MainWindow &window) {
  window.documents.openUntitled("long.py", longKernel);
  double arrival = settle(window);
  views::StageView &ptx = *window.panes.stage("ptx").view;
  std::printf("%d lines of PTX arrive: longest %.1f ms\n", ptx.lines(), arrival);
  report("a scroll",
         [&](int round) { ptx.verticalScrollBar()->setValue(ptx.lines() * round / 40); });
  views::SourceEditor &editor = *window.panes.editor;
  auto press = [&](Qt::Key key, const char *text) {
    QKeyEvent event(QEvent::KeyPress, key, {}, text);
    QApplication::sendEvent(&editor, &event);
  };
  editor.setCursorPosition(8, 12);
  report("an arrow key in the unrolled line",
         [&](int round) { press(round % 8 < 4 ? Qt::Key_Right : Qt::Key_Left, ""); });
  editor.setCursorPosition(editor.lines() - 1, 2);
  report("a typed letter", [&](int) { press(Qt::Key_A, "a"); });
  editor.setModified(false);
}

void measureMemory(MainWindow &window) {
  window.documents.openUntitled("large.py", largeOutput);
  settle(window);
  window.bar->run->trigger();
  settle(window);
  QScrollBar &bar = *window.findChild<QTableView *>("values")->verticalScrollBar();
  for (int step = 0; step < 100; ++step) {
    bar.setValue(bar.maximum() / 100 * step);
    settle(window);
  }
  window.panes.results->findChild<QTabBar *>()->setCurrentIndex(
      int(views::ResultsView::Page::HeatMap));
  settle(window);
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  std::printf("browsing 1 GiB: at most %ld MB (%s)\n", usage.ru_maxrss * 1024 / 1000000,
              qPrintable(window.panes.results->summary()));
}

} // namespace
} // namespace tilescope::desktop

int main(int argc, char **argv) {
  using namespace tilescope;
  QElapsedTimer sinceStart;
  sinceStart.start();
  QApplication application(argc, argv);
  if (argc != 2)
    return std::fputs("usage: window_benchmark PATH/tilec\n", stderr), 2;
  QTemporaryDir home;
  QSettings settings(home.filePath("settings.ini"), QSettings::IniFormat);
  views::Theme theme;
  desktop::setUpLook(theme, settings);
  desktop::MainWindow window(argv[1], settings, theme);
  window.show();
  window.start({});
  while (window.panes.stage("ptx").view->length() == 0 && !window.isIdle())
    QApplication::processEvents(QEventLoop::WaitForMoreEvents);
  QApplication::sendPostedEvents();
  std::printf("from main to four filled panes: %lld ms of wall time\n", sinceStart.elapsed());
  desktop::measureMemory(window);
  desktop::measureHolds(window);
}
