#include <sys/mman.h>

#include <cstdint>
#include <cstdlib>
#include <new>

// Queries jump about in arrays of tens of megabytes. With small pages, faults and misses in the TLB take
// about as long as the work itself, and most distributions give huge pages only to memory that asks for them.
// The sanitizers bring their own allocator.
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)

void* operator new(std::size_t size)
{
    constexpr std::size_t page = 4096;
    constexpr std::size_t large = 4 << 20;
    auto* memory = static_cast<char*>(std::malloc(size > 0 ? size : 1));
    if (memory == nullptr)
        throw std::bad_alloc();
    if (size >= large)
        madvise(memory - reinterpret_cast<std::uintptr_t>(memory) % page, size, MADV_HUGEPAGE);
    return memory;
}

void operator delete(void* memory) noexcept
{
    std::free(memory);
}

void operator delete(void* memory, std::size_t /*size*/) noexcept
{
    std::free(memory);
}

#endif
