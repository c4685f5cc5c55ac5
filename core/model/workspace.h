#pragma once

#include "core/model/memory.h"
#include "core/model/step_path.h"

#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

// A workspace as the user wrote it: nothing is evaluated, and lists keep their order, so saving changes only what was
// edited. docs/workspace.md gives the meaning of each field.

namespace kiln {

constexpr int workspaceFormat = 1;

/// A number or an expression.
using Formula = std::string;

struct Field;

/// An argument or an element. Its type decides what it means: a word is a formula for a scalar and a buffer's name for
/// a pointer.
struct Value
{
    using List = std::vector<Value>;
    using Fields = std::vector<Field>;
    std::variant<std::monostate, std::string, List, Fields> content; ///< monostate is null

    bool isNull() const { return content.index() == 0; }
    const std::string* word() const { return std::get_if<std::string>(&content); }
    const List* list() const { return std::get_if<List>(&content); }
    const Fields* fields() const { return std::get_if<Fields>(&content); }
    const Value* field(std::string_view name) const;
    bool operator==(const Value&) const;
};

struct Field
{
    std::string name;
    Value value;
    bool operator==(const Field&) const = default;
};

struct Param
{
    std::string name;
    std::string value;
    bool isText = false;
    bool guessed = false;
    std::string note;
    bool operator==(const Param&) const = default;
};

/// A define or a typedef.
struct Definition
{
    std::string name;
    std::string value;
    bool operator==(const Definition&) const = default;
};

struct ProgramSpec
{
    std::string name;
    std::vector<std::string> sources;
    std::vector<Definition> defines;
    std::vector<Definition> typedefs;
    std::vector<std::string> include;
    std::string options;
    bool isTemplate = false;
    std::vector<std::string> link;
    std::string spirv, binary; ///< a path; either stands in place of `sources`
    std::string note;

    bool isCompiled() const { return !spirv.empty() || !binary.empty(); }
    bool operator==(const ProgramSpec&) const = default;
};

/// A buffer's initial contents, or what a check expects.
struct Init
{
    struct Fill
    {
        Value value;
        bool operator==(const Fill&) const = default;
    };
    struct Range
    {
        Formula start, step;
        bool operator==(const Range&) const = default;
    };
    struct Random
    {
        Formula low, high, seed;
        bool operator==(const Random&) const = default;
    };
    struct Values
    {
        Value::List values;
        bool cycle = false;
        bool operator==(const Values&) const = default;
    };
    struct Expr
    {
        Value formula; ///< one for every lane, or a list with one for each
        bool operator==(const Expr&) const = default;
    };
    struct File
    {
        std::string path;
        Formula scale; ///< multiplies the file's numbers; may be empty
        std::string array{}; ///< of an archive; may be empty
        bool operator==(const File&) const = default;
    };
    struct Buffer ///< only in a check
    {
        std::string name;
        bool operator==(const Buffer&) const = default;
    };
    struct Python
    {
        std::string path, function;
        bool operator==(const Python&) const = default;
    };
    struct Variant ///< only in a check
    {
        std::string name;
        bool operator==(const Variant&) const = default;
    };

    /// monostate is zeros.
    std::variant<std::monostate, Fill, Range, Random, Values, Expr, File, Python, Buffer, Variant> form;
    std::string note;
    bool operator==(const Init&) const = default;
};

struct BufferSpec
{
    std::string name;
    std::string type; ///< empty when the file supplies it
    std::vector<Formula> shape; ///< likewise
    Init init;
    bool guessed = false;
    std::string note;
    MemoryKind memory = MemoryKind::Buffer;
    std::string parent; ///< of a sub-buffer
    Formula offset; ///< in the parent's elements
    std::optional<ImageFormat> image; ///< in place of `type`
    bool isArray = false; ///< of images, along the slowest axis
    bool operator==(const BufferSpec&) const = default;
};

struct LaunchSpec
{
    std::string kernel;
    std::string program;
    std::vector<Formula> global, local, offset;
    Value args{Value::Fields{}}; ///< fields by name, or a list by position
    Formula bytes, flops;
    std::vector<std::string> guessed; ///< the places that Kiln filled in: "global", "args.n"
    bool operator==(const LaunchSpec&) const = default;
};

struct Step;

struct RepeatSpec
{
    Formula count;
    std::string counter;
    std::vector<Step> steps;
    bool operator==(const RepeatSpec&) const;
};

struct SwapSpec
{
    std::string first, second;
    bool operator==(const SwapSpec&) const = default;
};

struct CopySpec
{
    std::string from, to;
    bool operator==(const CopySpec&) const = default;
};

struct ResetSpec
{
    std::string buffer;
    bool operator==(const ResetSpec&) const = default;
};

struct ReadSpec
{
    std::string buffer;
    bool operator==(const ReadSpec&) const = default;
};

struct BarrierSpec
{
    bool operator==(const BarrierSpec&) const = default;
};

struct MarkerSpec
{
    bool operator==(const MarkerSpec&) const = default;
};

struct SignalSpec
{
    std::string event;
    bool operator==(const SignalSpec&) const = default;
};

/// step_kinds.cpp describes each kind of action.
struct Step
{
    std::variant<LaunchSpec, RepeatSpec, SwapSpec, CopySpec, ResetSpec, ReadSpec, BarrierSpec, MarkerSpec, SignalSpec>
        action;
    std::string id;
    std::string note;
    std::string queue; ///< if empty, that of the loop around it, else the default one
    std::vector<std::string> after; ///< ids and user events
    bool isDisabled = false; ///< it does not run, and nothing waits for it
    bool operator==(const Step&) const = default;
};

/// The queue of steps that name none. A workspace need not declare it.
constexpr std::string_view defaultQueue = "default";

struct QueueSpec
{
    std::string name;
    bool isOutOfOrder = false;
    std::string note;
    bool operator==(const QueueSpec&) const = default;
};

struct CheckSpec
{
    std::string buffer;
    Init expect;
    Formula atol, rtol, ulp;
    std::string note;
    bool operator==(const CheckSpec&) const = default;
};

struct TuneSpec
{
    Value::Fields space;
    std::vector<Formula> where;
    std::string note;
    Formula atol{}, rtol{}, ulp{}; ///< against the untuned variant's output, where there are no checks
    bool operator==(const TuneSpec&) const = default;
};

struct VariantSpec
{
    std::string name;
    std::vector<Param> params{};
    std::optional<std::vector<Step>> steps{}; ///< absent if it takes the workspace's
    std::string note{};
    bool operator==(const VariantSpec&) const = default;
};

/// The values that one of the sizes gives to params.
using SizeSpec = std::vector<Definition>;

/// Where there are variants, `params` and `steps` are the chosen one's, so most code need not know of them. See
/// variants.h.
struct Workspace
{
    std::string note;
    std::vector<Param> params;
    std::vector<ProgramSpec> programs;
    std::vector<BufferSpec> buffers;
    std::vector<Step> steps;
    std::vector<CheckSpec> checks;
    std::optional<TuneSpec> tune;
    std::vector<QueueSpec> queues;
    std::vector<VariantSpec> variants{};
    std::string chosen{}; ///< the name of a variant, if there are any
    VariantSpec displaced{}; ///< the workspace's own params and steps, as far as the chosen variant's take their place
    std::vector<SizeSpec> sizes{};
    bool operator==(const Workspace&) const = default;
};

/// Lists the default queue first, whether or not it is declared.
std::vector<QueueSpec> queuesOf(const Workspace& workspace);

/// Gives null unless the step is a loop.
const std::vector<Step>* stepsInside(const Step& step);
/// Gives null if there is no such step.
const Step* findStep(const Workspace& workspace, const StepPath& path);
/// Throws an Error if there is no such step.
Step& stepIn(Workspace& workspace, const StepPath& path);

/// Gives the loops around a step, outermost first, as far as the workspace has them.
std::vector<const RepeatSpec*> loopsAround(const Workspace& workspace, const StepPath& path);
/// Gives a name for each loop around a step. It is empty for a loop that has no counter or is not there.
std::vector<std::string> countersAround(const Workspace& workspace, const StepPath& path);

struct ListedStep
{
    const Step* step = nullptr;
    StepPath path;
    bool isDisabled = false; ///< itself, or a loop around it
};

/// Lists every step in the order of the file, in which a loop comes before its steps.
std::vector<ListedStep> listSteps(const Workspace& workspace);
/// Calls `change` with every step, in the same order.
void forEachStep(std::vector<Step>& steps, const std::function<void(Step&)>& change);

/// A launch, wherever it stands among the loops.
struct LaunchEntry
{
    const LaunchSpec* launch = nullptr;
    StepPath path;
    std::vector<std::string> counters; ///< of the loops around it, outermost first
    bool isDisabled = false; ///< itself, or a loop around it
};

/// Every launch, in the order of the file. A launch's position in this list is its number everywhere in Kiln.
std::vector<LaunchEntry> launchesOf(const Workspace& workspace);
LaunchSpec& launchAt(Workspace& workspace, std::size_t number);

/// The workspace that ends when the step at `last` has run for the first time, or a loop there for all its turns. It
/// has no checks, which are about the end. Steps keep their paths and launches their numbers.
Workspace upTo(Workspace workspace, const StepPath& last);

/// Gives each buffer's initial contents, and what each check expects.
std::vector<Init*> initsOf(Workspace& workspace);
/// Gives the paths of the Python files that a run would call, each once.
std::vector<std::string> pythonFilesOf(const Workspace& workspace);

/// Calls `change` on every path in the workspace, as moving it to another folder must.
void forEachPath(Workspace& workspace, const std::function<void(std::string&)>& change);

} // namespace kiln
