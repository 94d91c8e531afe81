#include "views/functions/FunctionDetails.h"

#include "model/query/FunctionCosts.h"
#include "model/query/Neighbours.h"
#include "views/common/RowsTable.h"
#include "views/common/Strings.h"
#include "views/common/Tips.h"

#include <QBoxLayout>
#include <QLabel>

namespace calor {
namespace {

std::vector<CostRow> hotLinesOf(const Slice& slice, FunctionId function)
{
    std::vector<CostRow> lines = FunctionCosts(slice, function).lines;
    std::erase_if(lines, [&](const CostRow& row) {
        const Location& location = slice.profile->locations[row.id];
        return location.function != function || !location.source;
    });
    std::ranges::stable_sort(lines, std::greater(), &CostRow::total);
    return lines;
}

} // namespace

FunctionDetails::FunctionDetails(Exploration& exploration)
    : SliceView(exploration)
    , m_name(headingLabel({}))
    , m_costs(plainLabel())
    , m_callers(new RowsTable(exploration, CostTable::Choose::WhenActivated))
    , m_callees(new RowsTable(exploration, CostTable::Choose::WhenActivated))
    , m_lines(new RowsTable(exploration, CostTable::Choose::WhenActivated))
{
    m_name->setObjectName("functionName");
    m_callers->setObjectName("callers");
    m_callees->setObjectName("callees");
    m_lines->setObjectName("hotLines");
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(4, 6, 6, 0);
    layout->setSpacing(4);
    for (QLabel* label : {m_name, m_costs}) {
        label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        layout->addWidget(label);
    }
    for (RowsTable* table : {m_callers, m_callees, m_lines}) {
        table->setMinimumHeight(2 * fontMetrics().height());
        layout->addWidget(table, 1);
    }
    connect(&exploration, &Exploration::functionChanged, this, &FunctionDetails::invalidate);
}

void FunctionDetails::resizeEvent(QResizeEvent* event)
{
    SliceView::resizeEvent(event);
    showName();
}

void FunctionDetails::showName()
{
    const auto function = exploration().function();
    m_name->setText(function ? fitName(exploration().profile().functions[*function].name,
                                       m_name->fontMetrics(), width() - 12)
                             : "No function to show");
    m_name->setToolTip(function ? functionTip(*exploration().slice(), function, {}, {}) : "");
}

void FunctionDetails::refresh()
{
    const SharedSlice slice = exploration().slice();
    const auto function = exploration().function();
    const auto fill = [slice](RowsTable* table, Key key, std::vector<CostRow> rows, const char* title,
                              const char* whenEmpty) {
        table->setEmptyText(slice->whole() > 0 ? whenEmpty : "");
        table->setContent(
            {slice, key, std::move(rows), {RowsTable::Column::Name, RowsTable::Column::Total}, title});
    };
    showName();
    m_neighboursTask.start(
        [slice, function] { return function ? neighboursOf(*slice, *function) : Neighbours(); },
        [this, slice, fill, absent = function ? "Not in this selection" : ""](Neighbours neighbours) {
            m_costs->setText(neighbours.total == 0 ? absent
                                                   : QString("Self %1 · total %2")
                                                         .arg(costWithShare(*slice, neighbours.self),
                                                              costWithShare(*slice, neighbours.total)));
            fill(m_callers, Key::Function, std::move(neighbours.callers), "Called by", "No callers");
            fill(m_callees, Key::Function, std::move(neighbours.callees), "Calls", "No calls were sampled");
        });
    const Profile& profile = exploration().profile();
    const char* whyNoLines = "";
    if (function && !profile.functions[*function].source)
        whyNoLines = profile.isImported()
                || profile.modules[profile.functions[*function].module].kind != ModuleKind::File
            ? "No lines are known"
            : "No lines: build with -g, or install the debug package";
    m_linesTask.start(
        [slice, function] { return function ? hotLinesOf(*slice, *function) : std::vector<CostRow>(); },
        [this, fill, whyNoLines](std::vector<CostRow> lines) {
            fill(m_lines, Key::Line, std::move(lines), "Hot lines", whyNoLines);
        });
}

} // namespace calor

#include "moc_FunctionDetails.cpp"
