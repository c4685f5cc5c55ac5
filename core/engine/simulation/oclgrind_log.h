#pragma once

#include "core/model/stepping.h"

namespace kiln {

/// One error or warning of Oclgrind's.
struct SimulatorReport
{
    enum class Cause {
        None, ///< the text is not a report
        InvalidAccess,
        OutsideImage, ///< from Kiln's plugin
        StaticIndex,
        Misaligned,
        Divergence,
        Fatal,
        Other,
    };

    struct Participant
    {
        Site site; ///< with a staged file, and an id of three dimensions
        Shape group{};
        std::string instruction{};
    };

    Cause cause = Cause::None;
    std::string headline; ///< for Fatal, the reason
    bool isWrite = false;
    AddressSpace space = AddressSpace::Global;
    std::optional<std::uint64_t> address;
    std::uint64_t size = 0;
    std::int64_t part = 0, whole = 0; ///< an index and its array's length; or those at a barrier and the group's size
    std::string image, pixel; ///< a parameter, and coordinates: "8, 0"
    std::vector<Participant> participants;
};

SimulatorReport parseSimulatorReport(std::string_view text);

/// An address as its allocation's number and an offset, which is negative before the start.
std::pair<std::uint64_t, std::int64_t> splitAddress(AddressSpace space, std::uint64_t address);

} // namespace kiln
