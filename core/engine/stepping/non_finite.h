#pragma once

#include "core/engine/device_state.h"
#include "core/model/plan_walker.h"

namespace kiln {

/// Tracks which elements hold a NaN or an infinity, and detects a launch that makes more of them.
class NonFiniteWatch
{
public:
    /// Reads the buffers' initial contents. The queue, the plan and the buffers must outlive this object.
    NonFiniteWatch(const cl::Queue& queue, const Plan& plan, std::span<const ResidentBuffer> buffers,
                   bool allowsInfinity);

    /// Notes on the buffers whose initial contents already hold such a number.
    const std::vector<std::string>& notes() const { return m_notes; }

    struct NonFiniteSource
    {
        Finding finding;
        bool isCertain = false; ///< no input held such a number, so it cannot have been passed on
    };
    /// Call this after a command. `changed` names all buffers that it may have changed, its own arguments first.
    std::optional<NonFiniteSource> inspect(const Command& command, std::span<const std::uint32_t> changed);

private:
    /// Marks the elements that are not finite. It is empty while there are none.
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
