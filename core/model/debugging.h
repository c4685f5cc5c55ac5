#pragma once

#include "core/model/findings.h"

// Stepping through the record of a work-item.

namespace kiln {

struct Breakpoint
{
    std::string file;
    int line = 0;
    std::string condition{}; ///< OpenCL C

    auto operator<=>(const Breakpoint&) const = default;
};

/// Some elements of one of a launch's memories.
struct MemoryWindow
{
    std::string name; ///< of a pointer parameter, or of a __local or __constant array
    std::uint64_t first = 0;

    static constexpr std::uint64_t length = 256;
};

/// An element as a viewer shows it.
struct ShownElement
{
    std::string buffer;
    std::uint64_t index = 0;
    std::uint64_t position = UINT64_MAX; ///< how many commands have run; more than there are means all
    Bytes value{}; ///< empty if it is not known
};

struct DebugCommand
{
    enum class Action {
        Look, ///< does not move; re-evaluates for other watches or another frame
        Enter, ///< goes to the first line of `item`
        StepIn,
        StepOver,
        StepOut,
        Continue,
        StepBack,
        StepBackIn,
        ContinueBack,
        FindWriter, ///< goes to the last store to `element`
    };

    Action action = Action::Enter;
    Shape item{}; ///< the work-item that breakpoints and faults stop in; empty for any
    std::vector<Breakpoint> breakpoints{};
    std::vector<std::string> watches{};
    std::uint32_t frame = 0; ///< the frame in which watches are evaluated; 0 is the innermost
    MemoryWindow window{};
    StepInstance from{}; ///< nothing stops before this launch; read only from the first command
    ShownElement element{};
};

struct DebugValue
{
    std::string name, type, text;
    std::vector<DebugValue> parts{}; ///< fields, lanes or the first elements
    bool isError = false; ///< `text` says why a watch has no value
};

struct DebugFrame
{
    std::string function, file;
    int line = 0;
    std::vector<DebugValue> variables; ///< those in scope
    int functionLine = 0;
};

struct DebugMemory
{
    std::string name, type;
    AddressSpace space = AddressSpace::Global;
    std::uint64_t count = 0;
};

/// The state of a stopped work-item, before its current line has had any effect.
struct DebugState
{
    enum class Reason {
        Step,
        Breakpoint,
        Fault,
        ItemEnded,
        Store, ///< to the element that was asked for
        Over, ///< nothing can stop any more
    };

    Reason reason = Reason::Over;
    std::string fault{};
    StepInstance instance{};
    Shape item{}, localItem{}, group{};
    std::vector<DebugFrame> frames{}; ///< innermost first
    std::vector<DebugValue> watches{};
    std::vector<DebugMemory> memories{};
    std::vector<DebugValue> elements{}; ///< of the command's window
    bool lacksElements = false; ///< They take another launch, which Action::Look makes.
    std::string note{}; ///< why to doubt the values; with Reason::Over, why nothing can stop
};

} // namespace kiln
