#include "core/language/cuda/function_writer.h"

#include "core/model/cuda.h"

#include <utility>

// NVIDIA's hardware tolerates two things that OpenCL does not: a barrier waits only for the threads that have not
// returned, and a warp's threads run in step. A kernel that may rely on either becomes a loop around one barrier.
//
// In each round, threads resume where they stopped and go as far as their next stop. A stop has a rank, and only the
// threads of the lowest rank go on. A step, which surrounds each use of volatile shared memory, ranks by its place in
// the text. A __syncthreads() ranks above all steps, and the end of the kernel above that.
//
// The jumps leave and enter blocks. Clang keeps the variables of a block that is entered in this way.

namespace kiln::cuda {
namespace {

constexpr std::string_view fullBarrier = "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);";

std::string stopAt(int point, std::string_view rank)
{
    return fmt::format("{{ kiln_resume = {0}; kiln_rank = {1}; goto {2}; kiln_resume_{0}:; }}", point, rank,
                       meetingLabel);
}

} // namespace

void FunctionWriter::rewriteKernel(const Node& body)
{
    KernelFlow flow;
    if (m_program.isChecked()) {
        // Check sees the barriers and the races as they are written, since only a return before a barrier is valid
        // CUDA.
        if (m_function.hasBarrier && divergenceOf(body) == Divergence::ByExit)
            flow.divergence = Divergence::ByExit;
    } else if (!m_program.isNvidia()) {
        flow.divergence = m_function.hasBarrier ? divergenceOf(body) : Divergence::None;
        flow.isInStep = m_function.readsVolatile;
    }
    if (!flow.hasRounds() && !m_function.hasAssert)
        return;
    m_flow = &flow;
    pass(body);
    m_flow = nullptr;
}

void FunctionWriter::inRounds(const Node& body)
{
    // Three slots rotate, so that a fast thread cannot write one that a slow thread has yet to read or clear.
    line(body, "local uint4 kiln_slots; local uint *kiln_ranks = (local uint *)&kiln_slots;");
    line(body, fmt::format("kiln_ranks[0] = UINT_MAX; kiln_ranks[1] = UINT_MAX; {}", fullBarrier));
    // An optimiser that can follow these reshapes the loop, and Intel's then crashes or computes wrong values.
    line(body, "volatile uint kiln_resume = 0, kiln_rank = 0, kiln_lowest = 0;");
    line(body, "for (uint kiln_slot = 0;; kiln_slot = (kiln_slot + 1) % 3) {");
    const std::size_t opening = m_text.size() - 1;
    ++m_depth;
    for (const Node& child : body.children)
        statement(child);
    std::string dispatch =
        fmt::format(" if (kiln_rank != kiln_lowest) goto {}; kiln_dispatch: switch (kiln_resume) {{", meetingLabel);
    for (int point = 1; point <= m_flow->points; ++point)
        dispatch += fmt::format(" case {0}: goto kiln_resume_{0};", point);
    m_text.insert(opening, dispatch + " default: break; }");

    const Node& last = body.children.back();
    line(last, "kiln_rank = UINT_MAX;");
    line(last, fmt::format("{}: if (kiln_rank != UINT_MAX) {};", meetingLabel,
                           m_flow->isInStep ? "atomic_min(kiln_ranks + kiln_slot, kiln_rank)"
                                            : "kiln_ranks[kiln_slot] = INT_MAX"));
    line(last, std::string(fullBarrier));
    line(last, "kiln_ranks[(kiln_slot + 2) % 3] = UINT_MAX;");
    line(last, "const uint kiln_next = kiln_ranks[kiln_slot]; kiln_lowest = kiln_next;");
    line(last, "if (kiln_next == UINT_MAX) break;");
    --m_depth;
    line(last, "}");
}

std::string FunctionWriter::exitText() const
{
    return hasRounds() ? fmt::format("kiln_rank = UINT_MAX; goto {};", meetingLabel) : "return;";
}

void FunctionWriter::barrierStatement(const Node& node)
{
    m_function.hasBarrier = true;
    line(node, hasRounds() ? stopAt(++m_flow->points, "INT_MAX") : std::string(fullBarrier));
}

void FunctionWriter::stepTogether(CXCursor where)
{
    if (m_text.size() == m_endOfStep)
        return;
    const int point = m_flow->lastStep = ++m_flow->points;
    line(where, stopAt(point, std::to_string(point)));
    m_endOfStep = m_text.size();
}

void FunctionWriter::noteVolatileUse()
{
    m_usesVolatile = m_flow && m_flow->isInStep;
}

Code FunctionWriter::readInStep(const Code& value, CXType type, CXCursor use)
{
    if (!m_usesVolatile || m_isConditional)
        return value;
    std::string assignment;
    Code read = temporaryFor(value, type, use, assignment);
    line(use, assignment.substr(0, assignment.rfind(',')) + ";");
    return read;
}

// A jump into a cycle makes the flow graph irreducible, and PoCL's compiler then overflows its stack. So each cycle
// that holds a stop is cut, and passes through the dispatch.
std::string FunctionWriter::cutOfCycle()
{
    return fmt::format(" kiln_resume = {0}; goto kiln_dispatch; kiln_resume_{0}:;", ++m_flow->points);
}

} // namespace kiln::cuda
