#include "core/instrumenter/program_context.h"

#include "core/model/cuda.h"

#include <bit>

namespace kiln::instrument {
namespace {

bool isProgramScopeVariable(const RegionFacts& region)
{
    return region.variable && !region.isPointee && region.space == AddressSpace::Global;
}

} // namespace

const ::clang::FunctionDecl* definitionCalledBy(const ::clang::CallExpr* call)
{
    return call->getDirectCallee() ? call->getDirectCallee()->getDefinition() : nullptr;
}

std::string calleeName(const ::clang::CallExpr* call)
{
    return call->getDirectCallee() ? call->getDirectCallee()->getNameAsString() : "a block";
}

bool isGroupFunction(std::string_view name)
{
    return name == "barrier" || name == "wait_group_events" || name.starts_with("work_group_")
        || name.starts_with("async_work_group_");
}

std::uint32_t ProgramContext::addSite(::clang::SourceLocation location, std::string action)
{
    draft.sites.push_back(source.siteAt(location, std::move(action)));
    return static_cast<std::uint32_t>(draft.sites.size() - 1);
}

std::uint32_t ProgramContext::regionOf(const ::clang::VarDecl* variable, bool isPointee)
{
    variable = variable ? variable->getCanonicalDecl() : nullptr;
    const auto isIt = [&](const RegionFacts& known) {
        return known.variable == variable && known.isPointee == isPointee;
    };
    if (const auto known = std::ranges::find_if(facts.regions, isIt); known != facts.regions.end())
        return static_cast<std::uint32_t>(known - facts.regions.begin());
    RegionFacts& region = facts.regions.emplace_back(RegionFacts{variable, isPointee});
    region.isPointedTo = isPointee;
    const QualType type = variable ? variable->getType() : QualType();
    if (variable && !isHandle(type))
        region.space = spaceOf(isPointee ? type->getPointeeType() : type).value_or(AddressSpace::Global);
    if (variable && !isPointee)
        region.granule = std::min(types.alignmentOf(type),
                                  region.space == AddressSpace::Private ? types.maskShape(type).step : region.granule);
    return static_cast<std::uint32_t>(facts.regions.size() - 1);
}

Roots ProgramContext::searchedRegions(std::optional<AddressSpace> space)
{
    facts.searchedSpaces.insert(space);
    if (space.value_or(AddressSpace::Global) == AddressSpace::Global)
        regionOf(nullptr, true);
    Roots roots;
    for (std::uint32_t i = 0; i < facts.regions.size(); ++i) {
        const RegionFacts& region = facts.regions[i];
        const bool isOpaque = region.variable && isHandle(region.variable->getType());
        if (region.isPointedTo && !isOpaque && space.value_or(region.space) == region.space)
            roots.insert(i);
    }
    return roots;
}

void ProgramContext::mergeRegions(const Roots& regions)
{
    for (const std::uint32_t to : regions) {
        for (const std::uint32_t from : regions) {
            RegionFacts& merged = facts.regions[to];
            const RegionFacts other = facts.regions[from];
            merged.isWritten |= other.isWritten;
            merged.isAtomic |= other.isAtomic;
            merged.hasRacingReads |= other.hasRacingReads;
            merged.granule = std::min(merged.granule, other.granule);
        }
    }
}

std::uint32_t ProgramContext::strideOf(const RegionFacts& region) const
{
    if (watchesStores() || mapsTouches())
        return region.isPointee && region.space == AddressSpace::Global ? 1 : 0;
    if (!isFull() || (region.variable && std::string_view(region.variable->getName()) == rankSlots))
        return 0;
    if (region.space == AddressSpace::Private)
        return region.mayBeUnset && !region.isOpaque ? 1 : 0;
    if (!region.isWritten && region.space != AddressSpace::Local)
        return 0;
    return region.isAtomic ? 5 : region.hasRacingReads ? 3 : 1;
}

Region ProgramContext::describeRegion(std::uint32_t number) const
{
    const RegionFacts& known = facts.regions[number];
    Region region{.space = known.space,
                  .shift = static_cast<std::uint32_t>(std::countr_zero(known.granule)),
                  .stride = strideOf(known)};
    if (!known.variable)
        return region;
    region.name = withoutRenaming(known.variable->getName());
    QualType type = known.variable->getType();
    if (known.isPointee) {
        region.parameter = llvm::cast<::clang::ParmVarDecl>(known.variable)->getFunctionScopeIndex();
        region.elementBytes = type->isPointerType() ? types.sizeOf(type->getPointeeType()) : 1;
        return region;
    }
    type = known.variable->getMostRecentDecl()->getType();
    region.bytes = types.sizeOf(type);
    for (bool isOutermost = true; const auto* array = source.context().getAsConstantArrayType(type);
         isOutermost = false) {
        if (!isOutermost)
            region.rows.push_back(array->getSize().getZExtValue());
        type = array->getElementType();
    }
    region.elementBytes = std::max<std::uint64_t>(types.sizeOf(type), 1);
    return region;
}

std::string ProgramContext::originText(std::uint32_t number, std::string_view base, std::string_view bytes,
                                       std::string_view cell) const
{
    const Region region = describeRegion(number);
    const bool hasShadow = region.space == AddressSpace::Private && region.stride > 0;
    return fmt::format("kiln_region({}, {}, {}, {}, {}, {}, {}, {})", base, bytes, cell, number,
                       static_cast<int>(region.space), region.shift, region.stride,
                       hasShadow ? fmt::format("kiln_shadow{}", number) : "0");
}

std::size_t ProgramContext::staticSlot(std::optional<std::uint32_t> region) const
{
    return std::count_if(facts.regions.begin(), region ? facts.regions.begin() + *region : facts.regions.end(),
                         isProgramScopeVariable);
}

bool ProgramContext::anyRegion(const Roots& roots, const std::function<bool(const RegionFacts&)>& test) const
{
    return std::ranges::any_of(roots, [&](std::uint32_t region) { return test(facts.regions[region]); });
}

bool ProgramContext::isConstant(const ::clang::Expr* expression)
{
    const auto [known, isNew] = m_constants.try_emplace(expression);
    const QualType type = expression->getType();
    if (isNew && expression->isPRValue() && (type->isArithmeticType() || type->isVectorType())) {
        ::clang::Expr::EvalResult result;
        known->second = expression->EvaluateAsRValue(result, source.context()) && !result.HasSideEffects
                     && !result.HasUndefinedBehavior && !result.Val.isLValue()
                     && !expression->HasSideEffects(source.context());
    }
    return known->second;
}

bool ProgramContext::hasBarrier(const ::clang::Stmt* statement)
{
    if (!statement)
        return false;
    const auto [known, isNew] = m_barriers.try_emplace(statement);
    if (!isNew)
        return known->second;
    bool found = std::any_of(statement->child_begin(), statement->child_end(),
                             [&](const ::clang::Stmt* child) { return hasBarrier(child); });
    if (const auto* call = llvm::dyn_cast<::clang::CallExpr>(statement); call && !found) {
        const ::clang::FunctionDecl* callee = definitionCalledBy(call);
        found = callee ? hasBarrier(callee->getBody()) : isGroupFunction(calleeName(call));
    }
    return known->second = found;
}

} // namespace kiln::instrument
