#include "views/reports/CompareDialog.h"

#include "views/frame/Controls.h"

#include <QDialogButtonBox>
#include <QDoubleValidator>
#include <QFileDialog>
#include <QFormLayout>
#include <QLineEdit>
#include <QPushButton>

namespace tilescope::views {
namespace {

QLineEdit *toleranceField(const QString &name, std::optional<double> value) {
  auto *field = new QLineEdit(value ? QString::number(*value) : "");
  auto *validator = new QDoubleValidator(0, 1e30, 30, field);
  validator->setLocale(QLocale::c());
  field->setObjectName(name);
  field->setValidator(validator);
  field->setPlaceholderText("as suits the dtype");
  return field;
}

std::optional<double> toleranceIn(const QLineEdit &field) {
  return field.hasAcceptableInput() ? std::optional(field.text().toDouble()) : std::nullopt;
}

} // namespace

std::optional<Expectation> askForExpectation(QWidget *parent, const QString &array,
                                             const Expectation &last) {
  QDialog dialog(parent);
  dialog.setWindowTitle("Compare the Results");
  auto *source = new QLineEdit(last.source);
  source->setObjectName("source");
  source->setMinimumWidth(380);
  auto *browse = new QPushButton("Browse…");
  browse->setAutoDefault(false);
  QObject::connect(browse, &QPushButton::clicked, source, [source] {
    QString path = QFileDialog::getOpenFileName(source, "Compare With", source->text(),
                                                "Arrays and Python (*.npy *.safetensors *.py)");
    if (!path.isEmpty())
      source->setText(path.endsWith(".py") ? path + ':' : path);
    source->setFocus();
  });
  QLabel *help = plainLabel("muted");
  help->setText("FILE.npy or FILE.safetensors:KEY holds what " + array +
                " should be.\n"
                "FILE.py:FUNCTION works out the outputs from the kernel's arguments.\n"
                "It runs in your own Python, once, when you press Compare.");
  QLineEdit *rtol = toleranceField("rtol", last.rtol);
  QLineEdit *atol = toleranceField("atol", last.atol);
  auto *buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
  buttons->button(QDialogButtonBox::Ok)->setText("Compare");
  QObject::connect(buttons, &QDialogButtonBox::accepted, &dialog, &QDialog::accept);
  QObject::connect(buttons, &QDialogButtonBox::rejected, &dialog, &QDialog::reject);

  auto *sourceRow = new QHBoxLayout;
  sourceRow->addWidget(source);
  sourceRow->addWidget(browse);
  auto *form = new QFormLayout(&dialog);
  form->addRow("With", sourceRow);
  form->addRow("", help);
  form->addRow("rtol", rtol);
  form->addRow("atol", atol);
  form->addRow(buttons);
  if (dialog.exec() != QDialog::Accepted || source->text().trimmed().isEmpty())
    return std::nullopt;
  QString text = source->text().trimmed();
  bool isFunction = text.contains(".py:") || text.endsWith(".py");
  return Expectation{isFunction ? QString() : array, text, toleranceIn(*rtol), toleranceIn(*atol)};
}

} // namespace tilescope::views
