#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <span>
#include <utility>
#include <vector>

namespace calor {

/// Numbers that each take only as many bytes as the largest needs, which about halves the memory of samples.
class PackedNumbers {
public:
    PackedNumbers() = default;
    PackedNumbers(const PackedNumbers&) = default;
    PackedNumbers(PackedNumbers&& other) noexcept { *this = std::move(other); }
    PackedNumbers& operator=(const PackedNumbers&) = default;
    PackedNumbers& operator=(PackedNumbers&& other) noexcept;
    ~PackedNumbers() = default;

    [[nodiscard]] std::size_t size() const { return m_size; }
    [[nodiscard]] bool empty() const { return m_size == 0; }
    /// For any width. Memory that is never written costs nothing.
    void reserve(std::size_t count) { m_bytes.reserve((count + 1) * sizeof(std::uint64_t)); }

    /// From `first` on, which is at most the size. It grows as needed.
    void write(std::size_t first, std::span<const std::uint64_t> numbers);

protected:
    /// Reads a whole word, for which there is room after the last number too.
    [[nodiscard]] static std::uint64_t wordAt(const std::uint8_t* bytes)
    {
        std::uint64_t word = 0;
        std::memcpy(&word, bytes, sizeof word);
        return word;
    }

    void append(const PackedNumbers& more);

    std::vector<std::uint8_t> m_bytes;
    std::size_t m_size = 0;
    std::ptrdiff_t m_width = 1;
    std::uint64_t m_mask = 0xff;

private:
    void widenFor(std::uint64_t bits);
    /// Both must have one width.
    void appendBytesOf(const PackedNumbers& more);
};

/// Of ids or times.
template <class T>
class PackedColumn : public PackedNumbers {
public:
    /// A loop that holds a copy of it keeps all that it needs in registers.
    struct Iterator {
        using value_type = T; // NOLINT(readability-identifier-naming)
        using difference_type = std::ptrdiff_t; // NOLINT(readability-identifier-naming)

        [[nodiscard]] T operator*() const { return static_cast<T>(wordAt(at) & mask); }
        [[nodiscard]] T operator[](std::ptrdiff_t offset) const { return *(*this + offset); }
        Iterator operator+(std::ptrdiff_t offset) const { return {at + offset * width, width, mask}; }
        Iterator operator-(std::ptrdiff_t offset) const { return *this + -offset; }
        friend Iterator operator+(std::ptrdiff_t offset, Iterator start) { return start + offset; }
        std::ptrdiff_t operator-(Iterator other) const { return (at - other.at) / width; }
        Iterator& operator+=(std::ptrdiff_t offset) { return *this = *this + offset; }
        Iterator& operator-=(std::ptrdiff_t offset) { return *this += -offset; }
        Iterator& operator++() { return *this += 1; }
        Iterator& operator--() { return *this -= 1; }
        Iterator operator++(int) { return std::exchange(*this, *this + 1); }
        Iterator operator--(int) { return std::exchange(*this, *this - 1); }
        bool operator==(Iterator other) const { return at == other.at; }
        auto operator<=>(Iterator other) const { return at <=> other.at; }

        const std::uint8_t* at = nullptr;
        std::ptrdiff_t width = 1;
        std::uint64_t mask = 0;
    };

    [[nodiscard]] Iterator begin() const { return {m_bytes.data(), m_width, m_mask}; }
    [[nodiscard]] Iterator end() const { return begin() + m_size; }
    [[nodiscard]] T operator[](std::size_t index) const { return begin()[index]; }
    [[nodiscard]] T back() const { return end()[-1]; }
    bool operator==(const PackedColumn& other) const { return std::ranges::equal(*this, other); }

    void add(T value) { write(m_size, std::array{static_cast<std::uint64_t>(value)}); }
    void append(const PackedColumn& more) { PackedNumbers::append(more); }

    /// Calls `edit(value&)` for each, in order.
    template <class Edit>
    void change(Edit edit)
    {
        std::array<std::uint64_t, 1024> part; // NOLINT(cppcoreguidelines-pro-type-member-init): filled below
        for (std::size_t first = 0; first < m_size; first += part.size()) {
            const auto changed = std::span(part).first(std::min(part.size(), m_size - first));
            for (Iterator next = begin() + first; std::uint64_t& number : changed) {
                T value = *next++;
                edit(value);
                number = static_cast<std::uint64_t>(value);
            }
            write(first, changed);
        }
    }
};

} // namespace calor
