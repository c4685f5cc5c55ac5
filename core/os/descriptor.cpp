#include "core/os/descriptor.h"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <system_error>

namespace kiln::os {

Descriptor::~Descriptor()
{
    if (m_number >= 0)
        ::close(m_number);
}

Descriptor Descriptor::checked(int number)
{
    if (number < 0)
        throw std::system_error(errno, std::generic_category(), "Kiln cannot open another file descriptor");
    return Descriptor(number);
}

void Descriptor::setNonBlocking() const
{
    ::fcntl(m_number, F_SETFL, O_NONBLOCK);
}

Pipe::Pipe()
{
    std::array ends{-1, -1};
    in = Descriptor::checked(::pipe2(ends.data(), O_CLOEXEC) == 0 ? ends[0] : -1);
    out = Descriptor(ends[1]);
}

} // namespace kiln::os
