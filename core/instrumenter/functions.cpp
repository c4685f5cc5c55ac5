// A helper's copy takes the state, and its parameters' origins and masks. A kernel's copy makes them.

#include "core/instrumenter/function_writer.h"

#include <clang/AST/TypeLoc.h>

namespace kiln::instrument {
namespace {

bool hasOrigin(QualType type)
{
    return type->isPointerType() || isHandle(type);
}

std::string copyName(const FlatSource& source, const ::clang::FunctionDecl* definition)
{
    return fmt::format("kiln_f{}_{}", source.tokenAt(definition->getLocation()), definition->getNameAsString());
}

} // namespace

FunctionWriter::FunctionWriter(ProgramContext& program, const ::clang::FunctionDecl* definition, bool isKernel)
    : m_program(program)
    , m_source(program.source)
    , m_types(program.types)
    , m_facts(program.facts)
    , m_intervals(program.draft.intervals)
    , m_counters(program.draft.counters)
    , m_function(definition)
    , m_isKernel(isKernel)
{
    const auto ranges = gotoRangesIn(definition->getBody());
    m_hasWildGoto = !ranges;
    m_gotoRanges = ranges.value_or(m_gotoRanges);
}

/// With its brackets.
TokenSpan FunctionWriter::parameterSpan(const ::clang::FunctionDecl* declaration) const
{
    return m_source.span(declaration->getFunctionTypeLoc().getParensRange());
}

std::string FunctionWriter::helperHeader(const ::clang::FunctionDecl* declaration)
{
    std::string parameters = "private kiln_state* kiln_s";
    if (declaration->getNumParams() != m_function->getNumParams())
        declaration = m_function;
    if (const TokenSpan span = parameterSpan(declaration); declaration->getNumParams() > 0)
        parameters += ", " + m_source.text({span.first + 1, span.last - 1});
    for (const ::clang::ParmVarDecl* parameter : m_function->parameters()) {
        if (hasOrigin(parameter->getType()))
            parameters += fmt::format(", kiln_origin kiln_origin{}", parameter->getFunctionScopeIndex());
        if (factsOf(parameter).mayBeUnset)
            parameters += fmt::format(", uint kiln_unset{}", parameter->getFunctionScopeIndex());
    }
    return "\nKILN_HOOK "
         + m_types.declare(m_function->getReturnType(),
                           fmt::format("{}({})", copyName(m_source, m_function), parameters));
}

std::string FunctionWriter::receiveParameters()
{
    std::string text;
    for (const ::clang::ParmVarDecl* parameter : m_function->parameters()) {
        const unsigned position = parameter->getFunctionScopeIndex();
        const QualType type = parameter->getType();
        Value given;
        if (m_isKernel && hasOrigin(type) && !type->isPipeType()) {
            given.origin = fmt::format("kiln_origin{}", position);
            if (!type->isSamplerT())
                factsOf(parameter).roots.insert(m_program.regionOf(parameter, true));
        } else if (!m_isKernel) {
            given.origin = hasOrigin(type) ? fmt::format("kiln_origin{}", position) : "";
            given.unset = factsOf(parameter).mayBeUnset ? fmt::format("kiln_unset{}", position) : "";
        }
        if (!parameter->getName().empty())
            text += copyShadows(parameter, given) + "0;\n" + makeKnown(parameter) + keepDeclared(parameter);
    }
    return text;
}

std::string FunctionWriter::body(const std::string& prologue, const std::string& epilogue)
{
    const auto* block = llvm::cast<::clang::CompoundStmt>(m_function->getBody());
    const auto [entry, exit] = m_intervals.endsOf(m_function);
    m_intervals.moveTo(entry);
    m_scopes = {{{block, true}, entry, 0, false, true, "kiln_exit"}};
    const std::string start = (m_program.isProfile() ? "uint kiln_turn = kiln_s->turn;\n" : "") + beginBlock({});
    countOperations(m_function->getLocation(), m_isKernel ? 1 : 0);
    const std::string parameters = receiveParameters() + start;
    m_skippableBarrier = lastSkippableBarrier();
    std::string text = statements(block, block->size());
    text += m_skippableBarrier ? "kiln_tail: kiln_meet();\n" : "";
    m_intervals.join(exit);
    // A pragma must come first in its block.
    const std::string pragmas =
        block->body_empty() ? "" : m_source.pragmas(spanOf(block).first, spanOf(block->body_front()).first);
    text.erase(0, pragmas.size());
    std::string shadows;
    for (std::uint32_t number = 0; number < m_facts.regions.size(); ++number) {
        const VarDecl* variable = m_facts.regions[number].variable;
        if (!variable || variable->getParentFunctionOrMethod() != m_function)
            continue;
        if (const Region region = m_program.describeRegion(number);
            region.space == AddressSpace::Private && region.stride > 0)
            shadows += fmt::format("uchar kiln_shadow{}[{}] = {{}};\n", number, (region.bytes >> region.shift) + 1);
    }
    return fmt::format("{{\n{}{}{}{}{}{}kiln_exit: ;\n{}}}\n", pragmas, prologue, shadows, m_slots, parameters, text,
                       epilogue);
}

std::string FunctionWriter::helper()
{
    const QualType type = m_function->getReturnType();
    const std::string zero = m_types.zero(type);
    std::string prologue = type->isVoidType() ? ""
                                              : fmt::format("{}{};\n", m_types.declare(type, "kiln_result"),
                                                            zero.empty() ? "" : " = " + zero);
    std::string epilogue = type->isVoidType() ? "" : "return kiln_result;\n";
    if (m_facts.scopes[{m_function->getBody(), true}].isMeeting) {
        prologue += "uint kiln_was_apart = kiln_s->is_apart;\n";
        epilogue.insert(0, "kiln_s->is_apart = kiln_was_apart;\n");
    }
    return helperHeader(m_function) + body(prologue, epilogue);
}

std::string FunctionWriter::kernelPrologue(InstrumentedKernel& description)
{
    std::string text =
        "kiln_state kiln_own = {};\nprivate kiln_state* kiln_s = &kiln_own;\n"
        "kiln_begin(kiln_s, kiln_log, kiln_shadow, kiln_records, kiln_counts, kiln_shared, kiln_launch, kiln_tool);\n";
    if (m_program.isProfile())
        text += "kiln_begin_profile(kiln_s);\n";
    if (m_program.traces() || m_program.probes())
        text += "kiln_s->number = kiln_number();\n";
    if (m_program.traces())
        text += "kiln_begin_trace(kiln_s);\n";
    if (m_program.readsClocks())
        text += "kiln_clock_in(kiln_s);\n";
    if (m_program.options.isPartial)
        text += "if (kiln_s->group != 0 && kiln_s->group + 1 != kiln_s->groups) return;\n";
    const bool searches = !m_facts.searchedSpaces.empty();
    if (searches)
        text += "kiln_origin kiln_known[KILN_KNOWN] = {};\nkiln_s->known = kiln_known;\n";
    if (m_facts.hasCopies)
        text += "ulong kiln_events[KILN_EVENTS] = {};\nkiln_s->events = kiln_events;\n";
    for (const ::clang::ParmVarDecl* parameter : m_function->parameters()) {
        if (parameter->getType()->isPointerType() || parameter->getType()->isImageType()
            || parameter->getType()->isSamplerT())
            m_program.regionOf(parameter, true);
    }
    std::size_t locals = 0;
    for (std::uint32_t number = 0; number < m_facts.regions.size(); ++number) {
        const RegionFacts known = m_facts.regions[number];
        const Region region = m_program.describeRegion(number);
        const bool isOwn = known.variable && known.variable->getParentFunctionOrMethod() == m_function;
        const bool isShared = known.variable && !known.isPointee && region.space == AddressSpace::Global;
        const std::string argument = fmt::format("kiln_region{}", number);
        if ((isOwn && known.isPointee)
            || (region.stride > 0 && (isShared || (isOwn && region.space == AddressSpace::Local))))
            description.regions.push_back(number);
        if (isShared && region.stride > 0)
            text += fmt::format("kiln_s->statics[{}] = {}.y;\n", m_program.staticSlot(number), argument);
        if (isOwn && known.isPointee) {
            const bool isPointer = known.variable->getType()->isPointerType();
            const std::string cell =
                (region.space == AddressSpace::Local ? "kiln_s->local_cell + " : "") + argument + ".y";
            const std::string name = known.variable->getNameAsString();
            const std::string origin =
                isPointer ? m_program.originText(number, name.empty() ? "0" : "(ulong)" + name, argument + ".x", cell)
                          : m_program.originText(number, argument + ".x >> 56", argument + ".x << 8 >> 8", cell);
            text += fmt::format("kiln_origin kiln_origin{} = {};\n", *region.parameter, origin);
            if (searches && isPointer)
                text += fmt::format("kiln_s->known[{}] = kiln_origin{};\n", number, *region.parameter);
        } else if (known.variable && known.variable->isFileVarDecl()
                   && m_source.tokenAt(known.variable->getLocation()) < m_source.tokenAt(m_function->getLocation())) {
            text += makeKnown(known.variable) + offerMemory(known.variable);
        }
        if (isOwn && region.space == AddressSpace::Local && region.stride > 0)
            text += fmt::format("kiln_s->locals[{}] = {};\n", locals++,
                                known.isPointee ? fmt::format("kiln_origin{}", *region.parameter)
                                                : regionValue(known.variable, false).origin);
    }
    m_program.draft.mostLocalRegions = std::max(m_program.draft.mostLocalRegions, locals);
    return text;
}

std::string FunctionWriter::kernel(InstrumentedKernel& description)
{
    const std::string prologue = kernelPrologue(description);
    std::string added = "KILN_PARAMETERS";
    for (const std::uint32_t region : description.regions)
        added += fmt::format(", ulong2 kiln_region{}", region);
    const TokenSpan list = parameterSpan(m_function);
    const std::string own = m_function->getNumParams() > 0 ? m_source.text({list.first + 1, list.last - 1}) + ", " : "";
    return m_source.text({m_source.declarationStart(m_function), spanOf(m_function->getBody()).first - 1},
                         {{list, "(" + own + added + ")"}})
         + body(prologue, m_program.counts()        ? Counters::flush(description.name) + "\n"
                          : m_program.readsClocks() ? "kiln_clock_out(kiln_s);\n"
                                                    : "");
}

Value FunctionWriter::callHelper(const CallExpr* call, const ::clang::FunctionDecl* callee)
{
    std::string setup;
    std::vector<std::string> arguments{"kiln_s"}, shadows;
    for (unsigned i = 0; i < std::min(call->getNumArgs(), callee->getNumParams()); ++i) {
        const Value given = hold(call->getArg(i), value(call->getArg(i)), setup);
        const ::clang::ParmVarDecl* parameter = callee->getParamDecl(i);
        ValueFacts& facts = factsOf(parameter);
        facts.isVarying |= given.isVarying;
        facts.mayBeUnset |= !given.unset.empty();
        facts.roots.insert(given.roots.begin(), given.roots.end());
        arguments.push_back(given.code);
        if (hasOrigin(parameter->getType()))
            shadows.push_back(originOrNone(given));
        if (facts.mayBeUnset)
            shadows.push_back(maskOrZero(given.unset));
    }
    arguments.insert(arguments.end(), shadows.begin(), shadows.end());
    setup += countCall(call, callee);
    m_facts.helpers.insert(callee);
    FunctionFacts& function = m_facts.functions[callee];
    function.mayRunApart |= mayBeApart();
    m_facts.functions[m_function].touchesLocalMemory |= function.touchesLocalMemory;
    ++m_checks;
    if (function.touchesLocalMemory || m_program.hasBarrier(callee->getBody())) {
        const auto [entry, exit] = m_intervals.endsOf(callee);
        m_intervals.join(entry);
        m_intervals.moveTo(exit);
    }

    const QualType type = callee->getReturnType();
    const ValueFacts returned = factsOf(callee);
    Value result{inFrame(callee, fmt::format("{}({})", copyName(m_source, callee), fmt::join(arguments, ", "))),
                 {},
                 returned.roots,
                 {},
                 returned.isVarying};
    std::string copies;
    if (type->isPointerType())
        copies = (result.origin = newSlot("kiln_origin", "KILN_NOWHERE")) + " = kiln_s->returned; ";
    if (returned.mayBeUnset)
        copies += (result.unset = newSlot("uint")) + " = kiln_s->returned_unset; ";
    const std::string held = newName();
    result.code = copies.empty() ? fmt::format("({{ {}{}; }})", setup, result.code)
                                 : fmt::format("({{ {}{} = {}; {}{}; }})", setup, m_types.declare(type, held),
                                               result.code, copies, held);
    return result;
}

std::string FunctionWriter::returnStatement(const ::clang::ReturnStmt* statement)
{
    std::string text;
    if (const Expr* expression = statement->getRetValue()) {
        const Value result = value(expression);
        const QualType type = m_function->getReturnType();
        const auto isSplit = [&](const OpenScope& open) { return m_facts.scopes[open.scope].isSplit; };
        ValueFacts& facts = factsOf(m_function);
        facts.isVarying |= result.isVarying || m_hasWildGoto || std::ranges::any_of(m_scopes, isSplit);
        facts.mayBeUnset |= !result.unset.empty();
        facts.roots.insert(result.roots.begin(), result.roots.end());
        text = fmt::format("{}({}); ", type->isVoidType() ? "" : "kiln_result = ", result.code);
        if (type->isPointerType())
            text += fmt::format("kiln_s->returned = {}; ", originOrNone(result));
        if (facts.mayBeUnset)
            text += fmt::format("kiln_s->returned_unset = {}; ", maskOrZero(result.unset));
    }
    return text + jump({m_scopes.front().scope, "return"}) + "\n";
}

} // namespace kiln::instrument
