#pragma once

#include <streambuf>
#include <system_error>

namespace kiln::cli {

/// Stands behind std::cout while it lives, and remembers why a write failed, which the stream itself forgets.
class StandardOutput : std::streambuf
{
public:
    StandardOutput();
    ~StandardOutput() override;
    StandardOutput(const StandardOutput&) = delete;
    StandardOutput& operator=(const StandardOutput&) = delete;

    /// Flushes, and returns the error of the first write that failed, if any.
    std::error_code finish();

private:
    std::streamsize xsputn(const char* text, std::streamsize count) override;
    int overflow(int letter) override;
    int sync() override;
    bool note(bool isDone);

    std::streambuf* m_original;
    std::error_code m_error;
};

} // namespace kiln::cli
