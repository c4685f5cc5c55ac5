#pragma once

#include "core/engine/device_state.h"
#include "core/model/plan_walker.h"

namespace kiln {

/// Knows which elements hold a NaN or an infinity, and tells when a launch makes more of them.
class NonFiniteWatch
{
public:
    /// Looks at the buffers as they begin. All three must outlive this.
    NonFiniteWatch(const cl::Queue& queue, const Plan& plan, std::span<const ResidentBuffer> buffers,
                   bool allowsInfinity);

    /// About buffers that begin with any.
    const std::vector<std::string>& notes() const { return m_notes; }

    struct NonFiniteSource
    {
        Finding finding;
        bool isCertain = false; ///< no input held such a number, so it cannot have been passed on
    };
    /// After a command, with the names of all buffers that it may have changed, its own arguments first.
    std::optional<NonFiniteSource> inspect(const Command& command, std::span<const std::uint32_t> changed);

private:
    /// By element; empty while there is none.
    struct Marks
    {
        std::vector<bool> nan, infinite;
    };

    Marks scan(const ResidentBuffer& buffer) const;
    std::optional<NonFiniteSource> sourceIn(const Command& command, std::uint32_t name, const Marks& now,
                                            bool isNan) const;

    const cl::Queue& m_queue;
    const Plan& m_plan;
    std::span<const ResidentBuffer> m_buffers;
    bool m_allowsInfinity;
    std::vector<Marks> m_marks; ///< by position
    std::vector<std::string> m_notes;
};

} // namespace kiln
