/* Memory for Arrow's pages, which may be a hundred megabytes each. The system's allocator would
 * have the kernel clear new memory for each, and Arrow's own do not give back what is freed. */
#pragma once

#include <arrow/memory_pool.h>
#include <sys/mman.h>

#include <algorithm>
#include <cstring>
#include <vector>

/* Keeps the large blocks that are freed, and resizes them for the next, until ReleaseUnused(). So
 * it has no more of them than were once in use together. For one thread. */
class PagePool final : public arrow::ProxyMemoryPool
{
    static constexpr int64_t large = 1 << 20;

    struct Block {
        uint8_t *data;
        int64_t size;
    };
    std::vector<Block> spare;

    /* A block without data is mapped anew. */
    static arrow::Status resize(Block block, int64_t size, uint8_t **out)
    {
        const auto bytes = static_cast<size_t>(size);
        void *data =
            block.data != nullptr
                ? mremap(block.data, static_cast<size_t>(block.size), bytes, MREMAP_MAYMOVE)
                : mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (data == MAP_FAILED)
            return arrow::Status::OutOfMemory("a page needs ", size, " bytes");
        madvise(data, bytes, MADV_HUGEPAGE);
        *out = static_cast<uint8_t *>(data);
        return arrow::Status::OK();
    }

  public:
    PagePool() : ProxyMemoryPool(arrow::system_memory_pool())
    {
    }

    arrow::Status Allocate(int64_t size, int64_t alignment, uint8_t **out) override
    {
        if (size < large)
            return ProxyMemoryPool::Allocate(size, alignment, out);
        if (spare.empty())
            return resize({}, size, out);
        const auto nearest = std::ranges::min_element(
            spare, {}, [size](const Block &block) { return std::abs(block.size - size); });
        ARROW_RETURN_NOT_OK(resize(*nearest, size, out));
        spare.erase(nearest);
        return arrow::Status::OK();
    }

    arrow::Status Reallocate(int64_t old_size, int64_t new_size, int64_t alignment,
                             uint8_t **ptr) override
    {
        if (old_size >= large && new_size >= large)
            return resize({*ptr, old_size}, new_size, ptr);
        uint8_t *old = *ptr;
        ARROW_RETURN_NOT_OK(Allocate(new_size, alignment, ptr));
        std::memcpy(*ptr, old, static_cast<size_t>(std::min(old_size, new_size)));
        Free(old, old_size, alignment);
        return arrow::Status::OK();
    }

    void Free(uint8_t *buffer, int64_t size, int64_t alignment) override
    {
        if (size < large)
            ProxyMemoryPool::Free(buffer, size, alignment);
        else
            spare.push_back({buffer, size});
    }

    void ReleaseUnused() override
    {
        for (const Block &block : spare)
            munmap(block.data, static_cast<size_t>(block.size));
        spare.clear();
        ProxyMemoryPool::ReleaseUnused();
    }
};
