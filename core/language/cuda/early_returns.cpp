#include "core/language/cuda/function_writer.h"
#include "core/language/cuda/uniformity.h"
#include "core/model/text.h"

// In CUDA a barrier waits only for the threads that have not returned, and in OpenCL all must reach it. So the rest of
// such a kernel becomes a loop round one barrier. In each round a thread resumes where it stopped and goes as far as
// its next __syncthreads(); one that has returned just attends. The loop ends when no thread has waited.
//
// The jumps leave and enter blocks. Clang keeps the variables of a block that is entered in this way.

namespace kiln::cuda {
namespace {

constexpr std::string_view fullBarrier = "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);";

bool hasLabel(const Node& node)
{
    return node.kind() == CXCursor_LabelStmt || std::ranges::any_of(node.children, hasLabel);
}

} // namespace

void FunctionWriter::allowEarlyReturns(const Node& body)
{
    m_divergentReturns = divergentReturns(body);
    if (m_divergentReturns.empty())
        return;
    pass(body);
    if (!m_synchronisation.hasBarrierAfterExit && !hasLabel(body))
        return;
    m_firstInRounds = hasLabel(body) ? 0 : m_statementsBeforeExit;
    pass(body);
}

void FunctionWriter::inRounds(std::span<const Node> statements)
{
    const Node& first = statements.front();
    // Two flags take turns, so that a fast thread cannot write one that a slow thread has yet to read.
    line(first, fmt::format("local uint kiln_odd, kiln_even; kiln_odd = 0; kiln_even = 0; {}", fullBarrier));
    // An optimiser that can follow the resume point reshapes the loop, and Intel's then crashes or computes wrong
    // values.
    line(first, "volatile uint kiln_resume = 0;");
    line(first, "for (uint kiln_round = 1;; kiln_round++) {");
    const std::size_t opening = m_text.size() - 1;
    m_resumePoints = 0;
    ++m_depth;
    for (const Node& child : statements)
        statement(child);
    std::string dispatch = " kiln_dispatch: switch (kiln_resume) { case 0: break;";
    for (int point = 1; point <= *m_resumePoints; ++point)
        dispatch += fmt::format(" case {0}: goto kiln_resume_{0};", point);
    m_text.insert(opening, dispatch + " default: goto kiln_meet; }");
    m_resumePoints.reset();

    const Node& last = statements.back();
    line(last, "kiln_resume = UINT_MAX;");
    line(last, "kiln_meet:; local uint *kiln_waited = kiln_round & 1 ? &kiln_odd : &kiln_even;");
    line(last, "if (kiln_resume != UINT_MAX) *kiln_waited = kiln_round;");
    line(last, std::string(fullBarrier));
    line(last, "if (*kiln_waited != kiln_round) break;");
    --m_depth;
    line(last, "}");
}

std::string FunctionWriter::returnText() const
{
    return m_resumePoints ? "kiln_resume = UINT_MAX; goto kiln_meet;" : "return;";
}

// A jump into a cycle makes the flow graph irreducible, and PoCL's compiler then overflows its stack. So each cycle
// that holds a barrier is cut, and passes through the dispatch.
void FunctionWriter::cutCycle(const Node& node)
{
    if (m_resumePoints)
        line(node, fmt::format("kiln_resume = {0}; goto kiln_dispatch; kiln_resume_{0}:;", ++*m_resumePoints));
}

void FunctionWriter::barrierStatement(const Node& node)
{
    m_function.synchronisation.hasBarrier = true;
    m_synchronisation.append({.hasBarrier = true});
    line(node, m_resumePoints ? fmt::format("kiln_resume = {0}; goto kiln_meet; kiln_resume_{0}:;", ++*m_resumePoints)
                              : std::string(fullBarrier));
}

void FunctionWriter::noteCall(const Node& call, const Synchronisation& callee)
{
    if (callee.hasBarrier && m_resumePoints)
        refuseAt(
            call.cursor,
            "{} waits at a barrier, and some threads of the block may have returned by then. Only an NVIDIA device "
            "allows that. Guard the work with an if in place of the return, or call __syncthreads() in the kernel "
            "itself.",
            replaced(nameOf(call.cursor), "kiln_", "__"));
    m_function.synchronisation.hasBarrier = m_function.synchronisation.hasBarrier || callee.hasBarrier;
    m_synchronisation.append(callee);
}

} // namespace kiln::cuda
