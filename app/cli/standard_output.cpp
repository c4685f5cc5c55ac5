#include "app/cli/standard_output.h"

#include "core/os/streams.h"

#include <iostream>

namespace kiln::cli {

StandardOutput::StandardOutput()
    : m_original(std::cout.rdbuf(this))
{
    os::reportAllWriteFailures();
}

StandardOutput::~StandardOutput()
{
    std::cout.rdbuf(m_original);
}

std::error_code StandardOutput::finish()
{
    sync();
    return m_error;
}

bool StandardOutput::note(bool isDone)
{
    if (!isDone && !m_error)
        m_error = {errno, std::generic_category()};
    return isDone;
}

std::streamsize StandardOutput::xsputn(const char* text, std::streamsize count)
{
    return note(m_original->sputn(text, count) == count) ? count : 0;
}

int StandardOutput::overflow(int letter)
{
    const char text = traits_type::to_char_type(letter);
    return letter == traits_type::eof() || xsputn(&text, 1) == 1 ? traits_type::not_eof(letter) : traits_type::eof();
}

int StandardOutput::sync()
{
    return note(m_original->pubsync() == 0) ? 0 : -1;
}

} // namespace kiln::cli
