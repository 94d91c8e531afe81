#include "views/compare/PairedCodeView.h"

#include "model/base/File.h"
#include "model/base/Text.h"
#include "model/compare/PairedCode.h"
#include "views/common/ChangeCell.h"
#include "views/common/CostCell.h"
#include "views/common/CostTable.h"
#include "views/common/Input.h"
#include "views/common/Layouts.h"
#include "views/common/Strings.h"
#include "views/common/Theme.h"
#include "views/source/CodePainting.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QGuiApplication>
#include <QHeaderView>
#include <QLabel>
#include <QPainter>

#include <numeric>

namespace calor {

struct PairedListing {
    PairedCode code;
    Sides<Colouring> colouring;
    std::string unit;
    double largestChange = 0;
};

namespace {

/// Each side has these three, and the change lies between the sides.
enum CodeColumn : std::uint8_t { CostColumn, NumberColumn, TextColumn, ChangeColumn, ColumnsOfASide };

PairedListing listingOf(const Comparison& comparison, FunctionId function, std::optional<Syntax> syntax)
{
    PairedListing listing{syntax ? PairedCode::assemblyOf(comparison, function, *syntax)
                                 : PairedCode::sourceOf(comparison, function),
                          {},
                          std::string(comparison.unit())};
    for (const Side side : bothSides) {
        std::vector<std::string_view> lines;
        for (const PairedCode::Line& line : listing.code.sides[side].lines)
            lines.emplace_back(line.text);
        listing.colouring[side] = syntax ? Colouring() : colouringOf(listing.code.sides[side].path, lines);
    }
    for (std::size_t row = 0; row < listing.code.rows.size(); ++row)
        listing.largestChange = std::max(listing.largestChange, std::abs(listing.code.differenceAt(row)));
    return listing;
}

QStringList problemsOf(const PairedCode& code)
{
    if (!code.sides[Before].problem.empty() && code.sides[Before].problem == code.sides[After].problem)
        return {toQt(code.sides[Before].problem)};
    QStringList problems;
    for (const Side side : bothSides) {
        if (!code.sides[side].problem.empty())
            problems << (side == Before ? "Before: " : "After: ") + toQt(code.sides[side].problem);
    }
    return problems;
}

Side sideOfColumn(int column)
{
    return column < ColumnsOfASide ? Before : After;
}

} // namespace

class PairedCodeView::Model final : public QAbstractTableModel {
public:
    using QAbstractTableModel::QAbstractTableModel;

    void setListing(PairedListing later)
    {
        beginResetModel();
        listing = std::move(later);
        endResetModel();
    }

    [[nodiscard]] int rowCount(const QModelIndex& parent) const override
    {
        return parent.isValid() ? 0 : static_cast<int>(listing.code.rows.size());
    }
    [[nodiscard]] int columnCount(const QModelIndex& parent) const override
    {
        return parent.isValid() ? 0 : 2 * ColumnsOfASide - 1;
    }

    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override
    {
        const Side side = sideOfColumn(section);
        if (role == Qt::TextAlignmentRole)
            return static_cast<int>(
                Qt::AlignVCenter | (section % ColumnsOfASide == TextColumn ? Qt::AlignLeft : Qt::AlignRight));
        const std::array<QString, ColumnsOfASide> titles{side == Before ? "Before" : "After", "Line",
                                                         toQt(fileNameOf(listing.code.sides[side].path)),
                                                         "Change"};
        return role == Qt::DisplayRole && orientation == Qt::Horizontal && section >= 0
            ? titles.at(section % ColumnsOfASide)
            : QVariant();
    }

    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override
    {
        if (!index.isValid())
            return {};
        if (index.column() == ChangeColumn)
            return changeData(listing.code.differenceAt(index.row()), role);
        const int column = index.column() % ColumnsOfASide;
        const PairedCode::Line* line = listing.code.lineAt(index.row(), sideOfColumn(index.column()));
        const QPalette palette = QGuiApplication::palette();
        if (role == Qt::BackgroundRole && column != CostColumn && !listing.code.rows[index.row()].isSame)
            return line != nullptr ? blend(palette.base().color(), matchColor(palette), 0.35)
                                   : palette.alternateBase().color();
        if (line == nullptr || (column == CostColumn && line->cost == 0))
            return {};
        if (column == CostColumn)
            return changeCellData({.before = line->cost}, listing.unit, ChangePart::Before,
                                  role == Qt::ToolTipRole ? -1 : role);
        if (role == Qt::ToolTipRole && column == TextColumn)
            return plainTip(line->text.substr(0, longestShownLine));
        return role == Qt::DisplayRole ? toQt(column == TextColumn ? line->text : line->label) : QVariant();
    }

    PairedListing listing;

private:
    [[nodiscard]] QVariant changeData(double amount, int role) const
    {
        if (amount == 0 || role == Qt::ToolTipRole)
            return {};
        if (role == Qt::BackgroundRole)
            return std::abs(amount) > listing.largestChange / 10
                ? changeColor(QGuiApplication::palette(), amount / listing.largestChange)
                : QVariant();
        return changeCellData({.after = amount}, listing.unit, ChangePart::Amount, role);
    }
};

class PairedCodeView::Delegate final : public CostDelegate {
public:
    explicit Delegate(Model& model)
        : CostDelegate(&model)
        , m_listing(model.listing)
    {
    }

    [[nodiscard]] QSize sizeHint(const QStyleOptionViewItem& option,
                                 const QModelIndex& /*index*/) const override
    {
        return {0, option.fontMetrics.height() + 3};
    }

protected:
    void paintText(QPainter& painter, const QStyleOptionViewItem& option,
                   const QModelIndex& index) const override
    {
        const Side side = sideOfColumn(index.column());
        const std::optional<std::size_t> line = m_listing.code.rows[index.row()].lines[side];
        if (!line)
            return;
        painter.setFont(m_font);
        const PairedCode::Line& code = m_listing.code.sides[side].lines[*line];
        const Colouring& colouring = m_listing.colouring[side];
        if (index.column() % ColumnsOfASide == NumberColumn)
            paintLineNumber(painter, option.palette, option.rect, code.label);
        else if (index.column() % ColumnsOfASide == TextColumn)
            paintCode(painter, option.palette, option.rect, code.text,
                      *line < colouring.size() ? colouring[*line] : std::span<const Token>());
    }

private:
    const PairedListing& m_listing;
    QFont m_font = codeFont();
};

PairedCodeView::PairedCodeView(Comparing& comparing)
    : SliceView(comparing.joint())
    , m_comparing(comparing)
    , m_title(headingLabel({}))
    , m_problems(quietLabel())
    , m_listing(new QComboBox)
    , m_table(new CostTable(comparing.joint(), CostTable::Choose::Never))
    , m_model(new Model(this))
{
    m_listing->setObjectName("listing");
    m_listing->addItems({"Source", "Assembly (AT&T)", "Assembly (Intel)"});
    m_problems->setWordWrap(true);
    m_problems->setMargin(4);
    m_table->setObjectName("pairedCode");
    m_table->setModel(m_model);
    m_table->setItemDelegate(new Delegate(*m_model));
    m_table->setFrameShape(QFrame::NoFrame);
    QAction* next = makeFocusAction(*this, "Next change in cost", {Qt::Key_F3}, [this] { goToNextChange(); });
    next->setShortcutContext(Qt::WidgetWithChildrenShortcut);
    addAction(next);

    QHBoxLayout* tools = layOut(*this, m_table);
    tools->addWidget(m_title);
    tools->addWidget(buttonFor(*next));
    tools->addWidget(quietLabel("Yellow lines differ. Costs include what a line calls, and have no verdict."),
                     1);
    tools->addWidget(m_listing);
    layout()->addWidget(m_problems);
    connect(m_listing, &QComboBox::currentIndexChanged, this, &PairedCodeView::invalidate);
    connect(&comparing.joint(), &Exploration::functionChanged, this, &PairedCodeView::invalidate);
}

void PairedCodeView::refresh()
{
    const auto function = exploration().function();
    m_title->setText(function ? toQt(shortenName(exploration().profile().functions[*function].name, 60))
                              : "");
    const auto syntax = m_listing->currentIndex() > 0
        ? std::optional(static_cast<Syntax>(m_listing->currentIndex() - 1))
        : std::nullopt;
    m_task.start(
        [comparison = m_comparing.comparison(), function, syntax] {
            const PairedListing listing =
                function ? listingOf(*comparison, *function, syntax) : PairedListing();
            // Without debug information there is still the machine code.
            const bool fallsBack = function && !syntax && listing.code.rows.empty();
            return std::pair(fallsBack ? listingOf(*comparison, *function, Syntax::Att) : listing, fallsBack);
        },
        [this](std::pair<PairedListing, bool> found) {
            const bool hasRows = !found.first.code.rows.empty();
            QStringList problems = problemsOf(found.first.code);
            if (found.second)
                problems.prepend(hasRows ? "No source lines are known, so this is the assembly."
                                         : "There is neither source nor assembly to show.");
            m_table->setEmptyText(problems.empty() ? emptiness() : problems.join('\n'));
            m_problems->setText(withQuotedCommands(problems.join('\n')));
            m_problems->setVisible(hasRows && !problems.empty());
            m_model->setListing(std::move(found.first));
            fitColumns();
            m_nextChange = 0;
            goToNextChange();
        });
}

void PairedCodeView::goToNextChange()
{
    const PairedCode& code = m_model->listing.code;
    std::vector<std::size_t> rows(code.rows.size());
    std::iota(rows.begin(), rows.end(), 0);
    std::erase_if(rows, [&](std::size_t row) { return code.differenceAt(row) == 0; });
    std::ranges::stable_sort(rows, std::greater(),
                             [&](std::size_t row) { return std::abs(code.differenceAt(row)); });
    if (rows.empty())
        return;
    const QModelIndex index = m_model->index(static_cast<int>(rows[m_nextChange++ % rows.size()]), 0);
    m_table->selectionModel()->setCurrentIndex(index, QItemSelectionModel::NoUpdate);
    m_table->scrollTo(index, QAbstractItemView::PositionAtCenter);
}

void PairedCodeView::resizeEvent(QResizeEvent* event)
{
    SliceView::resizeEvent(event);
    fitColumns();
}

void PairedCodeView::fitColumns()
{
    for (int column = 0; column < m_model->columnCount({}); ++column) {
        const int kind = column % ColumnsOfASide;
        m_table->header()->setSectionResizeMode(
            column, kind == TextColumn ? QHeaderView::Stretch : QHeaderView::Fixed);
        m_table->header()->resizeSection(
            column, fontMetrics().horizontalAdvance(kind == NumberColumn ? "88888" : "−88.8 points") + 12);
    }
}

} // namespace calor

#include "moc_PairedCodeView.cpp"
