#pragma once

#include "core/instrumenter/gotos.h"
#include "core/instrumenter/program_context.h"

namespace kiln::instrument {

using ::clang::CallExpr;
using ::clang::Expr;
using ::clang::SourceLocation;
using ::clang::Stmt;
using ::clang::VarDecl;

/// An instrumented expression. `origin` and `unset` have no side effects, and hold once `code` has run.
struct Value
{
    std::string code;
    std::string origin{}; ///< a kiln_origin, for a pointer, an image, a sampler or an integer made from a pointer
    Roots roots{};
    std::string unset{}; ///< its mask; empty if all of it is known to be set
    bool isVarying = false;
};

/// An lvalue, as the pointer or variable that it starts from and the way from there.
struct Place
{
    struct Row
    {
        std::string index;
        std::uint64_t length = 0;
    };

    QualType type;
    SourceLocation location;
    std::string lvalue; ///< has no side effects once `setup` has run
    std::string setup{};
    const VarDecl* variable = nullptr;
    std::string pointer{}; ///< with neither this nor a variable, it lies in a literal
    Value root{}; ///< the pointer's or the literal's value, or the variable's region
    std::optional<AddressSpace> space{};
    std::string offset{}; ///< the terms that are known only at run time, each with a plus sign
    std::int64_t fixedOffset = 0;
    std::vector<Row> rows{};
    std::vector<unsigned> lanes{}; ///< that a swizzle picks from the vector at the offset
    MaskShape shape{}; ///< of what is accessed; under a swizzle, of the whole vector
    std::uint64_t alignment = 1;
    bool isVarying = false;
    const Expr* expression = nullptr;
    /// Writes the statement that stores a value, where that is not an assignment to `lvalue`.
    std::function<std::string(const std::string&)> store{};
};

/// Bytes of a place that lie together.
struct Piece
{
    std::uint64_t offset = 0, bytes = 0;
};

/// A swizzle touches only its own lanes.
std::vector<Piece> piecesOf(const Place& place);

/// The names under which the statements in `setup` have checked a place.
struct Access
{
    std::string setup, isAllowed, origin, offset;
    std::uint32_t site = 0;
};

/// Writes the instrumented copy of one function. Each group of members below is in the file that its comment names.
class FunctionWriter
{
public:
    FunctionWriter(ProgramContext& program, const ::clang::FunctionDecl* definition, bool isKernel);

    // functions.cpp
    /// The helper's header, from one of its declarations.
    std::string helperHeader(const ::clang::FunctionDecl* declaration);
    std::string helper();
    std::string kernel(InstrumentedKernel& description);

private:
    TokenSpan parameterSpan(const ::clang::FunctionDecl* declaration) const;
    std::string body(const std::string& prologue, const std::string& epilogue);
    std::string kernelPrologue(InstrumentedKernel& description);
    std::string receiveParameters();
    Value callHelper(const CallExpr* call, const ::clang::FunctionDecl* callee);
    std::string returnStatement(const ::clang::ReturnStmt* statement);

    // variables.cpp
    std::string newName();
    /// A variable at the top of the function, which is therefore in reach of all its expressions.
    std::string newSlot(std::string_view type, std::string_view start = "0");
    ValueFacts& factsOf(const ::clang::Decl* declaration);
    bool isInMemory(const VarDecl* variable);
    std::string originSlot(const VarDecl* variable);
    /// Empty if the variable is always set.
    std::string maskSlot(const VarDecl* variable);
    Value regionValue(const VarDecl* variable, bool hasAddress);
    void noteAssignment(const VarDecl* variable, const Value& value);
    /// The expressions that give a variable's shadows a value's origin and mask, each followed by a comma.
    std::string copyShadows(const VarDecl* variable, const Value& value);
    std::string makeKnown(const VarDecl* variable);
    std::string declaration(const ::clang::DeclStmt* statement);

    // expressions.cpp
    Value value(const Expr* expression);
    /// The code of a value that is used in a way which needs it to be set.
    std::string use(const Value& value, const Expr* expression, std::string action);
    std::string verbatim(const Stmt* statement) const;
    TokenSpan spanOf(const Stmt* statement) const;
    Value spliced(const Expr* expression);
    Value cast(const ::clang::CastExpr* cast);
    Value decay(const Expr* array, QualType pointerType);
    Value addressOf(const Place& target, std::string_view symbol);
    Value lookedUp(Value pointer, QualType type);
    Value rebased(Value pointer, QualType from, QualType to);
    Value sampler(const Expr* expression);
    Value literal(const Expr* expression, const ::clang::InitListExpr* list);
    Value conditional(const ::clang::ConditionalOperator* conditional);
    Value statementExpression(const ::clang::StmtExpr* expression);

    // arithmetic.cpp
    Value unary(const ::clang::UnaryOperator* unary);
    Value binary(const ::clang::BinaryOperator* binary);
    Value assignment(const ::clang::BinaryOperator* assignment);
    /// Empty if the operation needs no check.
    std::string checkedOperation(::clang::BinaryOperatorKind operation, QualType type, SourceLocation location,
                                 const Value& left, const Value& right);
    std::string isSought(QualType type, const std::string& name);
    /// Wraps `code`, which uses the named operands, to notice when it makes a NaN out of none.
    std::string watched(QualType type, SourceLocation location, const std::string& code,
                        const std::vector<std::pair<QualType, std::string>>& operands);
    void countOperator(::clang::BinaryOperatorKind operation, SourceLocation location, QualType type,
                       bool promotes = false);

    // places.cpp
    Place place(const Expr* expression);
    Place pointee(const Expr* pointer);
    void index(Place& place, const Expr* index, std::uint64_t stride, std::optional<std::uint64_t> length,
               std::string& name);
    Place element(const ::clang::ArraySubscriptExpr* subscript);
    Place member(const ::clang::MemberExpr* member);
    Place swizzle(const ::clang::ExtVectorElementExpr* swizzle);

    // accesses.cpp
    bool isInRegister(const Place& place);
    Access check(const Place& place, std::string action);
    std::string recordAccess(const Place& place, const Access& access, bool isWrite, const std::string& hash);
    /// Returns the hooks of a read, and gives `value` its mask.
    std::string readHooks(const Place& place, const Access& access, Value& value);
    std::string writeHooks(const Place& place, const Access& access, const Value& value);
    void narrowGranules(const Place& place);
    void noteWrite(const Place& place);
    std::string hashOf(QualType type, const std::string& name);
    Value load(const Place& place);
    /// `change` gets the old value, whose code is a name. It returns the new one, whose code assigns to that name.
    Value modify(const Place& place, bool reads, const std::function<Value(const Value&)>& change,
                 bool yieldsOld = false);
    Value store(const Place& place, const Value& value);

    // builtins.cpp
    Value call(const CallExpr* call);
    Value plainBuiltin(const CallExpr* call, std::string_view name);
    Value unknownFunction(const CallExpr* call, std::string_view name);
    Value vectorAccess(const CallExpr* call, std::string_view name);
    Value secondResult(const CallExpr* call, std::string_view name);
    Value atomic(const CallExpr* call, std::string_view name);
    Value image(const CallExpr* call, std::string_view name);
    /// Evaluates an argument into a new variable, unless it is a constant or cannot be held in one.
    Value hold(const Expr* argument, Value value, std::string& setup);
    std::string gap(SourceLocation location, std::string what);
    void makeOpaque(const Roots& roots);

    // synchronisation.cpp
    Value barrier(const CallExpr* call, std::string_view name);
    Value fence(const CallExpr* call, std::string_view name);
    Value asynchronousCopy(const CallExpr* call, const std::string& event);
    Value waitForCopies(const CallExpr* call);
    /// The value of what is assigned to the event that has this lvalue.
    Value event(const Expr* expression, const std::string& lvalue);
    /// The statement that must come before a call that the whole group makes.
    std::string arrive(SourceLocation location);

    // counting.cpp
    /// The code from here on is a new block. Returns the statement that begins it.
    std::string beginBlock(std::optional<std::size_t> parent, const Stmt* branch = nullptr);
    /// For an expression that may run when those around it do not.
    std::string conditionally(const Stmt* branch, const std::function<std::string()>& write);
    /// For a statement with blocks of its own. The block before it goes on after it, unless a jump leaves it.
    std::string rejoined(const Stmt* branch, const std::function<std::string()>& write);
    /// For a loop. `write` gets the expression that begins a turn.
    std::string turning(const std::function<std::string(const std::string&)>& write);
    /// Returns the statement that must come just before the call.
    std::string countCall(const CallExpr* call, const ::clang::FunctionDecl* callee);
    CountedLine& countedLine(SourceLocation location);
    void countOperations(SourceLocation location, std::uint32_t operations);
    void countFlops(SourceLocation location, QualType type, std::uint32_t flops, bool promotes);
    void countBarrier();
    CountedAccess& addCountedAccess(const Place& place, AccessKind kind, AddressSpace space);
    std::string countAccessIn(AddressSpace space, const Place& place, const Access& access, AccessKind kind);
    /// Returns the access's hooks.
    std::string countAccess(const Place& place, const Access& access, AccessKind kind);
    /// For an access whose size is known only at run time.
    std::string countBytes(const Place& place, AccessKind kind, const std::string& bytes, bool isImage);

    // tracing.cpp: each gives no code unless the program is traced.
    /// Null for a variable that the debugger does not show. It is valid until the next call.
    const TracedValue* traced(const VarDecl* variable);
    TracedValue slotFor(std::string name, QualType type, bool isHeld, std::uint64_t mostBytes, bool hasFlag);
    /// The statement that records a value, whose code is a name.
    std::string keep(const TracedValue& slot, const Value& value);
    /// An expression that records all of a variable, followed by a comma.
    std::string keepVariable(const VarDecl* variable, bool isSet = true);
    /// The statements that follow a declaration, or the start of a function for its parameters.
    std::string keepDeclared(const VarDecl* variable);
    std::string keepPart(const Place& place, const Access& access);
    /// The statements that record what the other work-items have left in the kernel's local variables.
    std::string keepLocalVariables();
    /// The statement that lets the debugger's memory view find a region.
    std::string offerMemory(const VarDecl* variable);
    /// Wraps a call of a helper, so that its steps lie a frame deeper.
    std::string inFrame(const ::clang::FunctionDecl* callee, const std::string& call);

    // marked_expressions.cpp
    std::string marked(const Marks::Mark& mark, const Expr* whole);
    /// Empty if the user's expression may be evaluated here.
    std::string objectionTo(const Expr* expression, bool isForAll);
    std::string watch(const Marks::Mark& mark, const Expr* expression, std::string error);
    std::string probeOrCondition(const Marks::Mark& mark, const Expr* expression, std::string error);

    // statements.cpp
    std::string statement(const Stmt* statement);
    std::string statements(const ::clang::CompoundStmt* block, std::size_t count);
    std::string sequence(std::span<Stmt* const> statements, std::size_t previousToken);
    std::string label(const Stmt* statement);
    std::string control(const Stmt* statement);
    std::string goTo(const ::clang::GotoStmt* go);
    /// The body's last statement with a barrier, if a return can skip it and more code follows it.
    const Stmt* lastSkippableBarrier();
    bool endsTogether(const Stmt* side);
    const Stmt* lastBarrierWithTail(std::span<Stmt* const> code);
    std::string branch(const ::clang::IfStmt* branch);
    std::string selection(const ::clang::SwitchStmt* selection);
    std::string loop(const Stmt* loop);
    std::string assembly(const ::clang::GCCAsmStmt* assembly);

    // scopes.cpp
    /// A jump, kept apart from its text so that a scope which it leaves can put it off until its own end.
    struct Jump
    {
        Scope target;
        std::string keyword;
        bool operator==(const Jump&) const = default;
    };
    struct OpenScope
    {
        Scope scope;
        BarrierIntervals::Interval head = 0;
        std::size_t block = 0; ///< that it begins in
        bool votesOnExits = false, isWrapped = false;
        std::string label{}, way{};
        std::string nextTurn{}; ///< of a loop of gotos
        std::vector<Jump> exits{};
        const Stmt* skippableBarrier = nullptr; ///< Jumps after it leave through kiln_meet().
    };
    std::string inScope(Scope scope, const std::function<std::string()>& write);
    std::vector<const Stmt*> statementsOf(Scope scope) const;
    bool isOpen(Scope scope) const;
    /// The jump of a work-item that has come to a barrier without its group.
    std::string flight() const;
    bool isFollowedByBarrier(Scope scope);
    /// The code of the condition of the innermost scope.
    std::string condition(const Expr* expression, bool isSwitch = false);
    std::string vote(SourceLocation location, const std::string& way, bool isPerhapsApart, bool leavesLoop);
    std::string jump(const Jump& jump);
    std::string jumpText(const Jump& jump);
    Jump breakOrContinue(bool isBreak) const;
    bool isSplitSince(const VarDecl* variable);
    bool mayBeApart(std::size_t innerScopesLeftOut = 0);
    bool canVote() const;
    /// The gap for a branch that a barrier may depend on, in a function that cannot vote.
    std::string unvotedBranch(SourceLocation location);

    ProgramContext& m_program;
    FlatSource& m_source;
    Types& m_types;
    Facts& m_facts;
    BarrierIntervals& m_intervals;
    Counters& m_counters;
    const ::clang::FunctionDecl* m_function;
    bool m_isKernel;
    std::vector<GotoRange> m_gotoRanges;
    bool m_hasWildGoto = false; ///< one that has no range
    const Stmt* m_skippableBarrier = nullptr; ///< Returns after it go through kiln_meet().
    std::string m_slots;
    std::map<const VarDecl*, std::string> m_origins, m_masks;
    std::vector<const VarDecl*> m_localVariables; ///< so far
    std::set<std::uint32_t> m_probes; ///< that this function has so far
    std::size_t m_names = 0;
    std::size_t m_block = 0;
    std::string m_turn = "kiln_turn"; ///< the innermost loop's variable, or the function's
    std::size_t m_outermostTarget = SIZE_MAX; ///< of the jumps so far, as a position in `m_scopes`
    std::size_t m_checks = 0; ///< so far
    bool m_isNeedlesslyDouble = false; ///< the operand of a cast for which isNeedlesslyDouble() holds is being written
    std::vector<OpenScope> m_scopes; ///< outermost first
};

// masks.cpp: each takes and gives the text of a mask, which is empty for 0.
std::string eitherMask(const std::string& first, const std::string& second);
std::string maskOrZero(const std::string& mask);
/// The mask of a value of `to` lanes, which is unset if any or, with `needsAll`, each of `from` lanes is.
std::string spreadMask(const std::string& mask, unsigned from, unsigned to, bool needsAll = false);
std::string pickLanes(const std::string& mask, const std::vector<unsigned>& lanes);
/// The inverse of pickLanes(), with 0 in the other lanes.
std::string placeLanes(const std::string& mask, const std::vector<unsigned>& lanes);

/// The layout of a finished draft, with a reason for each expression that is missing from a site.
TraceLayout withErrors(TraceLayout layout, const ProgramContext& program);
/// The first of a place's bytes, as a pointer to uchar. It must not lie in a literal.
std::string bytesAt(const Place& place);

/// The variable that an address or an lvalue starts from, if one does.
const VarDecl* baseVariable(const Expr* expression);
std::string originOrNone(const Value& value);
/// Whether it is a float that becomes a double without a cast.
bool isPromoted(const Expr* operand);
/// Whether it makes a float of a value that only its constants have made a double, such as `i * M_PI`.
bool isNeedlesslyDouble(const ::clang::CastExpr* cast);

} // namespace kiln::instrument
