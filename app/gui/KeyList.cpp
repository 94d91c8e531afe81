#include "app/gui/KeyList.h"

#include "app/gui/ExplorationPage.h"
#include "app/gui/MainWindow.h"
#include "views/common/Strings.h"

#include <QBoxLayout>
#include <QDialog>
#include <QDialogButtonBox>
#include <QHeaderView>
#include <QLabel>
#include <QMenuBar>
#include <QTreeWidget>

namespace calor {
namespace {

/// An action that several views have gets one row.
void addKeysOf(const QAction& action, const QString& place, QTreeWidget& list)
{
    if (action.shortcuts().empty() || place.isEmpty())
        return;
    QStringList keys;
    for (const QKeySequence& key : action.shortcuts())
        keys << key.toString(QKeySequence::NativeText);
    for (QTreeWidgetItem* row : list.findItems(keys.join(", "), Qt::MatchExactly)) {
        if (row->text(1) != action.iconText())
            continue;
        if (!row->text(2).contains(place))
            row->setText(2, row->text(2) + ", " + place);
        return;
    }
    list.addTopLevelItem(new QTreeWidgetItem({keys.join(", "), action.iconText(), place}));
}

} // namespace

void showKeyList(MainWindow& window)
{
    auto* list = new QTreeWidget;
    list->setObjectName("keys");
    list->setHeaderLabels({"Key", "Does", "Where"});
    list->setRootIsDecorated(false);
    list->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    for (const QAction* title : window.menuBar()->actions()) {
        for (const QAction* action : title->menu()->actions())
            addKeysOf(*action, title->iconText() + " menu", *list);
    }
    const ExplorationPage* page = window.currentPage();
    for (const QWidget* widget : page != nullptr ? page->findChildren<QWidget*>() : QList<QWidget*>()) {
        for (const QAction* action : widget->actions())
            addKeysOf(*action, page->titleOfViewWith(*widget), *list);
    }

    auto* dialog = new QDialog(&window);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle("Keys");
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    auto* column = new QVBoxLayout(dialog);
    column->addWidget(list);
    column->addWidget(quietLabel(page != nullptr
                                     ? "A view's keys work while it has the focus."
                                     : "With a result open, the keys of its views are listed too."));
    column->addWidget(buttons);
    dialog->resize(window.fontMetrics().averageCharWidth() * 120, window.fontMetrics().height() * 34);
    dialog->show();
}

} // namespace calor
