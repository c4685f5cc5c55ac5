#include "core/pipeline/computed_store.h"

#include "core/data/content_store.h"

#include <mutex>

namespace kiln {
namespace {

constexpr std::size_t mostResults = 256; // Each holds a file descriptor.

struct Store
{
    using Result = std::pair<std::string, DataFile>;

    std::mutex mutex;
    std::list<Result> results; ///< the latest first
    std::uint64_t count = 0;
};

Store& store()
{
    static Store only;
    return only;
}

} // namespace

std::optional<DataFile> recallComputed(const std::string& recipe)
{
    auto& [mutex, results, count] = store();
    const std::scoped_lock lock(mutex);
    const auto known = std::ranges::find(results, recipe, &Store::Result::first);
    if (known == results.end())
        return {};
    results.splice(results.begin(), results, known);
    return known->second;
}

DataFile keepComputed(const std::string& recipe, const BufferLayout& layout,
                      std::shared_ptr<const os::SharedMemory> memory)
{
    auto& [mutex, results, count] = store();
    const std::scoped_lock lock(mutex);
    std::uint64_t kept = 0, bytes = layout.bytes();
    results.remove_if([&](const Store::Result& older) {
        bytes += older.second.layout.bytes();
        return (++kept >= mostResults || bytes > ContentStore::defaultBudget()) && older.second.memory.use_count() == 1;
    });
    DataFile file{.layout = layout, .key = fmt::format("computed {}", ++count)};
    file.memory = std::move(memory);
    return results.emplace_front(recipe, std::move(file)).second;
}

} // namespace kiln
