#include "core/model/cuda.h"
#include "core/translator/divergence.h"
#include "core/translator/function_writer.h"

#include <utility>

// NVIDIA's hardware does three things that OpenCL does not: a barrier waits only for the threads that have not
// returned, a warp's threads run in step, and some of them can exchange values while the rest of the block does not. A
// kernel that may rely on one of these becomes a loop around one barrier.
//
// In each round, threads resume where they stopped and go as far as their next stop. A stop has a rank, and only the
// threads of the lowest rank go on. A step ranks by its place in the text. Steps surround each use of volatile shared
// memory, and a warp function is one too. A __syncthreads() ranks above all steps, and the end of the kernel above
// that. The ranks of exchanges are even, and all others are odd.
//
// The jumps leave and enter blocks. Clang keeps the variables of a block that is entered in this way.

namespace kiln::cuda {
namespace {

constexpr std::string_view fullBarrier = "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)";
constexpr std::string_view exchangeFunctions =
#include "rounds.cl.inc"
    ;
constexpr int mostPoints = 30000; ///< A rank must fit a ushort.

std::string withFlag(ProgramWriter& program, std::string_view function, std::string_view flag)
{
    program.need(fmt::format("enum {{ {} }};\n", flag));
    return fmt::format("{}(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE | {})", function, flag);
}

std::string stopAt(int point, std::string_view rank)
{
    return fmt::format("{{ kiln_resume = {0}; kiln_rank = {1}; goto {2}; kiln_resume_{0}:; }}", point, rank,
                       meetingLabel);
}

} // namespace

void FunctionWriter::rewriteKernel()
{
    const Abilities& device = m_program.abilities();
    const Traits traits = m_function.traits;
    const bool mayDiverge = (traits.hasBarrier && !device.hasNativeWarps) || traits.hasWarps();
    const KernelDivergence divergence = mayDiverge ? divergenceOf(m_function.function) : KernelDivergence();
    // Check sees the barriers and the races as they are written, since only a return before a barrier is valid CUDA.
    KernelFlow flow{.isInStep = traits.readsVolatile && !device.isChecked && !device.isNvidia};
    flow.hasRounds = flow.isInStep
                  || (traits.hasBarrier
                      && divergence.ofBarriers >= (device.isChecked ? Divergence::ByExit : Divergence::ByBranch));
    // Sub-groups lie along x, so they are warps only in a block of one row, or of rows of whole warps.
    m_function.usesSubGroups =
        device.hasSubGroups && traits.hasShuffle && !traits.hasWarpBarrier && !traits.usesRows && !flow.hasRounds;
    flow.hasRounds |= traits.hasWarps() && !m_function.usesSubGroups && divergence.maySkipWarpFunction;
    if (!flow.hasRounds && !traits.hasAssert && !m_function.usesSubGroups)
        return;
    std::erase_if(m_function.captures, isInToolkit);
    m_flow = flow.hasRounds || traits.hasAssert ? &flow : nullptr;
    learn();
    m_flow = nullptr;
}

void FunctionWriter::inRounds()
{
    const Stmt* body = m_function.function->getBody();
    const bool hasWarps = m_function.traits.hasWarps();
    // Three slots rotate, so that a fast thread cannot write one that a slow thread has yet to read or clear.
    line(body, fmt::format("local uint4 {0}; local uint *kiln_ranks = (local uint *)&{0};", rankSlots));
    if (hasWarps) {
        m_program.need(exchangeFunctions);
        line(body, "local uint kiln_offers[2048]; local ushort kiln_places[2048];");
        line(body,
             "uint kiln_offer = 0, kiln_source = 0, kiln_mask = 0, kiln_side = 0, kiln_taken = 0, kiln_is_mixed = 0;");
    }
    line(body, fmt::format("kiln_ranks[0] = UINT_MAX; kiln_ranks[1] = UINT_MAX; {};", fullBarrier));
    // An optimiser that can follow these reshapes the loop, and Intel's then crashes or computes wrong values.
    line(body, "volatile uint kiln_resume = 0, kiln_rank = 0, kiln_lowest = 0;");
    line(body, "for (uint kiln_slot = 0;; kiln_slot = (kiln_slot + 1) % 3) {");
    const std::size_t opening = m_text.size() - 1;
    ++m_depth;
    writeBody();
    if (m_flow->points > mostPoints)
        refuseAt(m_function.function, "The kernel waits for other threads in more than {} places.", mostPoints);
    std::string dispatch = fmt::format(" if (kiln_rank != kiln_lowest) goto {};", meetingLabel);
    if (hasWarps)
        dispatch += " if (kiln_rank != 0 && kiln_rank % 2 == 0) { uint2 kiln_both = _kiln_take(kiln_offers + "
                    "kiln_side, kiln_places + kiln_side, "
                    "kiln_rank, kiln_source, kiln_mask); kiln_taken = kiln_both.x; kiln_is_mixed |= kiln_both.y; }";
    dispatch += " kiln_dispatch: switch (kiln_resume) {";
    for (int point = 1; point <= m_flow->points; ++point)
        dispatch += fmt::format(" case {0}: goto kiln_resume_{0};", point);
    m_text.insert(opening, dispatch + " default: break; }");

    const SourceLocation last = body->getEndLoc();
    line(last, "kiln_rank = UINT_MAX;");
    line(last, fmt::format("{}: if (kiln_rank != UINT_MAX) {};", meetingLabel,
                           m_flow->lastStep > 0 ? "atomic_min(kiln_ranks + kiln_slot, kiln_rank)"
                                                : "kiln_ranks[kiln_slot] = INT_MAX"));
    if (hasWarps)
        line(last, "kiln_side ^= 1024; kiln_offers[kiln_side + _kiln_own_number()] = kiln_offer; "
                   "kiln_places[kiln_side + _kiln_own_number()] = kiln_rank % 2 == 0 ? kiln_rank : 0;");
    line(last,
         (showsWarpsToCheck() ? withFlag(m_program, "barrier", warpBarrierFlag) : std::string(fullBarrier)) + ";");
    line(last, "kiln_ranks[(kiln_slot + 2) % 3] = UINT_MAX;");
    line(last, "const uint kiln_least = kiln_ranks[kiln_slot]; kiln_lowest = kiln_least;");
    line(last, "if (kiln_least == UINT_MAX) break;");
    --m_depth;
    line(last, "}");
    if (hasWarps)
        line(last, fmt::format("if (kiln_is_mixed) {};",
                               report(m_function.function, "that the threads of a mask meet at one call")));
}

bool FunctionWriter::showsWarpsToCheck() const
{
    return m_program.abilities().isChecked && m_root->m_function.traits.hasWarps();
}

std::string FunctionWriter::exitText() const
{
    return hasRounds() ? fmt::format("kiln_rank = UINT_MAX; goto {};", meetingLabel) : "return;";
}

Code FunctionWriter::barrier(Where where)
{
    note({.hasBarrier = true});
    if (!hasRounds())
        return {std::string(fullBarrier)};
    line(where, stopAt(++m_flow->points, "INT_MAX"));
    if (showsWarpsToCheck())
        line(where, withFlag(m_program, "mem_fence", blockBarrierFlag) + ";");
    return {"((void)0)"};
}

void FunctionWriter::stepTogether(Where where, bool isExchange)
{
    if (m_flow->isAtStep && !isExchange)
        return;
    const int point = m_flow->lastStep = ++m_flow->points;
    line(where, stopAt(point, std::to_string(2 * point + (isExchange ? 0 : 1))));
    m_flow->isAtStep = true;
}

Code FunctionWriter::warpFunction(const CallExpr* call, std::string_view form)
{
    const Traits traits{.hasShuffle = form == "@shuffle", .hasWarpBarrier = form == "@ballot" || form == "@syncwarp"};
    note(traits);
    if (form == "@syncwarp" && !hasRounds())
        return {withFlag(m_program, "barrier", warpBarrierFlag)};
    if (form == "@syncwarp") {
        stepTogether(call);
        return {"((void)0)"};
    }
    const std::vector<Code> values = builtinArguments(call);
    if (m_function.usesSubGroups)
        return {form == "@lane" ? "((uint)get_local_id(0) % 32)"
                                : fmt::format("intel_sub_group_shuffle({}, {})", values.at(1).asArgument(),
                                              values.at(2).asArgument())};
    if (!hasRounds() || form == "@lane")
        return helper(call, call->getDirectCallee(), values, &traits);
    line(call, fmt::format("kiln_mask = {}; kiln_offer = {}; kiln_source = {};", values.at(0).asArgument(),
                           values.at(1).asArgument(), form == "@ballot" ? "32" : values.at(2).asArgument()));
    stepTogether(call, true);
    return {"kiln_taken"};
}

void FunctionWriter::noteVolatileUse()
{
    m_usesVolatile = m_flow && m_flow->isInStep;
}

Code FunctionWriter::readInStep(const Code& value, QualType type, Where use)
{
    if (!m_usesVolatile)
        return value;
    Code read = temporary(type, value.slots, use);
    line(use, fmt::format("{} = {};", read.text, value.asArgument()));
    return read;
}

void FunctionWriter::conditionally(const std::function<void()>& write)
{
    const int before = m_flow ? m_flow->lastStep : 0;
    write();
    if (m_flow && m_flow->lastStep > before)
        ++m_flow->skips;
}

// A jump into a cycle makes the flow graph irreducible, and PoCL's compiler then overflows its stack. So each cycle
// that holds a stop is cut, and passes through the dispatch.
std::string FunctionWriter::cutOfCycle()
{
    return fmt::format(" kiln_resume = {0}; goto kiln_dispatch; kiln_resume_{0}:;", ++m_flow->points);
}

} // namespace kiln::cuda
