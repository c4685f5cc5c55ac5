#include "app/recorder/log.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstring>

namespace kiln::recorder {
namespace {

using recording::Header;

constexpr std::size_t chunkBytes = 1 << 20, longestText = 16 << 10;
constexpr std::size_t roomForLastNote = 256;
constexpr std::uint64_t largestLog = std::uint64_t{2} << 30;

/// Null after a failure. No descriptor stays open, since an application may close those that it does not know.
void* mapPart(const std::filesystem::path& path, int flags, std::uint64_t offset, std::size_t size)
{
    const int file = ::open(path.c_str(), O_RDWR | O_CLOEXEC | flags, S_IRUSR | S_IWUSR);
    if (file < 0)
        return nullptr;
    // Without its blocks, a write to the map would be SIGBUS on a full disk.
    const auto start = static_cast<off_t>(offset);
    void* map = ::posix_fallocate(file, start, static_cast<off_t>(size)) == 0
                  ? ::mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_POPULATE, file, start)
                  : MAP_FAILED;
    ::close(file);
    if (map != MAP_FAILED) // One call is cheaper than a fault for each page. An older kernel refuses it, which does no
                           // harm.
        ::madvise(map, size, MADV_POPULATE_WRITE);
    return map == MAP_FAILED ? nullptr : map;
}

std::size_t sizeOfRecord(std::size_t bodyBytes)
{
    return (sizeof(Header) + bodyBytes + 7) / 8 * 8;
}

} // namespace

std::int64_t now()
{
    timespec time{};
    ::clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1'000'000'000 + time.tv_nsec;
}

// What the hooks use is never destroyed, since an application may call OpenCL while it exits.
const std::filesystem::path& folder()
{
    static const auto* const path = [] {
        const char* name = ::secure_getenv(recording::folderVariable);
        return new std::filesystem::path(name ? name : "");
    }();
    return *path;
}

recording::Counters* counters()
{
    static auto* const mapped = static_cast<recording::Counters*>(
        folder().empty() ? nullptr : mapPart(folder() / recording::countersName, 0, 0, sizeof(recording::Counters)));
    return mapped;
}

void Log::append(Header::Type type, std::span<const std::byte> body, std::string_view text)
{
    text = text.substr(0, longestText);
    const std::size_t size = sizeOfRecord(body.size() + text.size());
    if (!m_hasEnded && ((m_chunk && m_used + size + roomForLastNote <= chunkBytes) || grow()))
        write(type, body, text, size);
}

void Log::write(Header::Type type, std::span<const std::byte> body, std::string_view text, std::size_t size)
{
    auto* header = reinterpret_cast<Header*>(m_chunk + m_used);
    header->type = type;
    std::byte* end = std::ranges::copy(body, m_chunk + m_used + sizeof(Header)).out;
    std::ranges::copy(std::as_bytes(std::span(text)), end);
    std::atomic_ref(header->size).store(size, std::memory_order_release);
    m_used += size;
}

bool Log::grow()
{
    const int error = errno;
    const bool isFirst = !m_chunk;
    if (isFirst) // A process that calls exec keeps its id.
        m_path = folder()
               / std::string(recording::logPrefix)
                     .append(std::to_string(now()) + "-" + std::to_string(::getpid()))
                     .append(recording::logSuffix);
    void* next = m_fileBytes < largestLog ? mapPart(m_path, isFirst ? O_CREAT : 0, m_fileBytes, chunkBytes) : nullptr;
    errno = error;
    const auto add = [this]<typename Record>(const Record& record, std::string_view text) {
        write(Record::type, std::as_bytes(std::span(&record, 1)), text, sizeOfRecord(sizeof(Record) + text.size()));
    };
    m_hasEnded = !next;
    if (m_hasEnded && !isFirst)
        add(recording::NoteRecord{now()},
            "The recording of a process ends early: its log has 2 GiB, or the disk is full.");
    if (m_hasEnded)
        return false;
    if (!isFirst) {
        write(Header::Type::Padding, {}, {}, chunkBytes - m_used);
        ::munmap(m_chunk, chunkBytes);
    }
    m_chunk = static_cast<std::byte*>(next);
    m_used = 0;
    m_fileBytes += chunkBytes;
    if (isFirst)
        add(recording::ProcessRecord{static_cast<std::uint64_t>(::getpid())},
            std::string_view(program_invocation_short_name).substr(0, roomForLastNote));
    return true;
}

} // namespace kiln::recorder
