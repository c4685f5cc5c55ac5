// Has a traced work-item record each change to its variables. trace.cl has the hooks.

#include "core/instrumenter/function_writer.h"
#include "core/model/cuda.h"
#include "core/model/text.h"

#include <clang/AST/ParentMapContext.h>

namespace kiln::instrument {
namespace {

constexpr std::uint64_t mostPrivateBytes = 4096, mostLocalBytes = 256;

} // namespace

std::string bytesAt(const Place& place)
{
    return fmt::format("(({} const uchar*){} + {}L{})", place.space ? spaceName(*place.space) : "",
                       place.variable ? "&" + place.variable->getNameAsString() : place.pointer, place.fixedOffset,
                       place.offset);
}

TracedValue FunctionWriter::slotFor(std::string name, QualType type, bool isHeld, std::uint64_t mostBytes, bool hasFlag)
{
    std::uint32_t& used = m_program.draft.trace.mirrorBytes;
    TracedValue slot{std::move(name), m_types.describe(type), used};
    slot.isHeld = isHeld;
    if (isHeld && type->isPointerType())
        slot.pointeeBytes = std::max<std::uint64_t>(m_types.sizeOf(type->getPointeeType()), 1);
    used += slot.bytes = slot.pointeeBytes > 0 ? 16 : std::min(slot.type.size, mostBytes);
    if (hasFlag)
        slot.flag = used++;
    return slot;
}

const TracedValue* FunctionWriter::traced(const VarDecl* variable)
{
    const QualType type = variable->getType();
    const bool isLocal = spaceOf(type) == AddressSpace::Local;
    if (!m_program.traces() || variable->getName().empty() || variable->getName().startswith("kiln_")
        || (!isLocal && spaceOf(type) != AddressSpace::Private) || variable->isFileVarDecl()
        || m_source.context().getBaseElementType(type)->isOpenCLSpecificType() || type->isBlockPointerType()
        || m_types.sizeOf(type) == 0)
        return nullptr;
    std::vector<TracedValue>& variables = m_program.draft.trace.variables;
    const auto [known, isNew] = m_program.draft.traced.try_emplace(variable, variables.size());
    if (!isNew)
        return &variables[known->second];
    const bool isParameter = llvm::isa<::clang::ParmVarDecl>(variable), isHeld = !isInMemory(variable);
    TracedValue& slot = variables.emplace_back(slotFor(withoutRenaming(variable->getName()), type, isHeld,
                                                       isLocal ? mostLocalBytes : mostPrivateBytes,
                                                       isHeld && !isParameter && !variable->hasInit()));
    TokenSpan scope = spanOf(m_function->getBody());
    ::clang::ASTContext& context = m_source.context();
    if (const auto* statement = isParameter ? nullptr : context.getParents(*variable)[0].get<::clang::DeclStmt>())
        scope = {spanOf(statement).last, spanOf(context.getParents(*statement)[0].get<Stmt>()).last};
    slot.firstToken = scope.first;
    slot.endToken = scope.last;
    return &slot;
}

std::string FunctionWriter::keep(const TracedValue& slot, const Value& value)
{
    return slot.pointeeBytes > 0
             ? fmt::format("kiln_keep_pointer(kiln_s, {}, {}, (ulong){}); ", slot.slot, originOrNone(value), value.code)
             : fmt::format("KILN_KEEP(kiln_s, {}, {}, {}); ", slot.slot, value.code, slot.bytes);
}

std::string FunctionWriter::keepVariable(const VarDecl* variable, bool isSet)
{
    const TracedValue* slot = traced(variable);
    if (!slot)
        return {};
    std::string code = slot->flag ? fmt::format("kiln_keep_flag(kiln_s, {}, {:d}); ", *slot->flag, isSet) : "";
    if (isInMemory(variable)) {
        code += keep(*slot, {variable->getNameAsString()});
    } else if (isSet) { // A copy, so that the variable can stay in a register.
        const Value copy{newName(), slot->pointeeBytes > 0 ? originSlot(variable) : ""};
        code += fmt::format("{} = {}; {}", m_types.declare(variable->getType(), copy.code), variable->getNameAsString(),
                            keep(*slot, copy));
    }
    return fmt::format("({{ if (__builtin_expect(kiln_s->mode & KILN_KEEPS, 0)) {{ {}}} }}), ", code);
}

std::string FunctionWriter::keepDeclared(const VarDecl* variable)
{
    const bool isParameter = llvm::isa<::clang::ParmVarDecl>(variable);
    if (!m_program.traces())
        return {};
    if (spaceOf(variable->getType()) == AddressSpace::Private)
        return keepVariable(variable, isParameter || variable->hasInit()) + "0;\n"
             + (isParameter && variable->getType()->isPointerType() ? offerMemory(variable) : "");
    if (traced(variable))
        m_localVariables.push_back(variable);
    return offerMemory(variable);
}

std::string FunctionWriter::keepPart(const Place& place, const Access& access)
{
    if (!m_program.traces() || place.space == AddressSpace::Global)
        return {};
    return fmt::format("KILN_KEEP_PART(kiln_s, {}, {}, {}, {}) ", access.origin, access.offset, bytesAt(place),
                       std::clamp<std::uint64_t>(place.shape.bytes, 1, mostPrivateBytes));
}

std::string FunctionWriter::keepLocalVariables()
{
    std::string code;
    for (const VarDecl* variable : m_localVariables) {
        const TracedValue& slot = *traced(variable);
        const auto isNamesake = [&](const TracedValue& other) {
            return other.name == slot.name && other.firstToken > slot.firstToken;
        };
        if (std::ranges::none_of(m_program.draft.trace.variables, isNamesake)) // which may hide it
            code += fmt::format("KILN_KEEP_LOCAL(kiln_s, {}, {}, {});\n", slot.slot, variable->getNameAsString(),
                                slot.bytes);
    }
    return code;
}

std::string FunctionWriter::offerMemory(const VarDecl* variable)
{
    const bool isParameter = llvm::isa<::clang::ParmVarDecl>(variable);
    const QualType type = variable->getType();
    if (!m_program.traces() || !m_isKernel || (!isParameter && !type->isConstantArrayType())
        || variable->getName().startswith("kiln_"))
        return {};
    const Type element =
        m_types.describe(isParameter ? type->getPointeeType() : m_source.context().getBaseElementType(type));
    if (element.size == 0)
        return {};
    m_program.draft.trace.memories.push_back(
        {withoutRenaming(m_function->getName()), m_program.regionOf(variable, isParameter), element});
    return fmt::format(
        "kiln_offer(kiln_s, {});\n",
        isParameter ? fmt::format("kiln_origin{}", llvm::cast<::clang::ParmVarDecl>(variable)->getFunctionScopeIndex())
                    : regionValue(variable, true).origin);
}

std::string FunctionWriter::inFrame(const ::clang::FunctionDecl* callee, const std::string& call)
{
    const auto hasSites = [&](const ::clang::FunctionDecl* function) {
        const TokenSpan body = spanOf(function->getBody());
        return std::ranges::any_of(std::span(m_source.tokens()).subspan(body.first, body.last - body.first),
                                   [](const FlatSource::Token& token) { return token.mark.has_value(); });
    };
    if (!m_program.traces() || !hasSites(callee) || !hasSites(m_function))
        return call;
    const QualType type = callee->getReturnType();
    const std::string held = type->isVoidType() ? "" : newName();
    return fmt::format("({{ kiln_s->depth++; {}{}; kiln_s->depth--; kiln_step(kiln_s, KILN_RETURN, 0); {} }})",
                       held.empty() ? "" : m_types.declare(type, held) + " = ", call, held.empty() ? "" : held + ";");
}

} // namespace kiln::instrument
