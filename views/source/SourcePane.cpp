#include "views/source/SourcePane.h"

#include "views/common/Strings.h"
#include "views/source/CodePainting.h"

#include <numeric>

namespace calor {
namespace {

constexpr int numberColumn = ListingTable::FirstOwnColumn;

} // namespace

SourcePane::SourcePane(Exploration& exploration)
    : ListingTable(exploration, {"Line", "Source"})
{
    setObjectName("sourceLines");
}

void SourcePane::setAnnotation(SharedSlice slice, std::shared_ptr<const Annotation> annotation)
{
    m_slice = std::move(slice);
    m_annotation = std::move(annotation);
    if (m_annotation->sources.empty()) {
        m_loading.cancel();
        m_wanted = {};
        m_file.reset();
        Q_EMIT problemChanged({});
    }
    fill();
}

void SourcePane::show(const SourcePosition& position)
{
    m_wanted = position;
    m_loading.cancel();
    if (m_file && m_file->source == position.source)
        goTo(static_cast<int>(std::ranges::lower_bound(m_numbers, position.line) - m_numbers.begin()));
    else
        load();
}

void SourcePane::reload()
{
    if (source())
        load();
}

void SourcePane::load()
{
    const Source& source = m_slice->profile->sources[m_wanted.source];
    m_loading.start(
        [source] {
            auto file = std::make_shared<File>(File{source.id, textOf(source)});
            if (file->text)
                file->lines = linesOf(*file->text);
            return file;
        },
        [this, path = source.path, doubt = doubtAbout(source)](const std::shared_ptr<const File>& file) {
            m_file = file;
            m_colouring.clear();
            fill();
            show(SourcePosition(m_wanted));
            Q_EMIT problemChanged(toQt(file->text ? doubt : file->text.error().message));
            m_colouringTask.start([file, path] { return colouringOf(path, file->lines); },
                                  [this, file](Colouring colouring) {
                                      if (file == m_file)
                                          m_colouring = std::move(colouring);
                                      viewport()->update();
                                  });
        });
}

void SourcePane::fill()
{
    std::map<std::int32_t, RowCost> known;
    const auto isHere = [this](const SourcePosition& position) {
        return m_file && position.line > 0 && position.source == m_file->source;
    };
    for (const AnnotatedInstruction& instruction : m_annotation->instructions) {
        if (isHere(instruction.position))
            known[instruction.position.line];
    }
    for (const AnnotatedLine& line : m_annotation->lines) {
        if (isHere(line.position))
            known[line.position.line] = {line.self, line.total};
    }
    std::vector<std::int32_t> numbers(m_file ? m_file->lines.size() : 0);
    std::iota(numbers.begin(), numbers.end(), 1);
    std::vector<RowCost> costs(numbers.size());
    for (const auto& [number, cost] : known) {
        if (number <= std::ssize(m_file->lines)) {
            costs[number - 1] = cost;
        } else {
            numbers.push_back(number);
            costs.push_back(cost);
        }
    }
    setRows(m_slice, std::move(costs), [&] { m_numbers = std::move(numbers); });

    setColumnWidth(
        numberColumn,
        std::max(static_cast<int>(QString::number(m_numbers.empty() ? 0 : m_numbers.back()).size()) + 2, 6)
            * letterWidth());
    std::size_t longest = 0;
    for (int row = 0; row < std::ssize(m_numbers); ++row)
        longest =
            std::max(longest, lineAt(row).size() + std::ranges::count(lineAt(row), '\t') * (tabWidth - 1));
    setLastColumnWidth(static_cast<int>(longest + 2) * letterWidth());
}

std::string_view SourcePane::lineAt(int row) const
{
    return row < std::ssize(m_file->lines) ? m_file->lines[row].substr(0, longestShownLine)
                                           : std::string_view();
}

QString SourcePane::textAt(int row, int column) const
{
    return column == numberColumn ? QString::number(m_numbers[row]) : toQt(lineAt(row));
}

QString SourcePane::tipAt(int row) const
{
    const auto line = std::ranges::find(m_annotation->lines, positionAt(row), &AnnotatedLine::position);
    const bool isInlined =
        line != m_annotation->lines.end() && m_slice->profile->locations[line->location].inlinedAt;
    return isInlined ? plainTip(inlineChainOf(*m_slice->profile, line->location)) : QString();
}

void SourcePane::paintCell(QPainter& painter, const QRect& area, int row, int column) const
{
    if (column == numberColumn)
        paintLineNumber(painter, palette(), area, std::to_string(m_numbers[row]));
    else
        paintCode(painter, palette(), area, lineAt(row),
                  row < std::ssize(m_colouring) ? m_colouring[row] : std::span<const Token>());
}

} // namespace calor

#include "moc_SourcePane.cpp"
