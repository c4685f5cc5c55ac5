#include "core/instrumenter/instrumenter.h"

#include "core/instrumenter/function_writer.h"
#include "core/model/cuda.h"
#include "core/model/error.h"
#include "core/model/replay.h"
#include "core/model/text.h"

#include <clang/AST/Attr.h>

#include <bit>

namespace kiln {
namespace instrument {
namespace {

constexpr std::string_view commonHooks =
#include "hooks.cl.inc"
    ;
constexpr std::string_view raceHooks =
#include "races.cl.inc"
    ;
constexpr std::string_view valueHooks =
#include "values.cl.inc"
    ;
constexpr std::string_view nanHooks =
#include "nan_origin.cl.inc"
    ;
constexpr std::string_view counterHooks =
#include "counters.cl.inc"
    ;
constexpr std::string_view profileHooks =
#include "profile.cl.inc"
    ;
constexpr std::string_view clockHooks =
#include "clocks.cl.inc"
    ;
constexpr std::string_view expressionHooks =
#include "expressions.cl.inc"
    ;
constexpr std::string_view traceHooks =
#include "trace.cl.inc"
    ;

class ProgramWriter
{
public:
    ProgramWriter(FlatSource& source, const Marks& marks, const InstrumenterOptions& options)
        : m_program(source, marks, options)
    {
        for (const ::clang::Decl* declaration : source.context().getTranslationUnitDecl()->decls()) {
            const auto* function = llvm::dyn_cast<::clang::FunctionDecl>(declaration);
            if (function && !function->isImplicit() && source.isUsers(function->getLocation()))
                m_functions.push_back(function);
        }
    }

    InstrumentedProgram write()
    {
        for (;;) {
            const Facts before = m_program.facts;
            const std::size_t tags = m_program.types.tagCount();
            InstrumentedProgram result = draft();
            if (m_program.facts == before && m_program.types.tagCount() == tags)
                return finished(std::move(result));
        }
    }

private:
    const KernelToInstrument* wanted(const ::clang::FunctionDecl* function) const
    {
        return function->hasAttr<::clang::OpenCLKernelAttr>()
                 ? findNamed(m_program.options.kernels, withoutRenaming(function->getName()))
                 : nullptr;
    }

    /// A helper stays as a prototype, which sizeof and __typeof__ may need. Its copy follows it.
    Replacement replacementOf(const ::clang::FunctionDecl* function, InstrumentedProgram& result)
    {
        const FlatSource& source = m_program.source;
        const ::clang::FunctionDecl* definition = function->getDefinition();
        const bool isCalled = m_program.facts.helpers.contains(definition);
        const bool isKernel = function->hasAttr<::clang::OpenCLKernelAttr>();
        TokenSpan span{source.declarationStart(function), source.span(function->getSourceRange()).last};
        if (function != definition) {
            while (source.tokens()[span.last].text != ";")
                ++span.last;
            const std::string copy =
                isCalled ? FunctionWriter(m_program, definition, false).helperHeader(function) + ";\n" : "";
            return isKernel ? Replacement{span, copy} : Replacement{{span.last, span.last}, ";" + copy};
        }
        const TokenSpan body = source.span(function->getBody()->getSourceRange());
        std::string text = isCalled ? FunctionWriter(m_program, function, false).helper() : "";
        if (const KernelToInstrument* kernel = wanted(function)) {
            m_kernels[kernel->name] = function;
            text += FunctionWriter(m_program, function, true)
                        .kernel(result.kernels.emplace_back(InstrumentedKernel{kernel->name}));
            for (std::uint32_t i = 0; i < kernel->aliases.size() && i < function->getNumParams(); ++i) {
                if (kernel->aliases[i] < i)
                    m_program.mergeRegions({m_program.regionOf(function->getParamDecl(i), true),
                                            m_program.regionOf(function->getParamDecl(kernel->aliases[i]), true)});
            }
        }
        return isKernel ? Replacement{span, text} : Replacement{body, ";" + text};
    }

    InstrumentedProgram draft()
    {
        m_program.draft = {};
        m_program.draft.trace = m_program.marks.layout();
        InstrumentedProgram result;
        std::vector<Replacement> replacements;
        for (const ::clang::FunctionDecl* function : m_functions) {
            Replacement next = replacementOf(function, result);
            if (!replacements.empty() && replacements.back().span.first == next.span.first)
                replacements.back().text += next.text.substr(1); // two prototypes share the semicolon
            else
                replacements.push_back(std::move(next));
        }
        m_program.draft.intervals.findRacingReads(m_program.facts);
        const auto isShared = [](const RegionFacts& region) { return !region.variable; };
        if (std::ranges::any_of(m_program.facts.regions, isShared)) {
            result.sharedRegion = m_program.regionOf(nullptr, true);
            m_program.mergeRegions(m_program.searchedRegions(AddressSpace::Global));
        }
        if (!m_program.source.tokens().empty())
            result.text = m_program.source.text({0, m_program.source.tokens().size() - 1}, std::move(replacements));
        return result;
    }

    InstrumentedProgram finished(InstrumentedProgram result) const
    {
        const Facts& facts = m_program.facts;
        for (const KernelToInstrument& kernel : m_program.options.kernels) {
            if (!findNamed(result.kernels, kernel.name))
                refuse("Clang does not find the kernel {}, which the driver does. Check the #if lines around it.",
                       inQuotes(kernel.name));
        }
        for (std::uint32_t number = 0; number < facts.regions.size(); ++number)
            result.regions.push_back(m_program.describeRegion(number));
        result.sites = m_program.draft.sites;
        result.trace = withErrors(m_program.draft.trace, m_program);
        result.siteBits = std::bit_width(result.sites.size());
        result.tickBits = facts.hasSubGroupBarriers || facts.hasWarpBarriers || facts.synchronises() ? 8 : 0;
        result.hasClock = facts.hasClock || facts.synchronises();
        result.votes = facts.hasVotes;
        result.synchronises = facts.synchronises();
        const std::string blocks =
            m_program.counts() ? m_program.draft.counters.finish(result, m_kernels, m_program.isProfile()) : "";

        const Region shared = result.sharedRegion ? result.regions[*result.sharedRegion] : Region();
        const std::initializer_list<std::pair<std::string_view, std::size_t>> macros{
            {"REGIONS", facts.regions.size()},
            {"KNOWN", facts.searchedSpaces.empty() ? 0 : facts.regions.size() + 1},
            {"COUNTERS", result.counters.size()},
            {"TAKES_SAMPLES", m_program.isProfile()},
            {"STATICS", m_program.staticSlot({})},
            {"LOCALS", m_program.draft.mostLocalRegions},
            {"SHARED_SHIFT", shared.shift},
            {"SHARED_STRIDE", shared.stride},
            {"SITE_BITS", result.siteBits},
            {"TICK_BITS", result.tickBits},
            {"SYNCHRONISES", result.synchronises},
            {"COPIES", facts.hasCopies},
            {"SUB_GROUP_BARRIERS", facts.hasSubGroupBarriers},
            {"WARP_BARRIERS", facts.hasWarpBarriers},
            {"TRACES", m_program.traces()},
            {"MOST_STEPS", TraceRequest::mostSteps},
            {"MOST_FAULTS", TraceRequest::mostFaults},
            {"MOST_TURNS", TraceRequest::mostTurns},
            {"MOST_BARRIER_TURNS", TraceRequest::mostBarrierTurns},
            {"PEEKED_STEPS", TraceRequest::Peek::steps},
            {"SEEKS_INFINITY", m_program.options.instrumentation == Instrumentation::InfinityOrigin}};
        std::string header;
        for (const auto& [name, number] : macros)
            header += fmt::format("#define KILN_{} {}\n", name, number);
        header += commonHooks;
        if (m_program.isFull())
            header.append(raceHooks).append(valueHooks);
        if (m_program.seeksOrigin())
            header += nanHooks;
        if (m_program.counts())
            header.append(counterHooks).append(blocks);
        if (m_program.mapsTouches())
            header += profileHooks;
        if (m_program.readsClocks())
            header += clockHooks;
        if (m_program.traces() || m_program.probes())
            header += expressionHooks;
        if (m_program.traces())
            header += traceHooks;
        result.text = fmt::format("{}{}\n{}\n", header, fmt::join(m_program.draft.instances, "\n"), result.text);
        return result;
    }

    ProgramContext m_program;
    std::vector<const ::clang::FunctionDecl*> m_functions; ///< the user's declarations, in order
    std::map<std::string, const ::clang::FunctionDecl*> m_kernels; ///< the definitions of those that are wanted
};

} // namespace
} // namespace instrument

InstrumentedProgram instrumentProgram(const ProgramSource& program, const Dialect& dialect,
                                      const InstrumenterOptions& options)
{
    instrument::FlatSource source(program, dialect, instrument::Marks::textsOf(options));
    if (source.context().getLangOpts().CPlusPlus)
        refuse("Kiln cannot rewrite C++ for OpenCL.");
    const instrument::Marks marks(source, program, options);
    return instrument::ProgramWriter(source, marks, options).write();
}

} // namespace kiln
