#include "app/gui/ExplorationPage.h"

#include "views/common/SliceView.h"
#include "views/selection/SelectionBar.h"

#include <QAction>
#include <QBoxLayout>
#include <QKeyEvent>
#include <QSplitter>
#include <QTabWidget>

namespace calor {

void ExplorationPage::assemble(SelectionBar* selection, QWidget* timeline, const QList<QWidget*>& views,
                               QWidget* details)
{
    m_selection = selection;
    m_views = new QTabWidget;
    m_views->setObjectName("views");
    m_views->setDocumentMode(true);
    for (QWidget* view : views)
        addView(view, viewTitles.at(m_views->count()));

    auto* columns = new QSplitter;
    columns->addWidget(m_views);
    columns->setCollapsible(0, false);
    if (details != nullptr) {
        columns->addWidget(details);
        columns->setSizes({7300, 2700});
        // These need the whole width, and show a function's lines themselves or are not about one.
        connect(m_views, &QTabWidget::currentChanged, details,
                [details](int tab) { details->setVisible(tab < static_cast<int>(View::Source)); });
    }

    m_rows = new QSplitter(Qt::Vertical);
    m_rows->addWidget(timeline);
    m_rows->addWidget(columns);
    m_rows->setChildrenCollapsible(false);
    m_rows->setStretchFactor(1, 1);
    connect(m_rows, &QSplitter::splitterMoved, this, [this] { m_isDividedByUser = true; });

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(m_selection);
    layout->addWidget(m_rows, 1);
    setFocusProxy(m_views);

    connect(&exploration(), &Exploration::showRequested, this,
            [this](View wanted, std::optional<LocationId> line) {
                if (auto* shown = dynamic_cast<SliceView*>(m_views->widget(static_cast<int>(wanted))))
                    shown->reveal(line);
                showView(wanted);
            });
    connect(m_selection, &SelectionBar::searchEntered, this, [this] {
        if (view() == View::Summary || view() >= View::Source)
            m_views->setCurrentIndex(static_cast<int>(View::Functions));
    });
}

void ExplorationPage::disassemble()
{
    delete m_rows;
    delete m_selection;
}

void ExplorationPage::addView(QWidget* view, const QString& title)
{
    m_views->addTab(view, title);
}

View ExplorationPage::view() const
{
    return static_cast<View>(m_views->currentIndex());
}

bool ExplorationPage::hasView(View view) const
{
    return view == View::Timeline ? hasTimes() : static_cast<int>(view) < m_views->count();
}

QString ExplorationPage::titleOfViewWith(const QWidget& widget) const
{
    for (int tab = 0; tab < m_views->count(); ++tab) {
        if (m_views->widget(tab)->isAncestorOf(&widget))
            return m_views->tabText(tab);
    }
    return m_rows->widget(0)->isAncestorOf(&widget) ? viewTitles.back() : "";
}

void ExplorationPage::showView(View view)
{
    if (!hasView(view))
        return;
    const bool wasTall = std::exchange(m_wantsTallTimeline, view == View::Timeline);
    if (wasTall || m_wantsTallTimeline)
        divideHeight(m_rows->height());
    if (view != View::Timeline)
        m_views->setCurrentIndex(static_cast<int>(view));
    (view == View::Timeline ? m_rows->widget(0) : m_views->currentWidget())->setFocus();
}

/// Qt asks this before it looks for a shortcut.
bool ExplorationPage::event(QEvent* event)
{
    if (event->type() == QEvent::ShortcutOverride) {
        const auto* key = static_cast<const QKeyEvent*>(event);
        if (key->matches(QKeySequence::Save) || key->matches(QKeySequence::Print))
            focusWidgetWith(key->keyCombination());
    }
    return QWidget::event(event);
}

/// The largest in sight, unless one of them has the focus.
void ExplorationPage::focusWidgetWith(const QKeySequence& shortcut)
{
    QList<QWidget*> widgets = m_rows->findChildren<QWidget*>();
    widgets.removeIf([&](const QWidget* widget) {
        return !widget->isVisible()
            || std::ranges::count(widget->actions(), shortcut, &QAction::shortcut) == 0;
    });
    const auto hasTheFocus = [this](const QWidget* widget) { return widget->isAncestorOf(focusWidget()); };
    if (!widgets.empty() && std::ranges::none_of(widgets, hasTheFocus))
        std::ranges::max(widgets, {}, [](const QWidget* widget) {
            return widget->width() * widget->height();
        })->setFocus();
}

void ExplorationPage::focusSearch()
{
    m_selection->focusSearch();
}

void ExplorationPage::clearSelection()
{
    exploration().select({.metric = exploration().selection().metric});
    exploration().chooseFunction({});
}

void ExplorationPage::fitTimeline(int wanted)
{
    if (!m_isDividedByUser)
        divideHeight(wanted);
}

void ExplorationPage::divideHeight(int wanted)
{
    const int all = m_rows->height() - m_rows->handleWidth();
    const int height = m_wantsTallTimeline ? all * 3 / 4 : std::min(wanted, all * 3 / 10);
    m_rows->setSizes({height, all - height});
}

} // namespace calor

#include "moc_ExplorationPage.cpp"
