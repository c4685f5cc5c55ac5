#include "app/recorder/hooks.h"

#include <sys/mman.h>
#include <unistd.h>

#include <cstring>
#include <fstream>

namespace kiln::recorder {
namespace {

struct HookedDriver
{
    std::atomic<const void*> table;
    Driver original;
};

std::array<HookedDriver, 32> hookedDrivers;
std::array<void*, recording::functionNames.size()> hooksByFunction;

const void* tableOf(const void* object)
{
    return *static_cast<const void* const*>(object);
}

/// The protection of the page that holds an address.
int protectionAt(std::uintptr_t address)
{
    std::ifstream maps("/proc/self/maps");
    for (std::string line; std::getline(maps, line);) {
        char* rest = nullptr;
        const std::uintptr_t start = std::strtoull(line.c_str(), &rest, 16), end = std::strtoull(rest + 1, &rest, 16);
        if (start <= address && address < end)
            return PROT_READ | (rest[2] == 'w' ? PROT_WRITE : 0) | (rest[3] == 'x' ? PROT_EXEC : 0);
    }
    return PROT_READ | PROT_WRITE;
}

/// Lets a driver's table be written while it lives.
class WritableTable
{
public:
    explicit WritableTable(const Driver& table)
        : m_pageBytes(::sysconf(_SC_PAGESIZE))
    {
        const auto start = reinterpret_cast<std::uintptr_t>(&table);
        for (std::uintptr_t page = start / m_pageBytes * m_pageBytes; page < start + sizeof(table);
             page += m_pageBytes) {
            const int protection = protectionAt(page);
            auto* address = reinterpret_cast<void*>(page); // NOLINT(performance-no-int-to-ptr)
            isWritable &= ::mprotect(address, m_pageBytes, protection | PROT_WRITE) == 0;
            m_pages.emplace_back(address, protection);
        }
    }
    WritableTable(const WritableTable&) = delete;
    WritableTable& operator=(const WritableTable&) = delete;
    ~WritableTable()
    {
        for (const auto& [address, protection] : m_pages)
            ::mprotect(address, m_pageBytes, protection);
    }

    bool isWritable = true;

private:
    std::size_t m_pageBytes;
    std::vector<std::pair<void*, int>> m_pages;
};

} // namespace

const Driver& driverOf(const void* object)
{
    const void* table = tableOf(object);
    for (const HookedDriver& driver : hookedDrivers) {
        if (driver.table.load(std::memory_order_acquire) == table)
            return driver.original;
    }
    return *static_cast<const Driver*>(table);
}

Call::~Call()
{
    if (!isLogged && succeeded())
        return;
    if (record.start == 0)
        record.start = record.end = now();
    const Locked process;
    if (const auto known = process->kernels.find(kernel); known != process->kernels.end())
        record.name = known->second->name->number;
    process->log.add(record);
}

void Patcher::replace(Function function, void** slot, void* hook)
{
    hooksByFunction.at(static_cast<std::size_t>(function)) = hook;
    *slot = hook;
}

void* Patcher::hookNamed(std::string_view name)
{
    const auto* found = std::ranges::find(recording::functionNames, name);
    return found == recording::functionNames.end() ? nullptr
                                                   : hooksByFunction.at(found - recording::functionNames.begin());
}

void hookDriverOf(cl_platform_id platform)
{
    static std::mutex mutex;
    const std::lock_guard lock(mutex);
    auto& table = *static_cast<Driver*>(const_cast<void*>(tableOf(platform)));
    auto* entry =
        std::ranges::find_if(hookedDrivers, [&](auto& known) { return !known.table || known.table == &table; });
    if (entry == hookedDrivers.end() || entry->table || !table.clGetPlatformInfo)
        return;
    const auto text = ask<std::string>(table.clGetPlatformInfo, platform, CL_PLATFORM_VERSION); // "OpenCL 1.2 …"
    const int version = text.size() >= 10 ? 100 * (text[7] - '0') + 10 * (text[9] - '0') : 0;
    const WritableTable writable(table);
    if (version < 120 || !writable.isWritable) {
        // Mesa's Clover is OpenCL 1.1, and is often installed where it has no device.
        cl_uint devices = 0;
        if (table.clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, nullptr, &devices) == CL_SUCCESS && devices > 0)
            Locked()->note("A driver is not recorded, since it is older than OpenCL 1.2 or cannot be hooked.");
        return;
    }
    std::memcpy(&entry->original, &table,
                version >= 200 ? offsetof(Driver, clCloneKernel)
                               : offsetof(Driver, clCreateCommandQueueWithProperties));
    entry->table.store(&table, std::memory_order_release);
    Patcher patcher(table, entry->original, version);
    for (const auto hook : {hookQueues, hookCommands, hookMemory, hookPrograms, hookKernels})
        hook(patcher);
    ++counters()->drivers;
    // It must run before the driver's own clean-up, so it is registered after the driver has been loaded.
    std::atexit([] { collectTimes(true); });
}

} // namespace kiln::recorder
