#pragma once

#include "model/base/Time.h"

#include <charconv>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace calor {

/// Three significant digits: `1.24 s`, `310 ms`.
[[nodiscard]] std::string formatDuration(Nanoseconds time);
/// `58,316`
[[nodiscard]] std::string formatCount(std::int64_t count);
/// `1 thread`, `2 threads`
[[nodiscard]] std::string formatCount(std::int64_t count, std::string_view one, std::string_view many);
/// `31.2%`. Only the whole reads as `100%`, and only nothing as `0%`.
[[nodiscard]] std::string formatShare(std::int64_t part, std::int64_t whole);
/// `1.50 MB`
[[nodiscard]] std::string formatBytes(std::int64_t bytes);
/// For the units `ns`, `bytes`, `bytes/s` and `millionths`; a plain count for any other.
[[nodiscard]] std::string formatCost(std::int64_t cost, std::string_view unit);

constexpr std::string_view ellipsis = "…";

/// Template arguments that are nested more deeply become an ellipsis.
[[nodiscard]] std::string withTemplateDepth(std::string_view name, int deepest);

/// Fits a name into `limit` bytes, giving up its innermost template arguments first, and then its outer
/// scopes.
[[nodiscard]] std::string shortenName(std::string_view name, std::size_t limit);

/// Replaces control characters, so that a name cannot steer a terminal or break a line.
[[nodiscard]] std::string printable(std::string_view text);

/// Words as a POSIX shell reads them back.
[[nodiscard]] std::string quoteForShell(std::string_view word);
[[nodiscard]] std::string quoteForShell(std::span<const std::string> words);

/// Removes and returns the text before the first separator, or all of it where there is none.
std::string_view takeUntil(std::string_view& text, char separator);

/// Nothing unless all of the text is the number.
template <class T>
[[nodiscard]] std::optional<T> parseNumber(std::string_view text, int base = 10)
{
    T value{};
    const auto [end, error] = std::from_chars(text.begin(), text.end(), value, base);
    return error == std::errc() && end == text.end() ? std::optional(value) : std::nullopt;
}

} // namespace calor
