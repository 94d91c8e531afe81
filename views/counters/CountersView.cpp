#include "views/counters/CountersView.h"

#include "model/query/Names.h"
#include "views/common/CostCell.h"
#include "views/common/Layouts.h"
#include "views/common/RowsTable.h"
#include "views/common/Strings.h"
#include "views/counters/CounterPlot.h"
#include "views/counters/TopDownBar.h"

namespace calor {
namespace {

constexpr int columnRole = Qt::UserRole + 100;

/// Wide enough for a few dozen samples each, or for two readings.
Bins binsFor(const Profile& profile)
{
    constexpr Nanoseconds mostBins = 400;
    const Nanoseconds narrowest = profile.isCounted() ? 10 * millisecond : 20 * periodOf(profile, {});
    const Nanoseconds count =
        std::clamp<Nanoseconds>(profile.duration / std::max<Nanoseconds>(narrowest, 1), 1, mostBins);
    return {0, profile.duration / count + 1, static_cast<std::size_t>(count)};
}

} // namespace

CountersView::CountersView(Exploration& exploration)
    : SliceView(exploration)
    , m_model(new QStandardItemModel(this))
    , m_list(new CostTable(exploration, CostTable::Choose::Never))
    , m_advice(quietLabel())
    , m_plotTitle(headingLabel({}))
    , m_topDown(new TopDownBar)
    , m_plot(new CounterPlot(exploration))
    , m_key(new QComboBox)
    , m_rows(new RowsTable(exploration, CostTable::Choose::WhenCurrent))
{
    m_list->setObjectName("counterTotals");
    m_list->setModel(m_model);
    m_list->setFrameShape(QFrame::NoFrame);
    m_list->header()->setStretchLastSection(true);
    m_advice->setObjectName("counterAdvice");
    m_plotTitle->setObjectName("plotTitle");
    m_advice->setWordWrap(true);
    m_advice->setMargin(6);
    m_advice->setTextInteractionFlags(Qt::TextSelectableByMouse);
    auto* left = new QWidget;
    auto* leftColumn = new QVBoxLayout(left);
    leftColumn->setContentsMargins({});
    leftColumn->setSpacing(0);
    leftColumn->addWidget(m_list, 1);
    leftColumn->addWidget(m_advice);

    auto* overTime = new QWidget;
    QHBoxLayout* plotTools = layOut(*overTime, m_plot);
    static_cast<QVBoxLayout*>(overTime->layout())->insertWidget(0, m_topDown);
    plotTools->addWidget(m_plotTitle, 1);
    plotTools->addWidget(saveButtonFor(*m_plot));

    const bool isCounted = exploration.profile().isCounted();
    for (const Key key : {Key::Cpu, Key::Thread, Key::Process, Key::Rank, Key::Region, Key::Function,
                          Key::Module, Key::Line, Key::Loop}) {
        if ((!isCounted || key > Key::Loop) && (key != Key::Cpu || exploration.profile().knowsCpus()))
            m_key->addItem(titleOf(key), static_cast<int>(key));
    }
    m_key->setObjectName("countersBy");
    m_rows->setObjectName("counterRows");
    m_rows->setFrameShape(QFrame::NoFrame);
    auto* byKey = new QWidget;
    QHBoxLayout* rowTools = layOut(*byKey, m_rows);
    rowTools->addWidget(plainLabel("By"));
    rowTools->addWidget(m_key);
    if (const auto runs = exploration.profile().runs.size(); runs > 1)
        rowTools->addWidget(quietLabel(QString("The %1 runs together").arg(runs)));
    rowTools->addStretch();

    auto* right = new QSplitter(Qt::Vertical);
    right->addWidget(overTime);
    right->addWidget(byKey);
    if (!exploration.profile().isTimed())
        overTime->hide();
    right->setSizes({5500, 4500});
    auto* columns = new QSplitter;
    columns->addWidget(left);
    columns->addWidget(right);
    columns->setSizes({3200, 6800});
    (new QVBoxLayout(this))->addWidget(columns);
    layout()->setContentsMargins({});
    setFocusProxy(m_list);

    connect(m_key, &QComboBox::currentIndexChanged, this, &CountersView::refreshRows);
    connect(m_list->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
            [this](const QModelIndex& row) {
                if (const QVariant name = row.siblingAtColumn(0).data(columnRole); name.isValid()) {
                    m_plotted = name.toString().toStdString();
                    plot();
                }
            });
    connect(m_list, &QTreeView::activated, this, [this] {
        Selection selection = this->exploration().selection();
        selection.metric = findMetric(this->exploration().profile(), m_plotted).value_or(selection.metric);
        this->exploration().select(std::move(selection));
    });
}

void CountersView::refresh()
{
    m_totalling.start(
        [slice = exploration().slice()] {
            Totals totals{CounterTable::totalOf(*slice)};
            totals.spread = totals.table.spreadIn(*slice);
            totals.bins = binsFor(*slice->profile);
            totals.overTime = CounterTable::overTime(*slice, totals.bins);
            return totals;
        },
        [this](Totals totals) { showTotals(std::move(totals)); });
    refreshRows();
    showAdvice();
}

void CountersView::refreshRows()
{
    const auto key = static_cast<Key>(m_key->currentData().toInt());
    const SharedSlice slice = exploration().slice();
    m_listing.start(
        [slice, key] {
            CounterTable table = CounterTable::by(*slice, key);
            table.putDerivedFirst();
            table.dropEmptyColumns();
            RowsTable::Content content{slice, key, {}, {RowsTable::Column::Name}};
            for (const CounterTable::Row* row : table.orderedRows(key, slice->selection.metric))
                content.rows.push_back({row->id});
            content.counters = std::make_shared<const CounterTable>(std::move(table));
            return content;
        },
        [this](RowsTable::Content content) {
            const bool hasOwnReason = content.key == Key::Region || emptiness().isEmpty();
            m_rows->setEmptyText(hasOwnReason ? whyNoRows(*content.slice->profile, content.key)
                                              : emptiness());
            m_rows->setContent(std::move(content));
        });
}

void CountersView::showTotals(Totals totals)
{
    const std::vector<CounterTable::Column>& columns = totals.table.columns;
    const CounterTable::Spread& spread = totals.spread;
    if (m_plotted.empty()) {
        const auto first =
            std::ranges::find_if(columns, [](const auto& column) { return column.event && column.metric; });
        m_plotted = first != columns.end() ? first->name : columns.front().name;
    }
    m_model->clear();
    m_model->setHorizontalHeaderLabels(
        {"Counter", spread.runs > 1 ? QString("Mean of %1 runs").arg(spread.runs) : "Total", ""});
    m_model->horizontalHeaderItem(1)->setTextAlignment(Qt::AlignRight | Qt::AlignVCenter);
    int nameWidth = fontMetrics().horizontalAdvance("Counter");
    for (std::size_t position = 0; position < columns.size(); ++position) {
        const CounterTable::Column& column = columns[position];
        if (column.formula && std::isnan(spread.means[position]))
            continue;
        // A formula's remark is its unit, which belongs next to the value.
        QStringList notes{toQt(spread.describe(position))};
        notes.insert(column.formula ? 0 : 1, toQt(column.remark()));
        notes.removeAll(QString());
        const QList<QStandardItem*> cells{new QStandardItem(toQt(column.title())),
                                          new QStandardItem(toQt(column.format(spread.means[position]))),
                                          new QStandardItem(notes.join(", "))};
        for (QStandardItem* cell : cells) {
            cell->setEditable(false);
            cell->setToolTip(plainTip(column.explanation()));
        }
        if (column.metric || column.formula)
            cells[0]->setData(toQt(column.name), columnRole);
        cells[1]->setData(spread.means[position], NumberRole);
        nameWidth = std::max(nameWidth, fontMetrics().horizontalAdvance(cells[0]->text()));
        m_model->appendRow(cells);
        if (column.name == m_plotted)
            m_list->selectionModel()->setCurrentIndex(
                cells[0]->index(), QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
    }
    m_list->setColumnWidth(0, std::min(nameWidth + 16, m_list->width() / 2));
    m_list->setColumnWidth(1, fontMetrics().horizontalAdvance("888,888,888,888") + 14);
    m_topDown->setTotals(totals.table);
    m_totals = std::move(totals);
    plot();
}

void CountersView::showAdvice()
{
    const Profile& profile = exploration().profile();
    QStringList lines;
    if (profile.events.empty() && std::ranges::count(profile.metrics, "events", &Metric::unit) == 0)
        lines << "This result has no events. Choose some under Events in the form, or run `calor record "
                 "--set overview` or `calor stat -o`.";
    for (const EventState state :
         {EventState::NotCounted, EventState::NotSupported, EventState::NotPermitted}) {
        if (std::ranges::count(profile.events, state, &Event::state) > 0)
            lines << toQt(CounterTable::Column{.event = Event{.state = state}}.format(NAN)) + ": "
                    + whyMissing(state);
    }
    m_advice->setText(withQuotedCommands(lines.join("\n")));
    m_advice->setVisible(!lines.empty());
}

void CountersView::plot()
{
    if (!m_totals)
        return;
    const CounterTable& table = m_totals->overTime;
    m_plotTitle->setText(toQt(table.columns[table.columnNamed(m_plotted).value_or(0)].title())
                         + " over time");
    m_plot->setColumn(table, m_totals->bins, m_plotted);
}

} // namespace calor

#include "moc_CountersView.cpp"
