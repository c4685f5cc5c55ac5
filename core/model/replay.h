#pragma once

#include "core/model/stepping.h"

// What a worker is asked, and answers, when one launch of a stepped run is replaced by an instrumented copy.

namespace kiln {

struct ReplayedLaunch
{
    std::uint64_t position = 0; ///< the number of commands before it
    bool keepsStart = true; ///< The data before it will be needed again.
    std::string programName; ///< of the copy
    InstrumentedProgram program; ///< without its text and its TraceLayout
    std::vector<std::pair<Shape, Shape>> localSizes; ///< as in StepSetup
};

/// Work-items are numbered from 0, with dimension 0 running fastest.
struct TraceRequest
{
    enum Break : std::uint8_t { Never, Always, IfItHolds };

    /// Some bytes of a region, as they are at each of a few steps.
    struct Peek
    {
        static constexpr std::uint32_t steps = 128, mostBytes = 16 << 10;

        std::uint32_t region = 0, bytes = 0;
        std::uint64_t firstByte = 0, firstStep = 0;
    };

    static constexpr std::uint64_t mostSteps = 1 << 18; ///< of one record
    static constexpr std::uint32_t mostLogBytes = 16 << 20, mostFaults = 256;
    static constexpr std::uint32_t mostTurns = 1 << 24, mostBarrierTurns = 1 << 20; ///< of all a work-item's loops

    std::uint64_t item = 0;
    /// Records nothing. Finds the work-item that stores to `watched`, or without that the lowest from `item` on that
    /// stops.
    bool isSearch = false;
    std::uint64_t firstStep = 0;
    std::optional<std::uint64_t> stopsFrom{}; ///< the step from which `nextStop` is sought
    std::vector<std::uint8_t> breaks{}; ///< a Break for each site
    std::uint32_t mirrorBytes = 0;
    std::optional<WatchedElement> watched{};
    Peek peek{};
};

/// core/instrumenter/trace.cl describes the mirror and the log.
struct TraceRecord
{
    Bytes mirror, log, peeked;
    std::vector<std::string> faults;
    bool hasMore = false; ///< The work-item's steps go on past the log.
    bool isCut = false; ///< Some work-item passed the limit on turns, so loops were left early.
    bool isEndless = false; ///< The recorded one did.
    std::optional<std::uint64_t> foundItem, nextStop, lastStore;
    bool hasOtherWriters = false;
    Shape local;
    std::vector<std::pair<std::uint32_t, std::uint64_t>> regionBytes; ///< of the kernel's parameters
};

/// Ends the name of the buffer that has each work-item's visits to a probe's line, or 0 if it has no value.
constexpr std::string_view visitsSuffix = " (visits)";

struct ProbeRequest
{
    std::uint32_t number = 0; ///< of the expression
    std::optional<std::uint32_t> visit{}; ///< from 0; absent for the last
    std::string name{}; ///< for the buffer of its values; with none, no buffer is kept
    Type type{};
};

struct ProbeResult
{
    std::uint64_t items = 0, reached = 0, nans = 0;
    std::uint64_t faults = 0; ///< visits at which the expression read outside its memory
    std::uint32_t mostVisits = 0;
    Bytes min, max; ///< each one number; empty if there is none
    std::vector<BufferLayout> buffers; ///< the values and the visits, which stay beside the run's buffers
    std::string kernelFault; ///< the first of the kernel's own
};

} // namespace kiln
