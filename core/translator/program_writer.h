#pragma once

#include "core/model/device.h"
#include "core/translator/kernel_list.h"
#include "core/translator/type_writer.h"

#include <deque>
#include <list>

namespace kiln::cuda {

/// What a translation may count on.
struct Abilities
{
    Abilities(const Dialect& dialect, bool isForCheck);

    bool isChecked;
    bool hasDoubles;
    bool isNvidia; ///< warps run in step, barriers do not wait for threads that have returned, and it takes PTX
    bool hasNativeWarps; ///< Check must see how warps synchronise, so it never has them
    bool hasSubGroups; ///< that can be 32 wide
    bool hasCycleCounter;
    bool lacksBufferImageWidth;
    bool scalesLayers;
    bool packsLocalArguments; ///< it aligns a local argument no further than its type asks
};

/// What a function does, together with those that it calls.
struct Traits
{
    bool hasBarrier = false;
    bool readsVolatile = false; ///< in shared memory
    bool hasAssert = false;
    // Warp functions count only where they are not native.
    bool hasShuffle = false;
    bool hasWarpBarrier = false; ///< or a vote
    bool usesRows = false; ///< it asks for the y or z of a thread or of the block's size

    bool hasWarps() const { return hasShuffle || hasWarpBarrier; }
    void add(const Traits& others);
    bool operator==(const Traits&) const = default;
};

/// Identifies the cells of a declaration, or of one use of an expression.
using CellKey = std::pair<const void*, int>;

/// One version of a function, for one choice of the spaces that its parameters reach.
struct Specialisation
{
    const FunctionDecl* function = nullptr;
    /// If one is unknown, this is only a draft that tells what the function does with them.
    Spaces given{};
    bool usesSubGroups = false;
    /// The user's call of a library function that reaches memory. Findings and counts belong to that line.
    SourceLocation site{};

    std::string name{};
    Spaces learnt{}; ///< `given`, with what the function adds
    Spaces result{}; ///< the spaces that it reaches
    /// What OpenCL allows only in a kernel, and is passed down as extra arguments: variables and textures.
    std::vector<const VarDecl*> captures{};
    bool returnsCopy = false; ///< in place of a const reference, whose space varies
    Traits traits{};
    std::map<CellKey, std::deque<Cell>> cells{};
    std::vector<const Specialisation*> callees{};
    std::string text{};
    bool isDone = false;

    bool isKernel() const { return cuda::isKernel(function); }
};

/// What a kernel's texture or surface parameter becomes.
struct ImageUse
{
    std::string access = "any", type{};
    bool hasSampler = false;
};

class ProgramWriter
{
public:
    ProgramWriter(const CudaUnit& unit, const std::vector<ListedKernel>& kernels, const Abilities& abilities,
                  bool mayAlias);

    TranslatedKernel addKernel(const ListedKernel& kernel);
    /// Translates the function if that has not been done. An error that is not in the user's code points at `call`.
    const Specialisation& specialise(Specialisation wanted, Where call);
    /// The name of a variable that becomes a program-scope constant.
    std::string constantFor(const VarDecl* variable);
    /// The space that stands for a function, or for a kernel's texture.
    Space spaceFor(const ValueDecl* target);
    /// Null for a space of memory.
    const ValueDecl* targetOf(Space space) const;
    ImageUse& imageFor(const VarDecl* parameter) { return m_images[parameter]; }
    void noteZeroed(const std::string& name) { m_zeroed.insert(name); }
    /// Adds text to the program's head, unless that has it.
    void need(std::string_view text);

    const CudaUnit& unit() const { return m_unit; }
    const Abilities& abilities() const { return m_abilities; }
    TypeWriter& types() { return m_types; }
    const Names& names() const { return m_names; }
    const std::set<std::string>& zeroed() const { return m_zeroed; }
    std::string finish();

private:
    void emit(const Specialisation& function);

    const CudaUnit& m_unit;
    Abilities m_abilities;
    Names m_names;
    TypeWriter m_types;
    std::map<std::string, std::string> m_kernelNames;
    std::map<const VarDecl*, std::string> m_constantNames;
    std::map<const FunctionDecl*, std::list<Specialisation>> m_functions;
    std::size_t m_functionCount = 0, m_depth = 0;
    std::vector<const ValueDecl*> m_targets;
    std::map<const VarDecl*, ImageUse> m_images;
    std::set<const Specialisation*> m_emitted;
    std::string m_head, m_constants, m_text;
    std::set<std::string> m_zeroed;
};

} // namespace kiln::cuda
