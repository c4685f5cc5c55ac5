#pragma once

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <system_error>
#include <utility>

namespace kiln::ipc {

/// Owns a file descriptor.
class Descriptor
{
public:
    Descriptor() = default;
    explicit Descriptor(int number)
        : m_number(number)
    {
        if (number < 0)
            throw std::system_error(errno, std::generic_category(), "Kiln cannot open another file descriptor");
    }
    Descriptor(Descriptor&& other) noexcept
        : m_number(std::exchange(other.m_number, -1))
    {
    }
    Descriptor& operator=(Descriptor&& other) noexcept
    {
        std::swap(m_number, other.m_number);
        return *this;
    }
    ~Descriptor()
    {
        if (m_number >= 0)
            ::close(m_number);
    }

    int number() const { return m_number; }
    void setNonBlocking() const { ::fcntl(m_number, F_SETFL, O_NONBLOCK); }

private:
    int m_number = -1;
};

/// Neither end passes to other programs: a pipe's end then means that the process at that end is gone.
struct Pipe
{
    Pipe()
    {
        std::array ends{-1, -1};
        [[maybe_unused]] const int result = ::pipe2(ends.data(), O_CLOEXEC); // Descriptor reports a failure
        in = Descriptor(ends[0]);
        out = Descriptor(ends[1]);
    }

    Descriptor in; ///< to read from
    Descriptor out; ///< to write to
};

} // namespace kiln::ipc
