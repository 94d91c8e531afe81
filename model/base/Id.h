#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <vector>

namespace calor {

/// A typed 32-bit index into one table.
template <class T>
concept IdType = std::is_enum_v<T> && std::is_same_v<std::underlying_type_t<T>, std::uint32_t>;

template <IdType Id>
[[nodiscard]] constexpr std::uint32_t indexOf(Id id)
{
    return static_cast<std::uint32_t>(id);
}

template <IdType Id>
[[nodiscard]] constexpr Id idAt(std::size_t index)
{
    return static_cast<Id>(index);
}

/// Hands out ids in order.
template <IdType Id>
class IdCounter {
public:
    explicit IdCounter(std::size_t first = 0)
        : m_next(first)
    {
    }

    [[nodiscard]] Id next() { return idAt<Id>(m_next++); }

private:
    std::size_t m_next;
};

/// A vector that takes its own kind of id as the subscript.
template <IdType Id, class T>
class IdVector : public std::vector<T> {
public:
    using std::vector<T>::vector;
    using std::vector<T>::operator[];

    explicit IdVector(std::vector<T>&& values)
        : std::vector<T>(std::move(values))
    {
    }

    [[nodiscard]] decltype(auto) operator[](Id id) { return (*this)[std::size_t{indexOf(id)}]; }
    [[nodiscard]] decltype(auto) operator[](Id id) const { return (*this)[std::size_t{indexOf(id)}]; }
};

} // namespace calor
