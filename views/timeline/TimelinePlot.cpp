#include "views/timeline/TimelinePlot.h"

#include "views/common/FunctionMenu.h"
#include "views/common/Input.h"
#include "views/timeline/TimelinePainter.h"

namespace calor {
namespace {

constexpr Nanoseconds shortestView = 1000;

/// Adds the ids to the list, or removes them if all are in it.
template <class Id>
void toggle(std::vector<Id>& list, const std::vector<Id>& ids, bool keepsOthers)
{
    std::vector<Id> changed;
    if (!keepsOthers)
        changed = list == ids ? std::vector<Id>() : ids;
    else if (std::ranges::includes(list, ids))
        std::ranges::set_difference(list, ids, std::back_inserter(changed));
    else
        std::ranges::set_union(list, ids, std::back_inserter(changed));
    list = std::move(changed);
}

} // namespace

TimelinePlot::TimelinePlot(Exploration& exploration, QScrollBar& scrollBar)
    : ThemedPlot("timeline")
    , m_exploration(exploration)
    , m_scrollBar(scrollBar)
    , m_list(fontMetrics().height())
    , m_pictures(exploration)
{
    setAccessibleName("Timeline");
    xAxis->setVisible(false);
    yAxis->setVisible(false);
    xAxis2->setVisible(true);
    xAxis2->grid()->setVisible(true);
    showTimeOn(*xAxis2);
    xAxis2->setTickLength(0, 3);
    xAxis2->setTickLabelPadding(0);
    axisRect()->setAutoMargins(QCP::msNone);
    new PlotDrawing(*this, "main", [this](QPainter& painter) {
        painter.setFont(font());
        paintTimeline(painter, palette(), scene());
    });
    addActions();

    for (const auto signal : {&Exploration::selectionChanged, &Exploration::sliceChanged,
                              &Exploration::functionChanged, &Exploration::searchChanged})
        connect(&exploration, signal, this, &TimelinePlot::follow);
    connect(&scrollBar, &QScrollBar::valueChanged, this, &TimelinePlot::follow);
    connect(&m_pictures, &LanePictures::changed, this, [this] {
        for (const auto& [thread, chart] : m_pictures.lanes().charts)
            m_list.fitChart(thread, chart.depth);
        follow();
    });
    connect(&exploration, &Exploration::profileChanged, this, &TimelinePlot::followProfile);
    connect(&exploration, &Exploration::selectionChanged, this, [this] {
        if (m_metric != m_exploration.selection().metric)
            followProfile();
    });
    if (const SharedScale* scale = exploration.sharedScale())
        connect(scale, &SharedScale::changed, this, [this, scale] { showRange(scale->visible()); });
    followProfile();
}

void TimelinePlot::followProfile()
{
    const Nanoseconds before = std::exchange(m_duration, m_exploration.extent());
    if (m_visible.length() >= before)
        m_visible = {0, m_duration};
    m_contentTask.start(
        [whole = m_exploration.wholeSlice(), metric = m_metric = m_exploration.selection().metric] {
            return std::make_shared<const LaneContent>(
                metric == whole->selection.metric
                    ? whole
                    : std::make_shared<const Slice>(Slice::of(whole->profile, {.metric = metric})));
        },
        [this](std::shared_ptr<const LaneContent> content) {
            m_list.setContent(std::move(content));
            Q_EMIT lanesReady();
            follow();
        });
}

void TimelinePlot::addActions()
{
    const auto middle = [this] { return std::midpoint(m_visible.start, m_visible.end); };
    const auto openAll = [this](bool isOpen) {
        m_list.setAllOpen(isOpen);
        follow();
    };
    addFocusAction("Zoom in", {Qt::Key_Plus, Qt::Key_Equal}, [this, middle] { zoom(zoomStep, middle()); });
    addFocusAction("Zoom out", {Qt::Key_Minus}, [this, middle] { zoom(1 / zoomStep, middle()); });
    addFocusAction("Zoom to the selection", {Qt::Key_Z},
                   [this] { showRange(m_exploration.selection().time.value_or(m_visible)); });
    addFocusAction("Show the whole run", {Qt::Key_Home}, [this] { showRange(scene().overview.range); });
    addFocusAction("Select the time in sight", {Qt::Key_S}, [this] { m_exploration.selectTime(m_visible); });
    addFocusAction("Clear the selected time", {Qt::Key_Escape}, [this] { m_exploration.selectTime({}); });
    addFocusAction("Unfold all processes", {}, [openAll] { openAll(true); });
    addFocusAction("Fold all", {}, [openAll] { openAll(false); });
    connect(&m_exploration, &Exploration::threadsRequested, this, [openAll] { openAll(true); });
}

int TimelinePlot::lanesTop() const
{
    return 2 * fontMetrics().height() + 14;
}

TimelineScene TimelinePlot::scene() const
{
    const int left = std::min(fontMetrics().averageCharWidth() * 28, width() / 3);
    const QRect area(left, lanesTop(), std::max(width() - left - 12, 1), std::max(height() - lanesTop(), 1));
    const bool isSelecting = m_drag && m_drag->kind == Drag::Kind::Select && m_drag->hasMoved;
    return {
        .exploration = m_exploration,
        .list = m_list,
        .pictures = m_pictures,
        .lanes = {m_visible, area},
        .overview = {{0, m_exploration.extent()}, QRect(left, 3, area.width(), fontMetrics().height() + 6)},
        .scrolled = m_scrollBar.value(),
        .selected = isSelecting ? m_drag->selected : m_exploration.selection().time,
        .cursor = m_cursor && *m_cursor < m_list.rows().size() ? &m_list.rows()[*m_cursor] : nullptr};
}

void TimelinePlot::follow()
{
    const QRect area = scene().lanes.area;
    axisRect()->setMargins({area.left(), area.top(), width() - area.right() - 1, 0});
    xAxis2->setRange(toSeconds(m_visible.start), toSeconds(m_visible.end));
    m_scrollBar.setRange(0, std::max(m_list.height() - area.height(), 0));
    m_scrollBar.setEnabled(m_scrollBar.maximum() > 0);
    m_scrollBar.setPageStep(area.height());
    m_scrollBar.setSingleStep(m_list.levelHeight());

    const auto requestFor = [&](int margin) {
        LanePictures::Request request{.visible = m_visible,
                                      .width = qRound(area.width() * devicePixelRatioF()),
                                      .height = qRound(scene().overview.area.height() * devicePixelRatioF()),
                                      .sharpness = std::max(qRound(devicePixelRatioF()), 1),
                                      .background = palette().base().color()};
        for (const LaneRow& row :
             m_list.rowsBetween(m_scrollBar.value() - margin, m_scrollBar.value() + area.height() + margin)) {
            if (row.kind == LaneRow::Kind::Samples || row.kind == LaneRow::Kind::Chart)
                (row.kind == LaneRow::Kind::Chart ? request.charts : request.places).push_back(row.place);
        }
        return request;
    };
    if (m_list.content() != nullptr && isVisible())
        m_pictures.request(requestFor(0), requestFor(area.height() / 2));
    redraw();
}

void TimelinePlot::applyPalette()
{
    ThemedPlot::applyPalette();
    follow();
}

void TimelinePlot::resizeEvent(QResizeEvent* event)
{
    ThemedPlot::resizeEvent(event);
    follow();
}

/// It asks for nothing while it is hidden.
void TimelinePlot::showEvent(QShowEvent* event)
{
    ThemedPlot::showEvent(event);
    follow();
}

void TimelinePlot::arrange(const LaneList::Arrangement& arrangement)
{
    m_list.arrange(arrangement);
    follow();
}

void TimelinePlot::showRange(TimeRange range)
{
    const Nanoseconds duration = m_exploration.extent();
    const Nanoseconds length = std::min(std::max(range.length(), shortestView), duration);
    const Nanoseconds start = std::clamp<Nanoseconds>(range.start, 0, duration - length);
    m_visible = {start, start + length};
    if (SharedScale* scale = m_exploration.sharedScale())
        scale->show(m_visible);
    follow();
}

void TimelinePlot::zoom(double factor, Nanoseconds around)
{
    const auto scaled = [&](Nanoseconds time) {
        return around + std::llround(static_cast<double>(time - around) / factor);
    };
    if (factor < 1 || m_visible.length() > shortestView)
        showRange({scaled(m_visible.start), scaled(m_visible.end)});
}

void TimelinePlot::pan(double views)
{
    const Nanoseconds shift = std::llround(static_cast<double>(m_visible.length()) * views);
    showRange({m_visible.start + shift, m_visible.end + shift});
}

void TimelinePlot::toggleSelected(const Place& place, bool adds)
{
    Selection selection = m_exploration.selection();
    const Selection only = selecting({}, m_exploration.profile(), std::span(&place, 1));
    if (place.kind == Place::Kind::Cpu)
        toggle(selection.cpus, only.cpus, adds);
    else if (place.kind == Place::Kind::Host)
        toggle(selection.hosts, {idAt<HostId>(place.id)}, adds);
    else
        toggle(selection.threads, only.threads, adds);
    m_exploration.select(std::move(selection));
}

void TimelinePlot::clickHeader(const LaneRow& row, int x, bool adds)
{
    if (row.isOpen && x < scene().nameLeftOf(row)) {
        m_list.setOpen(Place(row.place), !*row.isOpen);
        follow();
    } else if (row.kind == LaneRow::Kind::Samples) {
        toggleSelected(row.place, adds);
    }
}

void TimelinePlot::mousePressEvent(QMouseEvent* event)
{
    const TimelineScene now = scene();
    const QPoint position = event->pos();
    if (event->button() == Qt::RightButton)
        return;
    if (position.x() < now.lanes.area.left()) {
        if (const LaneRow* row = now.rowAt(position.y()))
            clickHeader(*row, position.x(), event->modifiers().testFlag(Qt::ControlModifier));
        return;
    }
    const bool isInOverview = now.overview.area.contains(position);
    Drag::Kind kind = startsPan(*event) ? Drag::Kind::Pan : Drag::Kind::Select;
    if (isInOverview && m_visible != now.overview.range)
        kind = Drag::Kind::MoveFrame;
    m_drag = Drag{kind, position, isInOverview ? now.overview : now.lanes, now.scrolled};
    mouseMoveEvent(event);
}

void TimelinePlot::mouseDoubleClickEvent(QMouseEvent* event)
{
    if (const auto function = scene().functionAt(event->pos()))
        m_exploration.show(View::Source, function);
    else if (const auto piece = scene().pieceAt(event->pos());
             piece && piece->count == 1 && m_exploration.profile().lanes[piece->first->lane].holdsRegions)
        m_exploration.selectRegion(piece->first->name);
    else
        mousePressEvent(event);
}

void TimelinePlot::mouseMoveEvent(QMouseEvent* event)
{
    if (!m_drag)
        return;
    const TimeScale& scale = m_drag->scale;
    const Nanoseconds from = scale.timeAt(m_drag->from.x());
    const Nanoseconds to = scale.timeAt(event->pos().x());
    m_drag->hasMoved |= std::abs(event->pos().x() - m_drag->from.x()) > 3;
    if (m_drag->kind == Drag::Kind::Select) {
        m_drag->selected = {std::max(std::min(from, to), scale.range.start),
                            std::min(std::max(from, to), scale.range.end)};
        redraw();
    } else if (m_drag->kind == Drag::Kind::Pan) {
        m_scrollBar.setValue(m_drag->scrolled + m_drag->from.y() - event->pos().y());
        showRange({scale.range.start + from - to, scale.range.end + from - to});
    } else {
        const Nanoseconds start = to - m_visible.length() / 2;
        showRange({start, start + m_visible.length()});
    }
}

void TimelinePlot::mouseReleaseEvent(QMouseEvent* event)
{
    const std::optional<Drag> drag = std::exchange(m_drag, std::nullopt);
    if (!drag || drag->kind != Drag::Kind::Select)
        return;
    if (drag->hasMoved && drag->selected.length() > 0)
        m_exploration.selectTime(drag->selected);
    else if (scene().boxAt(event->pos()) != nullptr)
        m_exploration.chooseFunction(scene().functionAt(event->pos()));
    else
        m_exploration.selectTime({});
    redraw();
}

void TimelinePlot::wheelEvent(QWheelEvent* event)
{
    const TimeScale scale = scene().lanes;
    const QPointF notches = notchesOf(*event);
    if (std::abs(notches.x()) > std::abs(notches.y()))
        pan(-notches.x() / 10);
    else if (event->position().x() < scale.area.left() || event->modifiers().testFlag(Qt::ShiftModifier))
        m_scrollBar.setValue(m_scrollBar.value() - qRound(notches.y() * 3 * m_scrollBar.singleStep()));
    else
        zoom(std::pow(zoomStep, notches.y()), scale.timeAt(event->position().x()));
}

void TimelinePlot::moveCursor(int rows)
{
    const auto count = static_cast<int>(m_list.rows().size());
    if (count == 0)
        return;
    m_cursor = std::clamp(m_cursor ? static_cast<int>(*m_cursor) + rows : 0, 0, count - 1);
    const LaneRow& row = m_list.rows()[*m_cursor];
    m_scrollBar.setValue(
        std::min(row.top, std::max(m_scrollBar.value(), row.top + row.height - m_scrollBar.pageStep())));
    redraw();
}

void TimelinePlot::keyPressEvent(QKeyEvent* event)
{
    const int key = event->key();
    const LaneRow* row = scene().cursor;
    if (key == Qt::Key_Left || key == Qt::Key_Right)
        pan(key == Qt::Key_Left ? -0.1 : 0.1);
    else if (key == Qt::Key_Up || key == Qt::Key_Down)
        moveCursor(key == Qt::Key_Up ? -1 : 1);
    else if (row != nullptr && (key == Qt::Key_Return || key == Qt::Key_Space))
        clickHeader(*row, key == Qt::Key_Return ? 0 : width(),
                    event->modifiers().testFlag(Qt::ControlModifier));
    else
        ThemedPlot::keyPressEvent(event);
}

void TimelinePlot::contextMenuEvent(QContextMenuEvent* event)
{
    popUpMenu(*this, event->globalPos(), m_exploration, scene().functionAt(event->pos()));
}

} // namespace calor

#include "moc_TimelinePlot.cpp"
