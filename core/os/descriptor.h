#pragma once

#include <utility>

namespace kiln::os {

/// Owns a file descriptor. Only core/os uses it.
class Descriptor
{
public:
    Descriptor() = default;
    /// Takes the result of a system call, which is negative if that failed.
    explicit Descriptor(int number)
        : m_number(number)
    {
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
    ~Descriptor();

    /// Like the constructor, but a failure throws.
    static Descriptor checked(int number);
    int number() const { return m_number; }
    void setNonBlocking() const;

private:
    int m_number = -1;
};

/// Neither end passes to other programs, so a closed pipe means that the process at its other end is gone.
struct Pipe
{
    Pipe();

    Descriptor in; ///< to read from
    Descriptor out; ///< to write to
};

} // namespace kiln::os
