// Divides a function into blocks, and notes what each does. A run then only counts how often each block begins.

#include "core/instrumenter/function_writer.h"

#include "core/model/cuda.h"
#include "core/model/text.h"

namespace kiln::instrument {
namespace {

constexpr std::uint64_t widestInstruction = 16;
constexpr std::size_t longestText = 60;

/// The CUDA translator's own variables are not the user's work.
bool isScaffolding(const Place& place)
{
    const VarDecl* variable = place.expression ? baseVariable(place.expression) : nullptr;
    if (!variable || !variable->getName().startswith("kiln_"))
        return false;
    return !llvm::isa<::clang::ParmVarDecl>(variable)
        || llvm::cast<::clang::FunctionDecl>(variable->getDeclContext())->getName().startswith(libraryPrefix);
}

/// An expression with the usual spacing, shortened if it is long.
std::string spelt(std::span<const FlatSource::Token> tokens)
{
    std::string text;
    bool isAfterOperand = false, isJoined = true;
    for (const FlatSource::Token& token : tokens) {
        const std::string word = withoutRenaming(token.text);
        const auto isOneOf = [&](std::initializer_list<std::string_view> words) { return contains(words, word); };
        const bool isName = std::isalnum(static_cast<unsigned char>(word.back())) || word.back() == '_';
        const bool isPostfix =
            isOneOf({")", "]", ",", ".", "->"}) || (isAfterOperand && isOneOf({"(", "[", "++", "--"}));
        text += (isJoined || isPostfix ? "" : " ") + word;
        if (text.size() > longestText)
            return text.replace(longestText, std::string::npos, "...");
        isJoined = isOneOf({"(", "[", ".", "->"}) || (!isAfterOperand && !isName && !isPostfix && word != "?");
        isAfterOperand = isName || isOneOf({")", "]"}) || (isAfterOperand && isOneOf({"++", "--"}));
    }
    return text;
}

bool isDouble(QualType type)
{
    return laneType(type)->isSpecificBuiltinType(::clang::BuiltinType::Double);
}

/// Whether a value would be no double without its constants: it is computed from them, from floats and from integers.
bool isDoubleByConstants(const Expr* expression)
{
    expression = expression->IgnoreParenImpCasts();
    if (!isDouble(expression->getType()) || llvm::isa<::clang::FloatingLiteral>(expression))
        return true;
    if (const auto* unary = llvm::dyn_cast<::clang::UnaryOperator>(expression))
        return unary->isArithmeticOp() && isDoubleByConstants(unary->getSubExpr());
    if (const auto* binary = llvm::dyn_cast<::clang::BinaryOperator>(expression))
        return isDoubleByConstants(binary->getLHS()) && isDoubleByConstants(binary->getRHS());
    if (const auto* choice = llvm::dyn_cast<::clang::ConditionalOperator>(expression))
        return isDoubleByConstants(choice->getTrueExpr()) && isDoubleByConstants(choice->getFalseExpr());
    const auto* call = llvm::dyn_cast<CallExpr>(expression);
    const ::clang::FunctionDecl* callee = call ? call->getDirectCallee() : nullptr;
    return callee && !callee->hasBody() && !callee->getName().startswith("convert_")
        && std::all_of(call->arg_begin(), call->arg_end(), isDoubleByConstants)
        && std::any_of(call->arg_begin(), call->arg_end(),
                       [](const Expr* given) { return isDouble(given->getType()); });
}

} // namespace

bool isNeedlesslyDouble(const ::clang::CastExpr* cast)
{
    return cast->getCastKind() == ::clang::CK_FloatingCast && isDouble(cast->getSubExpr()->getType())
        && !isDouble(cast->getType()) && isDoubleByConstants(cast->getSubExpr());
}

bool isPromoted(const Expr* operand)
{
    const auto* cast = llvm::dyn_cast<::clang::ImplicitCastExpr>(operand->IgnoreParens());
    return cast && cast->getCastKind() == ::clang::CK_FloatingCast && isDouble(cast->getType())
        && !llvm::isa<::clang::FloatingLiteral>(cast->IgnoreParenImpCasts());
}

std::string FunctionWriter::beginBlock(std::optional<std::size_t> parent, const Stmt* branch)
{
    Counters::Block block{m_function, m_isKernel, m_turn, parent};
    if (branch) {
        const bool isLoop = llvm::isa<::clang::ForStmt, ::clang::WhileStmt, ::clang::DoStmt>(branch);
        block.branch = m_source.siteAt(branch->getBeginLoc(), isLoop ? "loop" : "branch");
    }
    m_block = m_counters.addBlock(std::move(block));
    return m_program.counts() ? Counters::entry(m_block) + ";\n" : "";
}

std::string FunctionWriter::conditionally(const Stmt* branch, const std::function<std::string()>& write)
{
    const std::size_t outer = m_block;
    beginBlock(outer, branch);
    const std::size_t own = m_block;
    const std::string code = write();
    m_block = outer;
    // A null pointer constant would be none after a comma.
    return m_counters.block(own).counter ? fmt::format("({}, {})", Counters::entry(own), code) : code;
}

std::string FunctionWriter::rejoined(const Stmt* branch, const std::function<std::string()>& write)
{
    const std::size_t outer = m_block;
    const std::size_t earlier = std::exchange(m_outermostTarget, SIZE_MAX);
    const std::string text = write();
    const bool isLeft = m_outermostTarget < m_scopes.size();
    m_outermostTarget = std::min(earlier, m_outermostTarget);
    m_block = outer;
    return isLeft ? text + beginBlock(outer, branch) : text;
}

std::string FunctionWriter::turning(const std::function<std::string(const std::string&)>& write)
{
    if (!m_program.isProfile())
        return write("(void)0");
    const std::string own = newSlot("uint");
    const std::string outer = std::exchange(m_turn, own);
    const std::string start = fmt::format("{} = kiln_nested({}, {}u);\n", own, outer, m_counters.newStep());
    const std::string text = write(fmt::format("({0} = kiln_next({0}, {1}u))", own, m_counters.newStep()));
    m_turn = outer;
    return start + text;
}

std::string FunctionWriter::countCall(const CallExpr* call, const ::clang::FunctionDecl* callee)
{
    m_counters.addCall(m_block, callee);
    countOperations(call->getBeginLoc(), 0);
    return m_program.isProfile() ? fmt::format("kiln_s->turn = kiln_nested({}, {}u); ", m_turn, m_counters.newStep())
                                 : "";
}

CountedLine& FunctionWriter::countedLine(SourceLocation location)
{
    CodeSite site = m_source.siteAt(location, {});
    std::vector<CountedLine>& lines = m_counters.counterOf(m_block).lines;
    const auto isIt = [&](const CountedLine& known) { return known.line == site.line && known.file == site.file; };
    const auto known = std::find_if(lines.rbegin(), lines.rend(), isIt);
    return known != lines.rend() ? *known : lines.emplace_back(CountedLine{std::move(site.file), site.line});
}

void FunctionWriter::countOperations(SourceLocation location, std::uint32_t operations)
{
    if (m_program.isProfile())
        countedLine(location).operations += operations;
}

void FunctionWriter::countFlops(SourceLocation location, QualType type, std::uint32_t flops, bool promotes)
{
    if (flops == 0 || !m_program.counts())
        return;
    CountedLine& line = countedLine(location);
    line.flops += flops;
    line.doubleFlops += isDouble(type) ? flops : 0;
    line.promotes |= (promotes || m_isNeedlesslyDouble) && isDouble(type);
}

void FunctionWriter::countBarrier()
{
    if (m_program.counts())
        ++m_counters.counterOf(m_block).barriers;
}

CountedAccess& FunctionWriter::addCountedAccess(const Place& place, AccessKind kind, AddressSpace space)
{
    const TokenSpan span = spanOf(place.expression);
    std::string text = spelt(std::span(m_source.tokens()).subspan(span.first, span.last + 1 - span.first));
    countOperations(place.location, 1);
    return m_counters.counterOf(m_block).accesses.emplace_back(
        CountedAccess{m_source.siteAt(place.location, std::move(text)), kind, space});
}

std::string FunctionWriter::countAccessIn(AddressSpace space, const Place& place, const Access& access, AccessKind kind)
{
    std::string hooks;
    for (const Piece& piece : piecesOf(place)) {
        const std::string where = fmt::format("{}, {} + {}", access.origin, access.offset, piece.offset);
        if (space == AddressSpace::Global && m_program.mapsTouches())
            hooks += fmt::format("kiln_touch(kiln_s, {}, {}, {:d}); ", where, piece.bytes, kind != AccessKind::Load);
        if (!m_program.counts())
            continue;
        const std::uint32_t word = m_counters.counterOf(m_block).sampleWords();
        CountedAccess& counted = addCountedAccess(place, kind, space);
        counted.bytes = piece.bytes;
        if (!m_program.isProfile() || space == AddressSpace::Constant || space == AddressSpace::Private)
            continue;
        const std::uint64_t whole = place.type->isRecordType() ? place.alignment : std::bit_floor(piece.bytes);
        counted.pieceBytes = std::min(whole, widestInstruction);
        std::string& sample = m_counters.block(m_block).sample;
        if (sample.empty())
            sample = newSlot("uint");
        hooks += fmt::format("kiln_trace(kiln_s, {}, {}, {}); ", sample, word, where);
    }
    return hooks;
}

std::string FunctionWriter::countAccess(const Place& place, const Access& access, AccessKind kind)
{
    if (isScaffolding(place) || !(m_program.counts() || m_program.mapsTouches()))
        return {};
    if (m_program.mapsTouches())
        narrowGranules(place);
    std::set<AddressSpace> spaces;
    for (const std::uint32_t region : place.root.roots)
        spaces.insert(m_facts.regions[region].space);
    if (place.space)
        spaces = {*place.space};
    // A private access matters only if its index keeps the array out of registers.
    if (!m_program.isProfile() || place.offset.empty())
        spaces.erase(AddressSpace::Private);
    std::string hooks;
    for (const AddressSpace space : spaces) {
        if (place.space)
            return countAccessIn(space, place, access, kind);
        const std::size_t outer = m_block;
        const std::string entry = beginBlock(outer);
        hooks += fmt::format("if ({}.space == {}) {{ {}{}}} ", access.origin, static_cast<int>(space), entry,
                             countAccessIn(space, place, access, kind));
        m_block = outer;
    }
    return hooks;
}

std::string FunctionWriter::countBytes(const Place& place, AccessKind kind, const std::string& bytes, bool isImage)
{
    if (!m_program.counts())
        return {};
    const std::uint32_t counter = m_counters.addByteCounter(m_block);
    CountedAccess& counted = addCountedAccess(place, kind, place.space.value_or(AddressSpace::Global));
    counted.byteCounter = counter;
    counted.isImage = isImage;
    return fmt::format("kiln_s->counts[{}] += {}; ", counter, bytes);
}

} // namespace kiln::instrument
