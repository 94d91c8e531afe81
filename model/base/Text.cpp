#include "model/base/Text.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace calor {
namespace {

bool isOperatorSign(std::string_view name, std::size_t position)
{
    const std::size_t before = name.find_last_not_of("<>-=", position);
    if (before == std::string_view::npos || !name.substr(0, before + 1).ends_with("operator"))
        return false;
    // Template arguments may follow at once, as in `operator-<long>`.
    const std::string_view signs = name.substr(before + 1, position - before);
    return std::ranges::any_of(std::array<std::string_view, 4>{"<<=", ">>=", "<=>", "->"},
                               [&](std::string_view whole) { return whole.starts_with(signs); });
}

std::size_t characterStart(std::string_view text, std::size_t position)
{
    while (position > 0 && position < text.size() && (text[position] & 0xc0) == 0x80)
        --position;
    return position;
}

/// Each unit is a thousand of the one before.
std::string withThreeDigits(std::int64_t amount, std::span<const char* const> units)
{
    auto value = static_cast<double>(amount);
    std::size_t unit = 0;
    for (; std::abs(value) >= 999.5 && unit + 1 < units.size(); ++unit)
        value /= 1000;
    if (unit == 0 || std::abs(value) >= 99.95)
        return fmt::format("{} {}", formatCount(std::llround(value)), units[unit]);
    return fmt::format("{:.{}f} {}", value, std::abs(value) >= 9.995 ? 1 : 2, units[unit]);
}

} // namespace

std::string formatDuration(Nanoseconds time)
{
    return time == 0 ? "0 s" : withThreeDigits(time, std::array{"ns", "µs", "ms", "s"});
}

std::string formatBytes(std::int64_t bytes)
{
    return withThreeDigits(bytes, std::array{"B", "kB", "MB", "GB", "TB"});
}

std::string formatCount(std::int64_t count)
{
    return count < 0 ? std::to_string(count) : fmt::format("{}", fmt::group_digits(count));
}

std::string formatCount(std::int64_t count, std::string_view one, std::string_view many)
{
    return fmt::format("{} {}", formatCount(count), count == 1 ? one : many);
}

std::string formatShare(std::int64_t part, std::int64_t whole)
{
    if (part == 0 || whole == 0)
        return "0%";
    if (part == whole)
        return "100%";
    const double percent = 100 * static_cast<double>(part) / static_cast<double>(whole);
    if (percent < 0.05)
        return "<0.1%";
    return fmt::format("{:.1f}%", part < whole ? std::min(percent, 99.9) : percent);
}

std::string formatCost(std::int64_t cost, std::string_view unit)
{
    if (unit.starts_with("bytes"))
        return formatBytes(cost).append(unit.substr(std::string_view("bytes").size()));
    if (unit == "millionths")
        return fmt::format("{}", static_cast<double>(cost) / 1e6);
    return unit == "ns" ? formatDuration(cost) : formatCount(cost);
}

std::string withTemplateDepth(std::string_view name, int deepest)
{
    std::string kept;
    int depth = 0;
    for (std::size_t position = 0; position < name.size(); ++position) {
        const char letter = name[position];
        if (letter == '>' && depth > 0 && !isOperatorSign(name, position))
            --depth;
        if (depth <= deepest)
            kept += letter;
        if (letter == '<' && !isOperatorSign(name, position) && depth++ == deepest)
            kept += ellipsis;
    }
    return kept;
}

std::string shortenName(std::string_view name, std::size_t limit)
{
    std::string shorter(name);
    for (int depth = 4; depth >= 0 && shorter.size() > limit; --depth)
        shorter = withTemplateDepth(name, depth);
    for (std::size_t scope = 0;
         shorter.size() > limit && (scope = shorter.find("::", 1)) < shorter.find('(');)
        shorter.replace(0, scope + 2, ellipsis);
    if (shorter.size() <= limit)
        return shorter;
    const std::size_t room = limit - std::min(limit, std::string_view(ellipsis).size());
    const std::size_t head = characterStart(shorter, std::min(limit / 3, room));
    std::size_t tail = shorter.size() - (room - head);
    while (characterStart(shorter, tail) != tail)
        ++tail;
    return shorter.replace(head, tail - head, ellipsis);
}

std::string printable(std::string_view text)
{
    std::string result(text);
    std::ranges::replace_if(result, [](unsigned char letter) { return letter < ' ' || letter == 0x7f; }, '?');
    return result;
}

std::string quoteForShell(std::string_view word)
{
    const auto isPlain = [](unsigned char letter) {
        return std::isalnum(letter) != 0
            || std::string_view("_-+=%@:,./").find(static_cast<char>(letter)) != std::string_view::npos;
    };
    if (!word.empty() && std::ranges::all_of(word, isPlain))
        return std::string(word);
    std::string quoted = "'";
    for (const char letter : word)
        quoted += letter == '\'' ? std::string_view("'\\''") : std::string_view(&letter, 1);
    return quoted + "'";
}

std::string quoteForShell(std::span<const std::string> words)
{
    std::string line;
    for (const std::string& word : words)
        line += (line.empty() ? "" : " ") + quoteForShell(word);
    return line;
}

std::string_view takeUntil(std::string_view& text, char separator)
{
    const std::string_view taken = text.substr(0, text.find(separator));
    text.remove_prefix(std::min(text.size(), taken.size() + 1));
    return taken;
}

} // namespace calor
