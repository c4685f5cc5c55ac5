#pragma once

#include "core/model/error.h"

namespace kiln::ipc {

/// A frame that cannot be taken. The stream has then lost its place, so it counts as a crash.
class Damage : public Error
{
public:
    explicit Damage(std::string_view why)
        : Error({Status::Crashed, fmt::format("A helper process sent something unreadable: {}.", why)})
        , m_why(std::string(why))
    {
    }

    std::string_view why() const { return m_why.what(); }

private:
    std::runtime_error m_why; ///< a string that copies without throwing
};

} // namespace kiln::ipc
