#include "app/gui/CompareDialog.h"

#include "views/common/Strings.h"

#include <QComboBox>
#include <QDialogButtonBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLabel>
#include <QPushButton>

namespace calor {
namespace {

void addPath(QComboBox& box, const QString& path)
{
    const QFileInfo file(path);
    box.addItem(file.fileName() + "   in " + file.path(), path);
}

} // namespace

CompareDialog::CompareDialog(QWidget& parent, const QStringList& paths)
    : QDialog(&parent)
    , m_boxes{new QComboBox, new QComboBox}
{
    setWindowTitle("Compare two results");
    setAttribute(Qt::WA_DeleteOnClose);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    QPushButton* compare = buttons->addButton("Compare", QDialogButtonBox::AcceptRole);
    compare->setObjectName("startComparing");
    compare->setDefault(true);
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    const auto allow = [this, compare] {
        compare->setEnabled(m_boxes[Before]->count() > 0 && m_boxes[After]->count() > 0);
    };

    auto* form = new QFormLayout(this);
    for (const Side side : bothSides) {
        QComboBox* box = m_boxes[side];
        box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
        box->setMinimumContentsLength(55);
        for (const QString& path : paths)
            addPath(*box, path);
        box->setCurrentIndex(side == Before && paths.size() > 1 ? 1 : 0);
        connect(box, &QComboBox::currentIndexChanged, this, allow);
        auto* button = new QPushButton("Browse…");
        connect(button, &QPushButton::clicked, this, [this, box] { browse(*box); });
        auto* row = new QHBoxLayout;
        row->addWidget(box, 1);
        row->addWidget(button);
        form->addRow(side == Before ? "Before" : "After", row);
    }
    form->addRow(
        quietLabel("To compare two phases of one run, choose it twice, and drag over a time on each side."));
    form->addRow(buttons);
    allow();
}

Sides<QString> CompareDialog::paths() const
{
    return {m_boxes[Before]->currentData().toString(), m_boxes[After]->currentData().toString()};
}

void CompareDialog::browse(QComboBox& box)
{
    auto* dialog = new QFileDialog(this, "A result", QFileInfo(box.currentData().toString()).path(),
                                   "Calor results (*.calor);;All files (*)");
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(QFileDialog::ExistingFile);
    connect(dialog, &QFileDialog::fileSelected, &box, [&box](const QString& path) {
        addPath(box, path);
        box.setCurrentIndex(box.count() - 1);
    });
    dialog->open();
}

} // namespace calor

#include "moc_CompareDialog.cpp"
