#pragma once

#include "core/translator/program_writer.h"

namespace kiln::cuda {

/// How a kernel is rewritten; rounds.cpp explains the terms.
struct KernelFlow
{
    bool hasRounds = false;
    bool isInStep = false; ///< around volatile shared memory
    std::set<const Stmt*> steppingLoops{}; ///< those that end each turn with a step
    std::set<const Stmt*> splitLoops{}; ///< those whose head needs statements

    // These count within one pass.
    int points = 0; ///< the resume points so far
    int lastStep = 0; ///< the last resume point that is a step
    int skips = 0; ///< the branches so far that may take a thread past a step
    bool isAtStep = false; ///< nothing has been written since the last one
};

/// Writes one specialisation of a function. A pointer's address space is that of whatever is assigned to it, which may
/// come after its first use, so the function is written repeatedly until no more spaces are found.
class FunctionWriter
{
public:
    FunctionWriter(ProgramWriter& program, Specialisation& function);

    void write();

private:
    struct Loop;
    /// An expression, and the statements that must run before it.
    struct Hoisted
    {
        Code code;
        std::string before;
    };
    struct ImageNames
    {
        std::string image, sampler;
    };

    // function_writer.cpp
    QualType resultType() const;
    void learn();
    void pass();
    void writeBody();
    std::string qualifier() const;
    /// Declares the object and the source's parameters. What the body must declare is added to `locals`.
    std::vector<std::string> parameters(std::string& locals);
    /// The slots of a private value, whose targets can be learnt.
    Slots slotsFor(const void* owner, QualType type);
    /// Makes both reach the same spaces.
    void unify(std::span<Cell* const> first, std::span<Cell* const> second, Where where);
    void flow(const Code& from, const Code& to, Where where);
    void note(const Traits& traits);
    std::string declare(QualType type, const Slots& slots, const std::string& name, Where use);
    std::string castTo(QualType type, const Slots& slots, Where use)
    {
        return "(" + declare(type, slots, "", use) + ")";
    }
    void line(Where where, const std::string& text);

    // variables.cpp
    /// Names a local variable, and returns it with the declared type: a reference is a pointer.
    Code addVariable(const VarDecl* variable);
    /// The text for a variable that is set by an initialiser, if at all.
    std::string declaration(const VarDecl* variable);
    void localDeclaration(const Decl* declared);
    Code nameUsed(const ValueDecl* named, const Expr* use);
    Code variableUsed(const VarDecl* variable, Where use);
    /// Returns a new variable.
    Code temporary(QualType type, Slots slots, Where use);
    /// Returns a new variable that holds the value, and adds the text that sets it to `before`.
    Code temporaryFor(const Code& value, QualType type, Where use, std::string& before);
    /// Returns an lvalue of C for an lvalue of C++. It may be Indirect.
    Code located(const Code& code, const Expr* source);
    /// Like located(), but the text is always an lvalue.
    Code place(const Expr* expression);

    // captures.cpp
    void capture(const VarDecl* variable, Where use);
    /// Declares a capture as parameters. What belongs in the body instead is added to `locals`.
    std::string declareCapture(const VarDecl* variable, std::string& locals);
    std::string declareImage(const VarDecl* parameter);
    std::string captureArguments(const VarDecl* variable, Where use);
    const ImageNames& imageUsed(const VarDecl* parameter, Where use);

    // statements.cpp
    /// A part of another statement is not `isWhole`.
    void statement(const Stmt* statement, bool isWhole = true);
    void announce(const Stmt* statement);
    void block(const Stmt* body, const std::string& opening, const std::string& closing = "}");
    void close(const std::string& closing);
    /// Writes what the head of an if or a switch declares, around `write`.
    void withHead(const Stmt* whole, std::initializer_list<const Stmt*> declarations,
                  const std::function<void()>& write);
    void branch(const IfStmt* choice, const std::string& lead);
    void label(const Stmt* statement, const std::string& text, const Stmt* next);
    void giveBack(const ReturnStmt* statement);
    /// If it is an assert or a trap, writes it and returns true.
    bool assertStatement(const Expr* statement);
    void assembly(const GCCAsmStmt* statement);

    // loops.cpp
    void loop(const Stmt* statement, const std::string& pragma);
    void plainLoop(const Loop& loop, const std::string& start);
    void splitLoop(const Loop& loop);
    void turn(const Loop& loop, const std::function<void()>& before, const std::function<void()>& after);
    std::string headPart(const Expr* part, const Loop& loop);

    // rounds.cpp
    /// Writes a kernel again if it needs rounds or sub-groups, or has an assert that must end the thread.
    void rewriteKernel();
    bool hasRounds() const { return m_flow && m_flow->hasRounds; }
    void inRounds();
    /// Ends the thread, or returns from a helper that is not inlined.
    bool showsWarpsToCheck() const;
    std::string exitText() const;
    Code barrier(Where where);
    /// Lets all threads come this far before any goes on. At an exchange, each then takes a value from its warp.
    void stepTogether(Where where, bool isExchange = false);
    Code warpFunction(const CallExpr* call, std::string_view form);
    /// Makes all threads synchronise before and after the next line.
    void noteVolatileUse();
    /// If the value uses volatile shared memory, all threads compute it before any acts on it.
    Code readInStep(const Code& value, QualType type, Where use);
    /// Writes code that only some threads may run.
    void conditionally(const std::function<void()>& write);
    std::string cutOfCycle();

    // inlining.cpp
    bool mustInline(const Specialisation& callee) const;
    /// Writes the callee's body, and gives the text of its result.
    std::string inlineCall(Where call, Specialisation callee, const std::vector<std::string>& arguments);
    /// `value` is empty if nothing is returned.
    std::string returnText(const std::string& value);
    Hoisted apart(const Expr* expression);
    /// Writes the statements, and then the expression after `lead`.
    void append(const Hoisted& hoisted, const std::string& lead, Where where);

    // arithmetic.cpp
    /// Gives the value a name, so that its text can appear more than once.
    Code repeatable(const Code& value, QualType type, Where use, std::string& before);
    /// Converts a value to a bool, or from a real to an integer.
    Code narrowed(const Code& value, QualType from, QualType to, Where use);
    /// Whether it is a shift whose count may reach the width of its type.
    bool mayShiftAllOut(const BinaryOperator* operation) const;
    /// `value` may go unevaluated, so it must have no side effects.
    Code shifted(const BinaryOperator* operation, const Code& value, const Code& count, std::string& before);

    // expressions.cpp
    Code expression(const Expr* expression);
    Code anyExpression(const Expr* source);
    /// The text of an expression whose value is not used.
    static std::string effectOf(const Code& code);
    Code constantIn(const Expr* expression);
    Code unary(const UnaryOperator* operation);
    Code binary(const BinaryOperator* operation);
    Code sequenced(const BinaryOperator* operation);
    Code choice(const ConditionalOperator* choice);
    Code member(const MemberExpr* access);
    /// A field or a base of an object. A field that is a reference is given as its pointer.
    Code partOf(const Code& whole, const RecordDecl* record, const Decl* part, Where use);

    // conversions.cpp
    Code conversion(const CastExpr* cast);
    Code pointerCast(const Code& pointer, QualType to, bool isWritten, const Expr* use);
    /// Where the pointer that an integer was made of points, or null.
    Cell* originOf(const Stmt* integer, int depth = 0) const;
    Code baseCast(const CastExpr* cast);

    // assignments.cpp
    Code step(const UnaryOperator* operation);
    void noteStore(const Code& target, const Expr* source);
    /// `compound` is null for a plain assignment.
    Code assignment(const Expr* left, const Expr* right, const CompoundAssignOperator* compound);

    // calls.cpp
    Code call(const CallExpr* call);
    Code compilersBuiltin(const CallExpr* call, const FunctionDecl* function);
    /// `values` has the object first, where the function takes one.
    Code helper(const Expr* call, const FunctionDecl* function, const std::vector<Code>& values,
                const Traits* counted = nullptr);
    std::vector<Code> argumentsFor(const Expr* call, const FunctionDecl* function, std::string& before);
    /// A value of `type` or, for a reference, the pointer that stands for it.
    Code bound(const Expr* value, QualType type);

    // builtins.cpp
    Code builtin(const CallExpr* call, const FunctionDecl* function, const std::string& form);
    std::vector<Code> builtinArguments(const CallExpr* call);
    Code print(const CallExpr* call);
    Code image(const CallExpr* call, const FunctionDecl* function, const std::string& form);
    std::string report(Where where, std::string_view condition) const;

    // objects.cpp
    /// A value that may be a list in braces, as only a declaration or another list can take.
    Code initialiser(const Expr* value);
    Code listOf(const Expr* whole, std::span<const Expr* const> values);
    Code elementsOf(const Expr* whole, const std::function<Code(std::uint64_t)>& element, std::uint64_t count);
    Code compound(const Expr* value);
    /// The value of a call of a trivial copy constructor or assignment.
    Code copyOf(const Expr* source);
    /// The text that runs a constructor on one object.
    /// Makes an object in a temporary. Unless it stays there, it is then copied byte for byte.
    Code constructAside(const CXXConstructExpr* construction, bool staysThere);
    std::string construct(const Code& object, const CXXConstructExpr* construction);
    void initialise(const Code& object, QualType type, const Expr* value, Where where);
    void initialiseMembers(const CXXConstructorDecl* constructor);
    void bindCaptures(const CXXRecordDecl* closure);

    ProgramWriter& m_program;
    TypeWriter& m_types;
    const ASTContext& m_context;
    Specialisation& m_function;
    FunctionWriter* m_root = this; ///< the kernel's writer, in an inlined helper
    KernelFlow* m_flow = nullptr; ///< while a kernel is rewritten, and in the helpers that are inlined into it
    bool m_hasLearnt = false;
    bool m_isSettled = false; ///< every space is known
    std::string m_labelSuffix; ///< of an inlined helper; empty for any other function
    std::string m_result; ///< the variable that an inlined helper returns its value in

    // The members below belong to one pass over the function.
    std::map<const void*, int> m_uses; ///< how many sets of cells each owner has asked for
    std::map<const ValueDecl*, Code> m_variables;
    std::map<const VarDecl*, ImageNames> m_images;
    std::optional<Code> m_this;
    Slots m_parameterTargets, m_resultSlots;
    std::map<const OpaqueValueExpr*, Code> m_opaqueValues;
    std::map<const Stmt*, Cell*> m_addresses; ///< for each cast of a pointer to an integer, where that pointed
    std::uint64_t m_elementIndex = 0; ///< in the array that is being copied
    Names m_outerNames, m_innerNames; ///< the names visible in the whole function, and the rest
    std::string m_text;
    std::string m_temporaries; ///< their declarations
    Diagnostic m_next; ///< the position that a compiler will assume for the next line
    int m_depth = 0, m_nesting = 0, m_labels = 0;
    std::vector<std::string> m_continues; ///< the text of a continue, for each open loop
    int m_copies = 0; ///< the variables so far that stand in for an lvalue without an address
    const Stmt* m_tail = nullptr; ///< the statement after which the function ends
    bool m_usesVolatile = false; ///< since the last line
};

/// The type that a method takes its object as, or a null type. The toolkit's constant methods take a copy, so that the
/// read of a buffer stays at the user's line.
QualType objectTypeOf(const FunctionDecl* function, TypeWriter& types);
/// Looks through what only marks an expression, such as brackets and the end of a temporary's life.
const Expr* bare(const Expr* expression);
/// The call of a constructor that has code, if the value is one.
const CXXConstructExpr* constructionIn(const Expr* value);
/// The result of an operator that, in C++, is the `place` that `source` gave.
Code resultAt(Code result, const Code& place, const Expr* source);

enum class Storage : std::uint8_t {
    Function,
    Shared,
    DynamicShared, ///< an argument of the kernel
    Program, ///< a constant
    ConstantArgument,
    DeviceArgument,
};
Storage storageOf(const VarDecl* variable);
std::string alignmentAttribute(const VarDecl* variable);

} // namespace kiln::cuda
