#pragma once

#include "core/model/findings.h"

#include <functional>
#include <span>

// The interface between Kiln's Oclgrind plugin (app/plugin) and the worker that loads it. It uses no Oclgrind or LLVM
// type, so that the worker links neither. Files have their staged names, and ids have all three dimensions.

namespace kiln::plugin_api {

/// A variable's type, from the debug information.
struct ValueType
{
    enum class Form { Opaque, Number, Vector, Array, Record, Pointer };

    Form form = Form::Opaque;
    std::string name;
    std::uint64_t size = 0;
    Scalar scalar = Scalar::Int; ///< of a number
    std::uint64_t length = 0; ///< of a vector or an array
    AddressSpace space = AddressSpace::Private; ///< that a pointer points into
    std::vector<ValueType> parts{}; ///< a record's fields, or the one type of the items or the target
    std::string field{}; ///< its name, if it is a record's field
    std::uint64_t offset = 0;
};

struct Variable
{
    std::string name;
    ValueType type;
    AddressSpace space = AddressSpace::Private;
    std::uint64_t address = 0;
};

struct Frame
{
    std::string function;
    Site site;
    std::vector<Variable> variables;
};

/// The memory that a pointer parameter points to, or an array that the program declares.
struct Region
{
    std::string name;
    AddressSpace space = AddressSpace::Global;
    std::uint64_t address = 0, bytes = 0;
    std::uint64_t elementBytes = 1;
    Shape rows{}; ///< the lengths of its inner axes
};

/// The work-item that the debugger stopped in. It has just run the first instruction of its line.
struct StoppedItem
{
    enum class State { Ready, AtBarrier, Finished };

    State state = State::Ready;
    Site site;
    Shape localItem, group;
    std::size_t depth = 0; ///< of calls
    const void* instruction = nullptr;
    bool isNewLine = false; ///< it came from another line, and not back from a call
    bool isPrologue = false; ///< the parameters may have no values yet
};

struct Span
{
    std::uint64_t address = 0, bytes = 0;
};

class PluginApi
{
public:
    virtual ~PluginApi() = default;

    /// The members below refer to the current launch, and to the calling thread's work-item or work-group.
    std::function<void(std::uint64_t items)> onGroupEnded;
    std::function<void(const Shape& item)> onItemEnded;

    /// The sub-buffers' bounds, which Oclgrind lacks. An access to an allocation that has any must lie inside one.
    std::vector<Span> fences;

    /// Set in the debugger when printf has just read a character of its format, which it may now write to std::cout.
    bool isPrinting = false;

    virtual std::vector<Region> regions() const = 0;
    /// Returns a work-item that is not at the barrier where the others are.
    virtual Shape divergentItem() const = 0;

    virtual StoppedItem stoppedItem() const = 0;
    virtual std::vector<Frame> frames() const = 0;
    /// Returns the launch's regions, except the private ones, each as an array.
    virtual std::vector<Variable> memories() const = 0;
    /// Reads memory as it was before the line's first instruction. Returns false outside an allocation.
    virtual bool read(AddressSpace space, std::uint64_t address, std::span<std::byte> bytes) const = 0;
    /// Returns the lines that have code, in the whole program.
    virtual std::vector<Site> linesWithCode() const = 0;
    /// Makes the debugger stop once the next barrier has released its work-items.
    virtual void wakeAfterBarrier() = 0;
    virtual bool isAboutToWake() const = 0;
};

/// The plugin's exported function. It returns the latest context's PluginApi, or null before there is a context.
constexpr const char* entryName = "kilnPluginApi";
using Entry = PluginApi* (*)();

} // namespace kiln::plugin_api
