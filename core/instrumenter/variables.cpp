// A variable in a register has its origin and its mask in variables of their own. One in memory is a region.

#include "core/instrumenter/function_writer.h"

namespace kiln::instrument {

std::string originOrNone(const Value& value)
{
    return value.origin.empty() ? "KILN_NOWHERE" : value.origin;
}

std::string FunctionWriter::newName()
{
    return fmt::format("kiln_{}", ++m_names);
}

std::string FunctionWriter::newSlot(std::string_view type, std::string_view start)
{
    std::string name = newName();
    m_slots += fmt::format("{} {} = {};\n", type, name, start);
    return name;
}

ValueFacts& FunctionWriter::factsOf(const ::clang::Decl* declaration)
{
    return m_facts.values[declaration];
}

bool FunctionWriter::isInMemory(const VarDecl* variable)
{
    const QualType type = variable->getType();
    return !isHandle(type)
        && (type->isArrayType() || type->isRecordType() || spaceOf(type) != AddressSpace::Private
            || factsOf(variable).isInMemory);
}

std::string FunctionWriter::originSlot(const VarDecl* variable)
{
    std::string& name = m_origins[variable];
    if (name.empty())
        name = newSlot("kiln_origin", "KILN_NOWHERE");
    return name;
}

std::string FunctionWriter::maskSlot(const VarDecl* variable)
{
    std::string& name = m_masks[variable];
    if (name.empty() && factsOf(variable).mayBeUnset)
        name = newSlot("uint");
    return name;
}

Value FunctionWriter::regionValue(const VarDecl* variable, bool hasAddress)
{
    const std::uint32_t number = m_program.regionOf(variable, false);
    m_facts.regions[number].isPointedTo |= hasAddress;
    const Region region = m_program.describeRegion(number);
    std::string cell = "0";
    if (region.stride > 0 && region.space == AddressSpace::Local)
        cell = fmt::format("kiln_s->local_cell + kiln_region{}.y", number);
    if (region.stride > 0 && region.space == AddressSpace::Global)
        cell = fmt::format("kiln_s->statics[{}]", m_program.staticSlot(number));
    if (const TracedValue* slot = traced(variable))
        cell = fmt::format("{}UL", std::uint64_t{1} << 63 | std::uint64_t{slot->bytes} << 32 | slot->slot);
    // Without its address, a GPU can keep a private array in registers.
    const std::string base = hasAddress ? "(ulong)&" + variable->getNameAsString() : "0";
    return {.origin = m_program.originText(number, base, std::to_string(region.bytes), cell), .roots = {number}};
}

void FunctionWriter::noteAssignment(const VarDecl* variable, const Value& value)
{
    ValueFacts& facts = factsOf(variable);
    facts.isVarying |= value.isVarying || isSplitSince(variable);
    facts.mayBeUnset |= !value.unset.empty();
    facts.roots.insert(value.roots.begin(), value.roots.end());
}

std::string FunctionWriter::copyShadows(const VarDecl* variable, const Value& value)
{
    const QualType type = variable->getType();
    if (isInMemory(variable)) {
        const MaskShape shape = m_types.maskShape(type);
        const Value region = regionValue(variable, false);
        m_facts.regions[*region.roots.begin()].mayBeUnset |= !value.unset.empty();
        return value.unset.empty() ? ""
                                   : fmt::format("kiln_store_unset(kiln_s, 0, {}, 0, {}, {}, {}, 0), ", region.origin,
                                                 shape.bytes, shape.step, value.unset);
    }
    std::string copies;
    if (type->isPointerType() || isHandle(type))
        copies = fmt::format("{} = {}, ", originSlot(variable), originOrNone(value));
    if (const std::string mask = maskSlot(variable); !mask.empty())
        copies += fmt::format("{} = {}, ", mask, maskOrZero(value.unset));
    return copies;
}

/// Lets pointers that are loaded from memory find the variable.
std::string FunctionWriter::makeKnown(const VarDecl* variable)
{
    if (m_facts.searchedSpaces.empty() || !isInMemory(variable))
        return {};
    const std::uint32_t number = m_program.regionOf(variable, false);
    const RegionFacts& region = m_facts.regions[number];
    if (!region.isPointedTo || !(m_facts.searchedSpaces.contains(region.space) || m_facts.searchedSpaces.contains({})))
        return {};
    return fmt::format("kiln_s->known[{}] = {};\n", number, regionValue(variable, true).origin);
}

std::string FunctionWriter::declaration(const ::clang::DeclStmt* statement)
{
    std::string before, after;
    std::vector<Replacement> replacements;
    for (const ::clang::Decl* declared : statement->decls()) {
        const auto* variable = llvm::dyn_cast<VarDecl>(declared);
        if (!variable || variable->getType()->isSamplerT() || variable->hasExternalStorage())
            continue;
        after += makeKnown(variable) + keepDeclared(variable);
        const QualType type = variable->getType();
        if (spaceOf(type) != AddressSpace::Private || variable->isStaticLocal())
            continue;
        const Expr* init = variable->getInit();
        const std::string zero = m_types.zero(type);
        const bool isUnset = !init && m_program.isFull() && !zero.empty();
        if (isInMemory(variable)) {
            const std::uint32_t number = m_program.regionOf(variable, false);
            m_facts.regions[number].mayBeUnset |= isUnset;
            if (m_program.describeRegion(number).stride > 0)
                before += fmt::format("kiln_fill(kiln_shadow{0}, sizeof kiln_shadow{0}, {1:d});\n", number, isUnset);
        } else if (isUnset) {
            factsOf(variable).mayBeUnset = true;
            before += fmt::format("{} = {}u;\n", maskSlot(variable), lowBits(laneCount(type)));
        }
        if (isUnset) { // otherwise the compiler may drop the hooks that an undefined value reaches
            std::size_t end = m_source.span(variable->getSourceRange()).last + 1;
            const std::vector<FlatSource::Token>& tokens = m_source.tokens();
            const int depth = tokens[spanOf(statement).first].depth;
            while (tokens[end].depth > depth || (tokens[end].text != "," && tokens[end].text != ";"))
                ++end;
            replacements.push_back({{end, end}, fmt::format("= {}{}", zero, tokens[end].text)});
        }
        if (!init || llvm::isa<::clang::StringLiteral>(init->IgnoreParens()))
            continue;

        countOperations(variable->getLocation(), 0);
        Value first = type->isEventT() ? event(init, variable->getNameAsString()) : value(init);
        if (llvm::isa<::clang::InitListExpr>(init) && (type->isArrayType() || type->isRecordType()))
            first.unset.clear();
        noteAssignment(variable, first);
        if (const std::string copies = copyShadows(variable, first); !copies.empty()) {
            const std::string held = newName();
            // A comma expression ends no compound literal's life, as a block would.
            first.code =
                type->isPointerType() && llvm::isa<::clang::CompoundLiteralExpr>(init->IgnoreParenCasts())
                    ? fmt::format("({} = {}, {}{})", variable->getNameAsString(), first.code, copies,
                                  variable->getNameAsString())
                    : fmt::format("({{ {} = {}; {}{}; }})", m_types.declare(type, held), first.code, copies, held);
        }
        replacements.push_back({spanOf(init), std::move(first.code)});
    }
    return before + m_source.text(spanOf(statement), std::move(replacements)) + after;
}

} // namespace kiln::instrument
