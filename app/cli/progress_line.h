#pragma once

#include "core/os/streams.h"

#include <iostream>
#include <string_view>

namespace kiln::cli {

/// One line on standard error that says what is going on, and is wiped afterwards. Only terminals get it.
class ProgressLine
{
public:
    explicit ProgressLine(bool wanted)
        : m_isShown(wanted && os::isTerminal(os::Stream::Errors))
    {
    }

    void show(std::string_view activity) const
    {
        if (m_isShown)
            std::cerr << wipe << activity << "…" << std::flush;
    }

    void clear() const
    {
        if (m_isShown)
            std::cerr << wipe << std::flush;
    }

    /// For good: once a kernel prints, wiping the line could take its text along.
    void stop()
    {
        clear();
        m_isShown = false;
    }

private:
    static constexpr std::string_view wipe = "\r\033[K";
    bool m_isShown;
};

} // namespace kiln::cli
