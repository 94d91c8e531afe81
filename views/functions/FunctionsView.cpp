#include "views/functions/FunctionsView.h"

#include "model/base/Text.h"
#include "model/query/Names.h"
#include "views/common/Layouts.h"
#include "views/common/MixBar.h"
#include "views/common/RowsTable.h"
#include "views/common/Strings.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QEvent>
#include <QLabel>

namespace calor {
namespace {

std::vector<RowsTable::Column> columnsFor(Key key)
{
    using enum RowsTable::Column;
    switch (key) {
    case Key::Function:
        return {Name, Self, Total, Mix, Module, Source};
    case Key::Line:
        return {Name, Self, Total, Mix, Module};
    case Key::Loop:
        return {Name, Self, Total, Mix, Use};
    case Key::Module:
        return {Name, Self, Total, Mix};
    case Key::Region:
        return {Name, Self, Total};
    case Key::MpiCall:
    case Key::ParallelRegion:
    case Key::DeviceOp:
        return {Name};
    case Key::VectorWidth:
    case Key::InstructionKind:
        return {Name, Self, SecondOpinion};
    default:
        return {Name, Total};
    }
}

} // namespace

FunctionsView::FunctionsView(Exploration& exploration)
    : SliceView(exploration)
    , m_key(new QComboBox)
    , m_count(quietLabel())
    , m_legend(new QLabel)
    , m_remarks(quietLabel())
    , m_table(new RowsTable(exploration, CostTable::Choose::WhenCurrent))
{
    for (std::size_t key = 0; key < keyNames.size(); ++key)
        m_key->addItem(titleOf(static_cast<Key>(key)));
    m_key->setObjectName("groupBy");
    m_table->setObjectName("functions");
    m_table->setFrameShape(QFrame::NoFrame);
    QHBoxLayout* tools = layOut(*this, m_table);
    tools->addWidget(plainLabel("Group by"));
    tools->addWidget(m_key);
    tools->addWidget(m_legend, 1);
    tools->addWidget(m_count);
    m_legend->setTextFormat(Qt::RichText);
    m_legend->setMinimumWidth(1);
    m_legend->setIndent(8);
    m_remarks->setObjectName("classRemarks");
    m_remarks->setWordWrap(true);
    m_remarks->setMargin(4);
    m_remarks->hide();
    layout()->addWidget(m_remarks);
    connect(m_key, &QComboBox::currentIndexChanged, this, &FunctionsView::invalidate);
    connect(&exploration, &Exploration::searchChanged, this, &FunctionsView::invalidate);
}

void FunctionsView::reveal(std::optional<LocationId> /*line*/)
{
    m_wantsFunction = true;
    m_key->setCurrentIndex(0);
    invalidate();
}

/// The legend keeps the colours that it was made with.
void FunctionsView::changeEvent(QEvent* event)
{
    if (event->type() == QEvent::PaletteChange)
        invalidate();
    SliceView::changeEvent(event);
}

void FunctionsView::refresh()
{
    const auto key = static_cast<Key>(m_key->currentIndex());
    const SharedSlice slice = exploration().slice();
    const QString search = exploration().searchText();
    m_task.start(
        [slice, key, search, matches = exploration().matches()] {
            std::vector<CostRow> rows = breakDown(*slice, key);
            std::erase_if(rows, [&](const CostRow& row) {
                const auto function = functionOfRow(*slice->profile, key, row.id);
                return matches && !(function && (*matches)[*function] != 0)
                    && !toQt(nameOf(*slice->profile, key, row.id)).contains(search, Qt::CaseInsensitive);
            });
            return std::pair(std::move(rows),
                             std::make_shared<const CounterTable>(CounterTable::derivedBy(*slice, key)));
        },
        [this, slice, key,
         search](std::pair<std::vector<CostRow>, std::shared_ptr<const CounterTable>> found) {
            auto& [rows, derived] = found;
            const QString otherwise =
                search.isEmpty() ? whyNoRows(*slice->profile, key) : "Nothing matches the search.";
            m_table->setEmptyText(slice->whole() == 0 && key != Key::Region && !isTraced(key) ? emptiness()
                                                                                              : otherwise);
            m_count->setText(toQt(formatCount(std::ssize(rows), search.isEmpty() ? "row" : "match",
                                              search.isEmpty() ? "rows" : "matches")));
            m_table->setContent({slice, key, std::move(rows), columnsFor(key), {}, {}, derived});
            if (std::exchange(m_wantsFunction, false))
                scrollToFunction();
            refreshMixes(slice, key);
        });
}

void FunctionsView::refreshMixes(const SharedSlice& slice, Key key)
{
    const bool hasBars = key <= Key::Loop && exploration().showsInstructions();
    m_mixTask.start(
        [slice, key, hasBars] {
            const Mix all = hasBars || key >= Key::VectorWidth ? mixOf(*slice) : Mix();
            return std::pair(all, hasBars ? mixesOf(*slice, key) : Mixes{{0, all}});
        },
        [this, slice, key, hasBars](std::pair<Mix, Mixes> found) {
            QStringList remarks;
            for (const std::string& remark : hasBars ? std::vector<std::string>() : found.first.remarks(key))
                remarks << toQt(remark);
            m_remarks->setText(withQuotedCommands(remarks.join('\n')));
            m_remarks->setVisible(!remarks.empty());
            m_legend->setText(hasBars ? legendOf(found.first, palette(), false) : "");
            if (found.first.whole > 0)
                m_table->setMixes(slice, key, std::move(found.second));
        });
}

void FunctionsView::scrollToFunction()
{
    if (const QModelIndexList rows = m_table->selectionModel()->selectedRows(); !rows.empty()) {
        m_table->setCurrentIndex(rows.front());
        m_table->scrollTo(rows.front(), QAbstractItemView::PositionAtCenter);
    }
}

} // namespace calor

#include "moc_FunctionsView.cpp"
