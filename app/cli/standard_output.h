#pragma once

#include <streambuf>

namespace kiln::cli {

/// Stands behind std::cout while it lives, and remembers why a write failed, which the stream itself forgets.
class StandardOutput : std::streambuf
{
public:
    StandardOutput();
    ~StandardOutput() override;
    StandardOutput(const StandardOutput&) = delete;
    StandardOutput& operator=(const StandardOutput&) = delete;

    /// Flushes, and returns the errno of the first write that failed, or 0.
    int finish();

private:
    std::streamsize xsputn(const char* text, std::streamsize count) override;
    int overflow(int letter) override;
    int sync() override;
    bool note(bool isDone);

    std::streambuf* m_original;
    int m_error = 0;
};

} // namespace kiln::cli
