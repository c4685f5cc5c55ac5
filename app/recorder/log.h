#pragma once

#include "core/model/recording_format.h"

#include <filesystem>
#include <span>

namespace kiln::recorder {

/// The host's clock, in nanoseconds.
std::int64_t now();

/// Empty if this process is not being recorded.
const std::filesystem::path& folder();
/// Null if this process is not being recorded.
recording::Counters* counters();

/// One process's log. It writes to a mapped file, so a record costs no system call, and survives even SIGKILL.
class Log
{
public:
    template<typename Record>
    void add(const Record& record, std::string_view text = {})
    {
        append(Record::type, std::as_bytes(std::span(&record, 1)), text);
    }

private:
    void append(recording::Header::Type type, std::span<const std::byte> body, std::string_view text);
    void write(recording::Header::Type type, std::span<const std::byte> body, std::string_view text, std::size_t size);
    bool grow();

    std::filesystem::path m_path;
    std::byte* m_chunk = nullptr;
    std::size_t m_used = 0;
    std::uint64_t m_fileBytes = 0;
    bool m_hasEnded = false;
};

} // namespace kiln::recorder
