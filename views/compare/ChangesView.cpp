#include "views/compare/ChangesView.h"

#include "model/base/Text.h"
#include "model/query/Names.h"
#include "views/common/Layouts.h"
#include "views/common/Strings.h"
#include "views/compare/ChangesTable.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>

namespace calor {
namespace {

/// In the order of the choices.
bool passesFilter(const Change& change, int filter)
{
    return std::array{true, change.isReal(), change.before == 0, change.after == 0}.at(filter);
}

} // namespace

ChangesView::ChangesView(Comparing& comparing)
    : SliceView(comparing.joint())
    , m_comparing(comparing)
    , m_key(new QComboBox)
    , m_filter(new QComboBox)
    , m_count(quietLabel())
    , m_table(new ChangesTable(comparing.joint(),
                               {ChangePart::Before, ChangePart::After, ChangePart::Amount, ChangePart::Ratio,
                                ChangePart::Low, ChangePart::High, ChangePart::Verdict}))
{
    for (std::size_t key = 0; key < keyNames.size(); ++key)
        m_key->addItem(titleOf(static_cast<Key>(key)));
    m_key->setObjectName("groupBy");
    m_filter->setObjectName("changeFilter");
    m_filter->addItems({"All rows", "Real changes", "New", "Gone"});
    m_table->setObjectName("changes");
    m_table->setFrameShape(QFrame::NoFrame);
    m_table->setEmptyText("No such rows");
    QHBoxLayout* tools = layOut(*this, m_table);
    tools->addWidget(plainLabel("Self costs by"));
    tools->addWidget(m_key);
    tools->addWidget(m_filter);
    tools->addStretch();
    tools->addWidget(m_count);
    for (QComboBox* box : {m_key, m_filter})
        connect(box, &QComboBox::currentIndexChanged, this, &ChangesView::invalidate);
    connect(&comparing.joint(), &Exploration::searchChanged, this, &ChangesView::invalidate);
}

void ChangesView::reveal(std::optional<LocationId> /*line*/)
{
    m_wantsFunction = true;
    m_key->setCurrentIndex(0);
    m_filter->setCurrentIndex(0);
    invalidate();
}

void ChangesView::refresh()
{
    const auto key = static_cast<Key>(m_key->currentIndex());
    const SharedComparison comparison = m_comparing.comparison();
    m_task.start(
        [comparison, slice = exploration().slice(), key, filter = m_filter->currentIndex(),
         search = exploration().searchText(), matches = exploration().matches()] {
            std::vector<ChangeRow> rows = ChangeTable::of(*comparison, *slice->paths, key).rows;
            std::erase_if(rows, [&](const ChangeRow& row) {
                return !passesFilter(row.change, filter)
                    || (matches && !(row.function && (*matches)[*row.function] != 0)
                        && !toQt(row.name).contains(search, Qt::CaseInsensitive));
            });
            return rows;
        },
        [this, comparison, key](std::vector<ChangeRow> rows) {
            m_count->setText(toQt(formatCount(std::ssize(rows), "row", "rows")));
            m_table->setContent({comparison, std::move(rows), titleOf(key), isInAFunction(key)});
            if (std::exchange(m_wantsFunction, false))
                m_table->scrollToFunction();
        });
}

} // namespace calor

#include "moc_ChangesView.cpp"
