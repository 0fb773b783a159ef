#include "app/desktop/Linker.h"

namespace tilescope::desktop {

using namespace views;

Linker::Linker(Panes &panes) : panes(panes), linked{panes.editor, panes.ast} {
  auto listen = [this](auto *view, auto signal) {
    connect(view, signal, this, [this, view](const QList<Span> &spans) { pick(view, spans); });
  };
  listen(panes.editor, &CodeView::picked);
  listen(panes.ast, &AstView::picked);
  for (const StagePane &stage : panes.stages) {
    linked << stage.view;
    listen(stage.view, &CodeView::picked);
  }
  connect(panes.findings, &FindingsView::picked, this, [this](const Span &span) {
    if (span.valid())
      pick(nullptr, {span});
  });
  connect(panes.findings, &FindingsView::opened, this, [&panes](const Span &span) {
    if (!span.valid())
      return;
    panes.editor->goTo(span);
    panes.editor->setFocus();
  });
}

void Linker::pick(const LinkedView *origin, const QList<Span> &spans) {
  focus = spans;
  focusVersion = (origin ? origin : panes.editor)->version();
  for (LinkedView *view : linked) {
    // In the editor, the caret shows the place already.
    if (view->version() != focusVersion || (view == origin && view == panes.editor))
      view->follow({}, Scroll::No);
    else if (view != origin || view != panes.ast)
      view->follow(spans, view == origin ? Scroll::No : Scroll::Yes);
  }
}

void Linker::refresh(LinkedView &view) {
  if (view.version() == focusVersion)
    view.follow(focus, Scroll::No);
}

} // namespace tilescope::desktop
