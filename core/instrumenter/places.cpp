// Takes an lvalue apart, so that its pointer and each of its indices is evaluated once.

#include "core/instrumenter/function_writer.h"

namespace kiln::instrument {
namespace {

void narrowAlignment(Place& place, std::uint64_t distance)
{
    if (distance != 0)
        place.alignment = std::min(place.alignment, distance & (~distance + 1));
}

} // namespace

const VarDecl* baseVariable(const Expr* expression)
{
    expression = expression->IgnoreParenCasts();
    if (const auto* name = llvm::dyn_cast<::clang::DeclRefExpr>(expression))
        return llvm::dyn_cast<VarDecl>(name->getDecl());
    if (const auto* subscript = llvm::dyn_cast<::clang::ArraySubscriptExpr>(expression))
        return baseVariable(subscript->getBase());
    if (const auto* member = llvm::dyn_cast<::clang::MemberExpr>(expression))
        return baseVariable(member->getBase());
    if (const auto* unary = llvm::dyn_cast<::clang::UnaryOperator>(expression))
        return baseVariable(unary->getSubExpr());
    if (const auto* binary = llvm::dyn_cast<::clang::BinaryOperator>(expression))
        return baseVariable(binary->getLHS()->getType()->isPointerType() ? binary->getLHS() : binary->getRHS());
    return nullptr;
}

Place FunctionWriter::place(const Expr* expression)
{
    const Expr* bare = expression->IgnoreParens();
    const auto* name = llvm::dyn_cast<::clang::DeclRefExpr>(bare);
    const auto* unary = llvm::dyn_cast<::clang::UnaryOperator>(bare);
    Place result;
    if (const auto* variable = name ? llvm::dyn_cast<VarDecl>(name->getDecl()) : nullptr) {
        result.lvalue = variable->getNameAsString();
        result.variable = variable;
        result.space = spaceOf(variable->getType());
        result.alignment = m_types.alignmentOf(variable->getType());
        result.isVarying = factsOf(variable).isVarying;
        if (isInMemory(variable)) {
            result.root = regionValue(variable, false);
            const RegionFacts& region = m_facts.regions[*result.root.roots.begin()];
            result.isVarying = region.space == AddressSpace::Private && (result.isVarying || region.isPointedTo);
        }
    } else if (unary && unary->getOpcode() == ::clang::UO_Deref) {
        result = pointee(unary->getSubExpr());
    } else if (const auto* subscript = llvm::dyn_cast<::clang::ArraySubscriptExpr>(bare)) {
        result = element(subscript);
    } else if (const auto* field = llvm::dyn_cast<::clang::MemberExpr>(bare)) {
        result = member(field);
    } else if (const auto* lanes = llvm::dyn_cast<::clang::ExtVectorElementExpr>(bare)) {
        result = swizzle(lanes);
    } else {
        const auto* compound = llvm::dyn_cast<::clang::CompoundLiteralExpr>(bare);
        const auto* list = compound ? llvm::dyn_cast<::clang::InitListExpr>(compound->getInitializer()) : nullptr;
        result.root = list ? literal(bare, list) : bare->isGLValue() ? spliced(bare) : value(bare);
        result.lvalue = "(" + result.root.code + ")";
        result.isVarying = result.root.isVarying;
    }
    result.type = bare->getType();
    result.location = bare->getBeginLoc();
    result.expression = bare;
    if (result.lanes.empty()) {
        result.shape = m_types.maskShape(result.type);
        result.alignment = std::min(result.alignment, m_types.alignmentOf(result.type));
    }
    return result;
}

Place FunctionWriter::pointee(const Expr* pointer)
{
    const QualType type = pointer->getType()->getPointeeType();
    Place result{type, pointer->getBeginLoc()};
    result.root = value(pointer);
    result.pointer = newName();
    result.setup = fmt::format("{} = {}; ", m_types.declare(pointer->getType(), result.pointer),
                               use(result.root, pointer, "indexes with"));
    result.lvalue = "(*" + result.pointer + ")";
    result.space = spaceOf(type);
    result.shape = m_types.maskShape(type);
    result.alignment = m_types.alignmentOf(type);
    result.isVarying = result.root.isVarying || result.space.value_or(AddressSpace::Private) == AddressSpace::Private
                    || type.isVolatileQualified();
    result.expression = pointer;
    return result;
}

/// Moves a place by an index. `name` gets the text that stands for the index.
void FunctionWriter::index(Place& place, const Expr* index, std::uint64_t stride, std::optional<std::uint64_t> length,
                           std::string& name)
{
    narrowAlignment(place, stride);
    ::clang::Expr::EvalResult known;
    if (m_program.isConstant(index) && index->EvaluateAsInt(known, m_source.context())) {
        const std::int64_t number = known.Val.getInt().extOrTrunc(64).getExtValue();
        if (number >= 0 && number < INT32_MAX && static_cast<std::uint64_t>(number) < length.value_or(INT32_MAX)) {
            name = std::to_string(number);
            place.fixedOffset += number * static_cast<std::int64_t>(stride);
            return;
        }
    }
    const Value position = value(index);
    name = newName();
    place.setup +=
        fmt::format("{} = {}; ", m_types.declare(index->getType(), name), use(position, index, "indexes with"));
    place.offset += fmt::format(" + (ulong){} * {}", name, stride);
    place.isVarying |= position.isVarying;
    if (length)
        place.rows.push_back({name, *length});
}

Place FunctionWriter::element(const ::clang::ArraySubscriptExpr* subscript)
{
    const Expr* base = subscript->getBase();
    const auto* decayed = llvm::dyn_cast<::clang::ImplicitCastExpr>(base->IgnoreParens());
    std::optional<std::uint64_t> length;
    Place result;
    if (base->getType()->isVectorType()) {
        if (const VarDecl* variable = baseVariable(base); variable && variable->getType()->isVectorType())
            factsOf(variable).isInMemory = true;
        result = place(base);
        result.lanes.clear();
        length = laneCount(base->getType());
    } else if (decayed && decayed->getCastKind() == ::clang::CK_ArrayToPointerDecay) {
        result = place(decayed->getSubExpr());
        const auto* array = m_source.context().getAsConstantArrayType(result.type);
        // A struct in a buffer may end in an array of one element that stands for many.
        if (array && (result.variable || array->getSize().ugt(1)))
            length = array->getSize().getZExtValue();
    } else {
        result = pointee(base);
        result.lvalue = result.pointer;
    }
    std::string name;
    index(result, subscript->getIdx(), m_types.sizeOf(subscript->getType()), length, name);
    result.lvalue += "[" + name + "]";
    result.root.unset.clear();
    return result;
}

Place FunctionWriter::member(const ::clang::MemberExpr* member)
{
    Place result = member->isArrow() ? pointee(member->getBase()) : place(member->getBase());
    const std::uint64_t offset = m_source.context().getFieldOffset(member->getMemberDecl()) / 8;
    result.fixedOffset += static_cast<std::int64_t>(offset);
    narrowAlignment(result, offset);
    if (const std::string name = member->getMemberDecl()->getNameAsString(); !name.empty())
        result.lvalue += "." + name;
    if (!result.variable && result.pointer.empty() && !result.root.unset.empty()) {
        const MaskShape part = m_types.maskShape(member->getType());
        const std::string moved = fmt::format("({} >> {})", result.root.unset, offset / result.shape.step);
        result.root.unset = part.step == result.shape.step ? fmt::format("({} & {}u)", moved, lowBits(part.count()))
                                                           : spreadMask(moved, 2, part.count(), true);
    }
    return result;
}

Place FunctionWriter::swizzle(const ::clang::ExtVectorElementExpr* swizzle)
{
    Place result = swizzle->isArrow() ? pointee(swizzle->getBase()) : place(swizzle->getBase());
    llvm::SmallVector<std::uint32_t, 16> picked;
    swizzle->getEncodedElementAccess(picked);
    std::vector<unsigned> lanes;
    for (const std::uint32_t lane : picked)
        lanes.push_back(lane < result.lanes.size() ? result.lanes[lane] : lane);
    result.lanes = std::move(lanes);
    result.lvalue += "." + swizzle->getAccessor().getName().str();
    return result;
}

} // namespace kiln::instrument
