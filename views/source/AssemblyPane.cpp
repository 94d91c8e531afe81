#include "views/source/AssemblyPane.h"

#include "model/base/Text.h"
#include "views/common/Strings.h"
#include "views/common/Tips.h"

#include <QMouseEvent>
#include <QPainter>
#include <QScrollBar>

namespace calor {
namespace {

constexpr int trackCount = 8;
constexpr int trackWidth = 4;
constexpr int headRoom = 9;
constexpr int textIndent = 2;
constexpr std::size_t longestTarget = 40;

/// The operands start in one column, and a named target stands in for its address.
std::string listedText(const AnnotatedInstruction& instruction)
{
    constexpr int mnemonicWidth = 8;
    std::string_view operands = instruction.text;
    const std::string_view mnemonic = takeUntil(operands, ' ');
    return fmt::format("{:<{}} {}", mnemonic, mnemonicWidth, instruction.targetName.empty() ? operands : "");
}

} // namespace

AssemblyPane::AssemblyPane(Exploration& exploration)
    : ListingTable(exploration, {"Address", "", "Instruction", "Class", "Line"})
{
    setObjectName("instructions");
    setMouseTracking(true);
    // Places are shortened to what is in sight.
    connect(horizontalScrollBar(), &QScrollBar::valueChanged, viewport(), qOverload<>(&QWidget::update));
    connect(this, &QTreeView::activated, this, [this](const QModelIndex& index) { follow(index.row()); });
}

/// Short jumps get the inner tracks. One that finds no track shares the outermost, and shows only when
/// current.
std::vector<AssemblyPane::Jump> AssemblyPane::jumpsOf(const Annotation& annotation)
{
    std::vector<Jump> jumps;
    for (int row = 0; row < std::ssize(annotation.instructions); ++row) {
        if (const auto target = annotation.instructions[row].jumpsTo)
            jumps.push_back({row, static_cast<int>(*target), trackCount});
    }
    std::ranges::stable_sort(jumps, {}, [](const Jump& jump) { return std::abs(jump.to - jump.from); });
    std::array<std::map<int, int>, trackCount> taken;
    for (Jump& jump : jumps) {
        const int top = std::min(jump.from, jump.to);
        const int bottom = std::max(jump.from, jump.to);
        auto* const track = std::ranges::find_if(taken, [&](const std::map<int, int>& topsByBottom) {
            const auto next = topsByBottom.lower_bound(top);
            return next == topsByBottom.end() || next->second > bottom;
        });
        jump.track = static_cast<int>(track - taken.begin());
        if (track != taken.end())
            (*track)[bottom] = top;
    }
    return jumps;
}

void AssemblyPane::setAnnotation(SharedSlice slice, std::shared_ptr<const Annotation> annotation)
{
    std::vector<RowCost> costs;
    std::size_t longestText = 0;
    std::size_t longestMark = 5;
    std::uint64_t highestAddress = 0xffffff;
    for (const AnnotatedInstruction& instruction : annotation->instructions) {
        costs.push_back({instruction.self, instruction.total});
        longestText = std::max(longestText,
                               listedText(instruction).size() + 2
                                   + std::min(instruction.targetName.size(), longestTarget));
        longestMark = std::max(longestMark, markOf(instruction.type).size() + 1);
        highestAddress = std::max(highestAddress, instruction.address);
    }
    const bool hasLines = !annotation->sources.empty();
    setRows(std::move(slice), std::move(costs), [&] {
        m_jumps = jumpsOf(*annotation);
        m_annotation = std::move(annotation);
    });
    const int tracks = m_jumps.empty() ? 0 : std::ranges::max(m_jumps, {}, &Jump::track).track + 1;
    setColumnWidth(AddressColumn,
                   static_cast<int>(QString::number(highestAddress, 16).size() + 2) * letterWidth());
    setColumnWidth(JumpColumn, tracks * trackWidth + headRoom + 2);
    setColumnWidth(TextColumn, static_cast<int>(std::max<std::size_t>(longestText, 24)) * letterWidth());
    setColumnWidth(ClassColumn, static_cast<int>(longestMark + 2) * letterWidth());
    setLastColumnWidth(hasLines ? 60 * letterWidth() : 0);
}

QString AssemblyPane::textAt(int row, int column) const
{
    const AnnotatedInstruction& instruction = m_annotation->instructions[row];
    const Profile& profile = exploration().profile();
    if (column == AddressColumn)
        return QString::number(instruction.address, 16);
    if (column == TextColumn)
        return toQt(listedText(instruction) + instruction.targetName);
    if (column == JumpColumn)
        return {};
    if (column == ClassColumn)
        return toQt((doubtAbout(*m_annotation, row).empty() ? "" : "↑") + markOf(instruction.type));
    const bool isElsewhere = instruction.host != m_annotation->function;
    return toQt(
        placeOf(profile, instruction)
        + (isElsewhere ? " in " + shortenName(profile.functions[instruction.host].name, longestTarget) : ""));
}

QString AssemblyPane::tipAt(int row) const
{
    const AnnotatedInstruction& instruction = m_annotation->instructions[row];
    std::string tip = instruction.location ? inlineChainOf(exploration().profile(), *instruction.location)
                                           : textAt(row, PlaceColumn).toStdString();
    if (!instruction.targetName.empty())
        tip += (tip.empty() ? "" : "\n") + instruction.targetName
            + (instruction.targetFunction ? ": click to open" : " was never sampled");
    return plainTip(fmt::format("{}{}{} {}, {}\n{}", tip, tip.empty() ? "" : "\n",
                                describe(instruction.type.width), nameOf(instruction.type.kind),
                                infoOf(instruction.type.extension).name, blockNoteAt(row)));
}

std::string AssemblyPane::blockNoteAt(int row) const
{
    const BasicBlock& block = m_annotation->blocks[m_annotation->instructions[row].block];
    const std::string doubt = doubtAbout(*m_annotation, row);
    return fmt::format("Its block: {}, {}{}", costWithShare(shownSlice(), block.total).toStdString(),
                       describe(*m_annotation, block), doubt.empty() ? "" : ". Its own cost is " + doubt);
}

QRect AssemblyPane::linkAt(int row) const
{
    if (row < 0 || !m_annotation->instructions[row].targetFunction)
        return {};
    const AnnotatedInstruction& instruction = m_annotation->instructions[row];
    const QFontMetrics metrics(codeFont());
    const QRect cell = visualRect(model()->index(row, TextColumn));
    return cell
        & QRect(cell.left() + textIndent + metrics.horizontalAdvance(toQt(listedText(instruction))),
                cell.top(), metrics.horizontalAdvance(toQt(instruction.targetName)), cell.height());
}

void AssemblyPane::follow(int row)
{
    const AnnotatedInstruction& instruction = m_annotation->instructions[row];
    if (instruction.jumpsTo)
        setCurrentIndex(model()->index(static_cast<int>(*instruction.jumpsTo), 0));
    else if (instruction.targetFunction)
        exploration().followCallTo(*instruction.targetFunction);
}

void AssemblyPane::mouseMoveEvent(QMouseEvent* event)
{
    viewport()->setCursor(linkAt(indexAt(event->pos()).row()).contains(event->pos()) ? Qt::PointingHandCursor
                                                                                     : Qt::ArrowCursor);
    ListingTable::mouseMoveEvent(event);
}

void AssemblyPane::mouseReleaseEvent(QMouseEvent* event)
{
    ListingTable::mouseReleaseEvent(event);
    if (const int row = indexAt(event->pos()).row();
        event->button() == Qt::LeftButton && linkAt(row).contains(event->pos()))
        follow(row);
}

void AssemblyPane::drawRow(QPainter* painter, const QStyleOptionViewItem& option,
                           const QModelIndex& index) const
{
    ListingTable::drawRow(painter, option, index);
    const auto row = static_cast<std::size_t>(index.row());
    if (row > 0 && m_annotation->blocks[m_annotation->instructions[row].block].first == row)
        painter->fillRect(0, option.rect.top(), viewport()->width(), 1, palette().mid());
}

void AssemblyPane::paintCell(QPainter& painter, const QRect& area, int row, int column) const
{
    const AnnotatedInstruction& instruction = m_annotation->instructions[row];
    QRect rest = area.adjusted(textIndent, 0, -4, 0);
    if (column == JumpColumn) {
        paintJumps(painter, area, row);
    } else if (column == TextColumn) {
        const QString text = toQt(listedText(instruction));
        painter.drawText(rest, Qt::AlignVCenter, text);
        rest.setLeft(rest.left() + painter.fontMetrics().horizontalAdvance(text));
        QFont font = painter.font();
        font.setUnderline(instruction.targetFunction.has_value());
        painter.setFont(font);
        if (instruction.targetFunction)
            painter.setPen(palette().link().color());
        painter.drawText(rest, Qt::AlignVCenter,
                         fitName(instruction.targetName, painter.fontMetrics(), rest.width()));
    } else if (column == PlaceColumn) {
        const int room = std::min(rest.right(), viewport()->width()) - rest.left();
        QString place = textAt(row, column);
        if (painter.fontMetrics().horizontalAdvance(place) > room)
            place = place.section(" ← ", 0, 0).section(" in ", 0, 0);
        painter.setPen(palette().placeholderText().color());
        painter.drawText(rest, Qt::AlignVCenter,
                         painter.fontMetrics().elidedText(place, Qt::ElideLeft, room));
    } else {
        const bool isVector = column == ClassColumn && instruction.type.width != Width::Scalar;
        painter.setPen(isVector ? palette().link().color() : palette().placeholderText().color());
        painter.drawText(rest, Qt::AlignVCenter | (column == AddressColumn ? Qt::AlignRight : Qt::AlignLeft),
                         textAt(row, column));
    }
}

void AssemblyPane::paintJumps(QPainter& painter, const QRect& area, int row) const
{
    const int current = selectionModel()->hasSelection() ? currentIndex().row() : -1;
    const int middle = area.center().y();
    for (const Jump& jump : m_jumps) {
        const int top = std::min(jump.from, jump.to);
        const int bottom = std::max(jump.from, jump.to);
        const bool isCurrent = jump.from == current || jump.to == current;
        if (row < top || row > bottom || (jump.track == trackCount && !isCurrent))
            continue;
        const QColor color = isCurrent ? palette().link().color() : palette().placeholderText().color();
        const int x = area.right() - headRoom - jump.track * trackWidth;
        painter.setPen(QPen(color, isCurrent ? 2 : 1));
        painter.drawLine(x, row == top ? middle : area.top(), x, row == bottom ? middle : area.bottom() + 1);
        if (row == jump.from || row == jump.to)
            painter.drawLine(x, middle, area.right() - 2, middle);
        if (row == jump.to) {
            painter.setBrush(color);
            painter.drawPolygon(QPolygon({{area.right() - 1, middle},
                                          {area.right() - 5, middle - 3},
                                          {area.right() - 5, middle + 3}}));
        }
    }
}

} // namespace calor

#include "moc_AssemblyPane.cpp"
