#include "views/figures/FiguresView.h"

#include "views/common/CostTable.h"
#include "views/common/Strings.h"
#include "views/figures/FigureModel.h"

namespace calor {

FiguresView::FiguresView(Exploration& exploration, const QString& name,
                         std::span<const char* const> tableTitles, std::vector<StackedBars::Part> parts,
                         Qt::Orientation orientation)
    : SliceView(exploration)
    , m_headline(headingLabel({}))
    , m_details(plainLabel())
    , m_bars(new StackedBars(name + "s", std::move(parts)))
    , m_tabs(new QTabBar)
    , m_model(new FigureModel(this))
    , m_table(new CostTable(exploration, CostTable::Choose::WhenCurrent))
    , m_content(new QHBoxLayout)
    , m_halves(new QSplitter(orientation))
{
    m_headline->setObjectName(name + "Headline");
    m_details->setObjectName(name + "Details");
    m_bars->setObjectName(name + "Bars");
    m_tabs->setObjectName(name + "Tables");
    m_table->setObjectName(name + "Table");
    for (QLabel* label : {m_headline, m_details}) {
        label->setWordWrap(true);
        label->setTextInteractionFlags(Qt::TextSelectableByMouse);
        label->setContentsMargins(8, 4, 8, 0);
    }
    m_tabs->setExpanding(false);
    m_tabs->setDocumentMode(true);
    for (const char* title : tableTitles)
        m_tabs->addTab(title);
    m_table->setModel(m_model);
    m_table->setFrameShape(QFrame::NoFrame);
    m_table->header()->setSortIndicator(-1, Qt::DescendingOrder);
    m_table->setSortingEnabled(true);

    m_content->addWidget(m_table, 1);
    auto* tables = new QWidget;
    auto* column = new QVBoxLayout(tables);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addWidget(m_tabs);
    column->addLayout(m_content, 1);
    m_halves->addWidget(m_bars);
    m_halves->addWidget(tables);
    m_halves->setSizes({3400, 6600});
    auto* all = new QVBoxLayout(this);
    all->setContentsMargins({});
    all->setSpacing(2);
    all->addWidget(m_headline);
    all->addWidget(m_details);
    all->addSpacing(4);
    all->addWidget(m_halves, 1);
    setFocusProxy(m_table);

    connect(m_tabs, &QTabBar::currentChanged, this, [this] {
        m_table->header()->setSortIndicator(-1, Qt::DescendingOrder);
        refreshTable();
    });
    connect(m_bars, &StackedBars::rankClicked, this, &FiguresView::toggleRank);
    connect(m_table, &QTreeView::activated, this, [this](const QModelIndex& index) {
        if (const FigureTable::Row& row = m_model->table().rows[index.row()]; row.rank && !row.function)
            toggleRank(*row.rank, false);
    });
}

void FiguresView::addBesideTable(QWidget* picture)
{
    m_content->insertWidget(0, picture, 1);
}

void FiguresView::showOutline(Outline outline)
{
    QStringList texts;
    std::ranges::transform(outline.lines, std::back_inserter(texts), toQt);
    m_headline->setText(texts.empty() ? "" : texts.takeFirst());
    m_details->setText(withQuotedCommands(texts.join(' ')));
    for (QLabel* label : {m_headline, m_details})
        label->setVisible(!label->text().isEmpty());
    m_bars->setVisible(!outline.bars.empty());
    if (m_halves->orientation() == Qt::Vertical)
        m_bars->setMaximumHeight(static_cast<int>(outline.bars.size() * 3 + 7) * fontMetrics().height() / 2);
    m_bars->setBars(std::move(outline.bars), std::move(outline.unit));
}

void FiguresView::showTable(FigureTable table)
{
    m_table->setEmptyText(toQt(table.whyEmpty));
    m_model->setTable(std::move(table));
    m_model->sort(m_table->header()->sortIndicatorSection(), m_table->header()->sortIndicatorOrder());
    fitColumns();
}

void FiguresView::fitColumns()
{
    QHeaderView& header = *m_table->header();
    const std::vector<FigureTable::Column>& columns = m_model->table().columns;
    const bool hasText = std::ranges::count(columns, "text", &FigureTable::Column::unit) > 0;
    for (int position = 0; const FigureTable::Column& column : columns) {
        const bool stretches =
            hasText ? column.unit == "text" && column.name != "size" : column.unit != "rank";
        const bool isWide = columns.front().name == "size" && position > 0;
        const bool isLong = column.unit.empty() || column.unit == "shape" || column.unit == "bytes/s";
        header.setSectionResizeMode(position,
                                    stretches || isWide ? QHeaderView::Stretch : QHeaderView::Interactive);
        header.resizeSection(
            position,
            std::max(header.sectionSizeHint(position),
                     fontMetrics().horizontalAdvance(isLong ? "88,888,888" : "888.8 MB") + 8));
        ++position;
    }
}

void FiguresView::toggleRank(int rank, bool isAdded)
{
    Selection selection = exploration().selection();
    if (!isAdded && selection.ranks != std::vector{rank})
        selection.ranks.clear();
    if (std::erase(selection.ranks, rank) == 0)
        selection.ranks.insert(std::ranges::lower_bound(selection.ranks, rank), rank);
    selection.threads.clear();
    exploration().select(std::move(selection));
}

} // namespace calor
