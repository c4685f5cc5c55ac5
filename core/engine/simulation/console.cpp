#include "core/engine/simulation/console.h"

#include <cstdio>
#include <iostream>
#include <utility>

namespace kiln {

Console::Console(std::function<bool()> isPrinting, std::function<void(const std::string&)> onReport,
                 std::function<std::string()> onPrompt)
    : m_usualOut(std::cout.rdbuf(&m_out))
    , m_usualErrors(std::cerr.rdbuf(&m_errors))
    , m_usualIn(std::cin.rdbuf(&m_in))
{
    m_out.passesThrough = std::move(isPrinting);
    m_errors.onFlush = std::move(onReport);
    m_in.onEmpty = std::move(onPrompt);
}

Console::~Console()
{
    std::cout.rdbuf(m_usualOut);
    std::cerr.rdbuf(m_usualErrors);
    std::cin.rdbuf(m_usualIn);
}

std::string Console::takePrinted()
{
    return std::exchange(m_out.text, {});
}

Console::Sink::int_type Console::Sink::overflow(int_type letter)
{
    const char one = traits_type::to_char_type(letter);
    xsputn(&one, 1);
    return letter;
}

std::streamsize Console::Sink::xsputn(const char* letters, std::streamsize count)
{
    if (passesThrough && passesThrough())
        std::fwrite(letters, 1, static_cast<std::size_t>(count), stdout);
    else
        text.append(letters, static_cast<std::size_t>(count));
    return count;
}

// std::cerr flushes after each insertion, and Oclgrind inserts a report whole.
int Console::Sink::sync()
{
    if (onFlush && !text.empty())
        onFlush(std::exchange(text, {}));
    return 0;
}

Console::Source::int_type Console::Source::underflow()
{
    text = onEmpty() + "\n";
    setg(text.data(), text.data(), text.data() + text.size());
    return traits_type::to_int_type(text.front());
}

} // namespace kiln
