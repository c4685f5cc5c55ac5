// Operators. Floating-point expressions keep their form, so that the compiler fuses the same operations.

#include "core/instrumenter/function_writer.h"

namespace kiln::instrument {
namespace {

using ::clang::BinaryOperator;

bool isFloating(QualType type)
{
    return laneType(type)->isRealFloatingType();
}

/// The operand's mask as one of a result of this type.
std::string maskAs(const Value& operand, QualType from, QualType to)
{
    return laneCount(from) == laneCount(to) ? operand.unset : spreadMask(operand.unset, laneCount(from), laneCount(to));
}

} // namespace

void FunctionWriter::countOperator(::clang::BinaryOperatorKind operation, SourceLocation location, QualType type,
                                   bool promotes)
{
    const bool isDivision = operation == ::clang::BO_Div || operation == ::clang::BO_Rem;
    countOperations(location, laneCount(type) * (isDivision ? 4 : 1));
    if (isFloating(type) && (BinaryOperator::isAdditiveOp(operation) || BinaryOperator::isMultiplicativeOp(operation)))
        countFlops(location, type, laneCount(type), promotes);
}

std::string FunctionWriter::isSought(QualType type, const std::string& name)
{
    const std::string bits = m_types.bitsOf(type);
    const std::uint64_t size = m_types.sizeOf(laneType(type));
    m_program.draft.instances.insert(fmt::format("KILN_FLOATING({}, {})", bits,
                                                 size == 2   ? "0x7fff, 0x7c00"
                                                 : size == 4 ? "0x7fffffff, 0x7f800000"
                                                             : "0x7fffffffffffffffL, 0x7ff0000000000000L"));
    return fmt::format("kiln_is_sought_{0}(as_{0}({1}))", bits, name);
}

std::string FunctionWriter::watched(QualType type, SourceLocation location, const std::string& code,
                                    const std::vector<std::pair<QualType, std::string>>& operands)
{
    const std::string result = newName();
    std::string test = isSought(type, result);
    for (const auto& [operandType, name] : operands)
        test += isFloating(operandType)
                  ? " && !" + isSought(operandType, fmt::format("({})({})", m_types.declare(operandType), name))
                  : "";
    return fmt::format("({{ {} = {}; kiln_made(kiln_s, {}, {}); {}; }})", m_types.declare(type, result), code,
                       m_program.addSite(location, "makes it"), test, result);
}

std::string FunctionWriter::checkedOperation(::clang::BinaryOperatorKind operation, QualType type,
                                             SourceLocation location, const Value& left, const Value& right)
{
    const bool isDivision = operation == ::clang::BO_Div || operation == ::clang::BO_Rem;
    const bool isArithmetic = BinaryOperator::isAdditiveOp(operation) || BinaryOperator::isMultiplicativeOp(operation);
    const QualType lane = laneType(type);
    const bool isSigned = lane->isSignedIntegerType() && m_types.sizeOf(lane) >= 4;
    const bool isWatched = m_program.seeksOrigin() && isFloating(type);
    if (!isArithmetic || !(isWatched || (m_program.isFull() && lane->isIntegerType() && (isSigned || isDivision))))
        return {};
    const std::string a = newName(), b = newName();
    const std::string symbol = BinaryOperator::getOpcodeStr(operation).str();
    const std::string operands =
        fmt::format("{} = {}; {} = {};", m_types.declare(type, a), left.code, m_types.declare(type, b), right.code);
    if (isWatched)
        return fmt::format("({{ {} {}; }})", operands,
                           watched(type, location, fmt::format("{} {} {}", a, symbol, b), {{type, a}, {type, b}}));

    const std::string name = (lane->isSignedIntegerType() ? "" : "u") + m_types.bitsOf(type);
    const std::uint64_t bits = 8 * m_types.sizeOf(lane);
    const std::string_view shown = type->isVectorType() ? "KILN_NOTHING" : "KILN_ITSELF";
    const std::uint32_t site = m_program.addSite(location, fmt::format("{} {}", symbol, name));
    if (isDivision) {
        m_program.draft.instances.insert(fmt::format("KILN_DIVISOR({}, {}, {})", name,
                                                     !isSigned    ? "0"
                                                     : bits == 32 ? "INT_MIN"
                                                                  : "LONG_MIN",
                                                     shown));
        const std::string used =
            right.unset.empty()
                ? ""
                : fmt::format("kiln_use(kiln_s, {}, {});", m_program.addSite(location, "divides by"), right.unset);
        return fmt::format("({{ {0} {1} {2} {3} kiln_divisor_{4}(kiln_s, {5}, {2}, {6}); }})", operands, used, a,
                           symbol, name, site, b);
    }
    m_program.draft.instances.insert(fmt::format("KILN_SIGNED({}, {}, {})", name, bits - 1, shown));
    return fmt::format("({{ {} kiln_{}_{}(kiln_s, {}, {}, {}); }})", operands,
                       operation == ::clang::BO_Add   ? "add"
                       : operation == ::clang::BO_Sub ? "subtract"
                                                      : "multiply",
                       name, site, a, b);
}

Value FunctionWriter::unary(const ::clang::UnaryOperator* unary)
{
    const Expr* operand = unary->getSubExpr();
    const QualType type = unary->getType();
    if (unary->getOpcode() == ::clang::UO_AddrOf)
        return addressOf(place(operand), "&");
    if (unary->isIncrementDecrementOp()) {
        const auto change = [&](const Value& old) {
            const auto operation = unary->isIncrementOp() ? ::clang::BO_Add : ::clang::BO_Sub;
            countOperator(operation, unary->getOperatorLoc(), type);
            Value result = old;
            result.code = checkedOperation(operation, type, unary->getOperatorLoc(), old, {"1"});
            result.code = !result.code.empty() ? old.code + " = " + result.code
                                               : (unary->isIncrementOp() ? "++" : "--") + old.code;
            return result;
        };
        return modify(place(operand), true, change, unary->isPostfix());
    }
    Value result = value(operand);
    std::string checked;
    if (unary->getOpcode() == ::clang::UO_Minus && !isFloating(type))
        checked = checkedOperation(::clang::BO_Sub, type, unary->getOperatorLoc(), {"0"}, result);
    result.code = !checked.empty() ? checked : m_source.text(spanOf(unary), {{spanOf(operand), result.code}});
    result.origin.clear();
    return result;
}

Value FunctionWriter::assignment(const BinaryOperator* assignment)
{
    const Expr* right = assignment->getRHS();
    const QualType type = assignment->getLHS()->getType();
    const Place target = place(assignment->getLHS());
    const auto* compound = llvm::dyn_cast<::clang::CompoundAssignOperator>(assignment);
    if (type->isEventT()) {
        const Value given = event(right, target.lvalue);
        return {fmt::format("({{ {}{} = {}; }})", target.setup, target.lvalue, given.code)};
    }
    if (!compound)
        return store(target, value(right));

    const auto operation = BinaryOperator::getOpForCompoundAssignment(assignment->getOpcode());
    const QualType computed = compound->getComputationResultType();
    countOperator(operation, assignment->getOperatorLoc(), computed, isFloating(type) && m_types.sizeOf(type) == 4);
    Value operand = value(right);
    // The right side comes first, unless that would keep a product from being fused with the sum.
    std::string setup;
    if (!isFloating(computed) || !llvm::isa<BinaryOperator>(right->IgnoreParenImpCasts()))
        operand = hold(right, std::move(operand), setup);
    Value result = modify(target, true, [&](const Value& old) {
        Value next = old;
        const bool isSafe = (operation == ::clang::BO_Div || operation == ::clang::BO_Rem) && !isFloating(computed)
                         && m_program.isConstant(right) && right->isIntegerConstantExpr(m_source.context())
                         && right->EvaluateKnownConstInt(m_source.context()).isStrictlyPositive();
        const std::string checked =
            isSafe ? "" : checkedOperation(operation, computed, assignment->getOperatorLoc(), old, operand);
        next.code = checked.empty() ? fmt::format("{} {} {}", old.code, assignment->getOpcodeStr().str(), operand.code)
                                    : fmt::format("{} = {}", old.code, checked);
        next.unset = eitherMask(old.unset, maskAs(operand, right->getType(), type));
        next.isVarying |= operand.isVarying;
        return next;
    });
    if (!setup.empty())
        result.code = fmt::format("({{ {}{}; }})", setup, result.code);
    return result;
}

Value FunctionWriter::binary(const BinaryOperator* binary)
{
    if (binary->isAssignmentOp())
        return assignment(binary);
    const Expr* first = binary->getLHS();
    const Expr* second = binary->getRHS();
    const QualType type = binary->getType();
    const std::string symbol = binary->getOpcodeStr().str();
    if (binary->isLogicalOp() && !type->isVectorType()) {
        Value result;
        const bool isScope = m_program.hasBarrier(second);
        const auto write = [&] {
            const Value left = isScope ? Value{condition(first), {}, {}, {}, true} : value(first);
            const BarrierIntervals::Interval before = m_intervals.current();
            if (!isScope) {
                m_scopes.push_back({{binary}});
                m_facts.scopes[{binary}].isSplit |= left.isVarying;
            }
            Value right;
            right.code = conditionally(binary, [&] { return (right = value(second)).code; });
            if (!isScope)
                m_scopes.pop_back();
            m_intervals.join(before);
            result.isVarying = left.isVarying || right.isVarying;
            result.unset = right.unset.empty() ? "" : newSlot("uint");
            const std::string held = newName();
            return right.unset.empty()
                     ? fmt::format("{} {} {}", use(left, first, "branches on"), symbol, right.code)
                     : fmt::format("({0} = 0, {1} {2} ({{ bool {3} = {4}; {0} = {5}; {3}; }}))", result.unset,
                                   use(left, first, "branches on"), symbol, held, right.code, right.unset);
        };
        result.code = isScope ? inScope({binary}, write) : write();
        return result;
    }

    const Value left = value(first);
    Value right = value(second);
    if (binary->isCommaOp()) {
        right.code = fmt::format("{}, {}", left.code, right.code);
        return right;
    }
    countOperator(binary->getOpcode(), binary->getOperatorLoc(), type, isPromoted(first) || isPromoted(second));
    const bool isDivision = binary->getOpcode() == ::clang::BO_Div || binary->getOpcode() == ::clang::BO_Rem;
    const bool isSafe = isDivision && m_program.isConstant(second) && second->isIntegerConstantExpr(m_source.context())
                     && second->EvaluateKnownConstInt(m_source.context()).isStrictlyPositive();
    const bool isOfPointers = first->getType()->isPointerType() || second->getType()->isPointerType();
    Value result{isSafe || isOfPointers
                     ? ""
                     : checkedOperation(binary->getOpcode(), type, binary->getOperatorLoc(), left, right)};
    if (result.code.empty())
        result.code = fmt::format("{} {} {}", left.code, symbol, right.code);
    result.unset = eitherMask(maskAs(left, first->getType(), type), maskAs(right, second->getType(), type));
    result.isVarying = left.isVarying || right.isVarying;
    const bool movesAddress = binary->isAdditiveOp() || binary->isBitwiseOp();
    if (type->isPointerType() || (movesAddress && left.origin.empty() != right.origin.empty())) {
        const bool isLeft = type->isPointerType() ? first->getType()->isPointerType() : right.origin.empty();
        result.origin = (isLeft ? left : right).origin;
        result.roots = (isLeft ? left : right).roots;
    }
    return result;
}

} // namespace kiln::instrument
