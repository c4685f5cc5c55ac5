#pragma once

#include <functional>
#include <streambuf>
#include <string>

namespace kiln {

/// Takes over the process's C++ streams for as long as it lives. Oclgrind logs to std::cerr, and its debugger
/// writes std::cout and reads std::cin. Each kind of text therefore arrives separately, on the thread of the
/// work-item that it is about.
class Console
{
public:
    /// A kernel's printf also writes plain text to std::cout, so that text passes through while `isPrinting` is true.
    Console(std::function<bool()> isPrinting, std::function<void(const std::string&)> onReport,
            std::function<std::string()> onPrompt);
    ~Console();
    Console(const Console&) = delete;
    Console& operator=(const Console&) = delete;

    /// What went to std::cout since the last call.
    std::string takePrinted();

private:
    struct Sink : std::streambuf
    {
        std::string text;
        std::function<void(const std::string&)> onFlush;
        std::function<bool()> passesThrough;

        int_type overflow(int_type letter) override;
        std::streamsize xsputn(const char* letters, std::streamsize count) override;
        int sync() override;
    };

    struct Source : std::streambuf
    {
        std::string text;
        std::function<std::string()> onEmpty;

        int_type underflow() override;
    };

    Sink m_out, m_errors;
    Source m_in;
    std::streambuf *m_usualOut, *m_usualErrors, *m_usualIn;
};

} // namespace kiln
