#pragma once

#include "core/language/cuda/divergence.h"
#include "core/language/cuda/program_writer.h"

namespace kiln::cuda {

/// How a kernel is rewritten; rounds.cpp explains the terms.
struct KernelFlow
{
    Divergence divergence = Divergence::None;
    bool isInStep = false;
    int points = 0; ///< the number of resume points so far
    int lastStep = 0; ///< the last resume point that is a step
    int inlinedCalls = 0;

    bool hasRounds() const { return divergence != Divergence::None || isInStep; }
};

/// Writes one specialisation of a function. A pointer's address space is that of whatever is assigned to it, which may
/// come after its first use, so the function is written repeatedly until no more spaces are found.
class FunctionWriter
{
public:
    FunctionWriter(ProgramWriter& program, Specialisation& function);

    std::string write();
    std::string writeConstant(CXCursor variable, const std::string& name);

private:
    /// What a name in the source stands for.
    struct Variable
    {
        std::string name;
        Spaces* spaces = nullptr;
        bool isIndirect = false; ///< the name is that of a pointer to it
        bool isDecayed = false; ///< a parameter that is written as an array
    };

    // function_writer.cpp
    CXType resultType() const;
    void pass(const Node& body);
    std::string qualifier() const;
    /// Declares the source's parameters, then the captures. Captures that the body declares are added to `locals`.
    std::vector<std::string> parameters(std::string& locals);
    std::string copiesOfStructs();
    /// Gives `to`, or the variable that it names, the target address spaces of `from`.
    void flow(const Code& from, const Code& to, CXCursor where);
    void line(const Node& node, const std::string& text) { line(node.cursor, text); }
    void line(CXCursor cursor, const std::string& text);

    // variables.cpp
    const Variable& addVariable(CXCursor declaration, const Spaces& spaces);
    /// Returns an empty string for a variable that is declared elsewhere, or not at all.
    std::string localDeclaration(CXCursor declaration);
    Code nameUsed(const Node& reference);
    Code variableUsed(CXCursor declaration, CXCursor use);
    const Variable& capture(CXCursor declaration, CXCursor use);
    /// Declares a capture as a parameter. If it belongs in the body instead, this sets `local` and returns nothing.
    std::string declareCapture(CXCursor declaration, std::string& local);

    // statements.cpp
    void statement(const Node& node);
    void block(const Node& node, const std::string& opening, const std::string& closing = "}");
    void ifStatement(const Node& node);
    void branch(const Node& node, const std::string& lead);
    void loop(const Node& node);
    void rangeLoop(const Node& node);
    void giveBack(const Node& node);
    void anyStatement(const Node& node);
    /// If the node is an assert, writes it and returns true.
    bool assertStatement(const Node& node);

    // rounds.cpp
    /// Writes a kernel again if it needs rounds, or has an assert that must end the thread.
    void rewriteKernel(const Node& body);
    bool hasRounds() const { return m_flow && m_flow->hasRounds(); }
    void inRounds(const Node& body);
    /// Ends the thread, or returns from a helper that is not inlined.
    std::string exitText() const;
    void barrierStatement(const Node& node);
    /// Lets all threads come this far before any goes on.
    void stepTogether(CXCursor where);
    /// Makes all threads synchronise before and after the next line.
    void noteVolatileUse();
    /// If the value uses volatile shared memory, all threads compute it before any acts on it.
    Code readInStep(const Code& value, CXType type, CXCursor use);
    std::string cutOfCycle();

    // inlining.cpp
    /// Also adds what the callee does to what this function does.
    bool mustInline(const Node& call, const Specialisation& callee);
    /// Writes the callee's body, and gives the text of its result.
    std::string inlineCall(const Node& call, Specialisation callee, const std::vector<std::string>& arguments);
    /// `value` is empty if nothing is returned.
    std::string returnText(const std::string& value) const;

    // arithmetic.cpp
    /// Gives the value a name, so that its text can appear more than once.
    Code repeatable(const Code& value, CXType type, CXCursor use, std::string& before);
    /// Converts a value to a bool, or from a real to an integer.
    Code narrowed(const Code& value, CXType from, CXType to, CXCursor use);
    /// `value` may go unevaluated, so it must have no side effects.
    Code shifted(const Node& operation, const Code& value, const Code& count, std::string& before);

    // expressions.cpp
    Code expression(const Node& node);
    Code constantIn(const Node& node);
    Code conversion(const Node& node, bool isExplicit);
    Code unary(const Node& node);
    Code binary(const Node& node);
    /// Translates an operand that may go unevaluated, or must be evaluated after another.
    Code laterOperand(const Node& node);
    Code choice(const Node& node);
    Code member(const Node& node);

    // assignments.cpp
    Code step(const Node& node);
    void noteStore(const Code& target, const Node& source);
    Code assignment(const Node& node, const Node& left, const Node& right);
    /// Returns a new variable that holds the value, and adds the text that sets it to `before`.
    Code temporaryFor(const Code& value, CXType type, CXCursor use, std::string& before);

    // calls.cpp
    Code call(const Node& node);
    /// Converts between a dim3 and a uint3.
    Code sameFields(const Node& node, const Node& source);
    Code builtin(const Node& node, const std::string& form, CXCursor function, const std::vector<Node>& arguments);
    Code helper(const Node& node, CXCursor function, const std::vector<Node>& arguments);
    /// A value of `type` or, for a reference, the pointer that stands for it.
    Code bound(const Node& value, CXType type);

    // initialisers.cpp
    Code initialiser(const Node& value, CXType type);
    std::string braced(std::span<const Node>& values, CXType type, CXCursor use);
    Code compound(std::span<const Node> values, CXType type, CXCursor use);

    ProgramWriter& m_program;
    TypeWriter& m_types;
    Specialisation& m_function;
    ByCursor<Spaces> m_spaces; ///< of variables, as far as they are known
    bool m_hasLearnt = false;
    bool m_isSettling = false; ///< pointers whose space is still unknown are now taken as global
    bool m_isConstant = false;
    KernelFlow* m_flow = nullptr; ///< while a kernel is rewritten, and in the helpers that are inlined into it
    std::string m_labelSuffix; ///< of an inlined helper; empty for any other function
    std::string m_result; ///< the variable that an inlined helper returns its value in

    // The members below belong to one pass over the function.
    ByCursor<Variable> m_variables;
    Names m_outerNames, m_innerNames; ///< the names visible in the whole function, and the rest
    std::string m_text;
    std::string m_temporaries; ///< declarations of the temporaries that references are bound to
    Place m_next; ///< the position that a compiler will assume for the next line
    int m_depth = 0;
    Spaces m_listSpaces; ///< of the array of pointers whose list is being written
    std::string m_pragma; ///< for the loop that comes next
    bool m_opensLoop = false; ///< the block that comes next is a loop's body
    bool m_isConditional = false; ///< the expression is not evaluated just once, so it cannot move before its statement
    bool m_usesVolatile = false; ///< since the last line
    std::size_t m_endOfStep = SIZE_MAX; ///< the offset in m_text where the last step ends
};

/// Whether it is a shift whose count may reach the width of its type.
bool mayShiftAllOut(const Node& operation);

/// The result of an operator that, in C++, is the `place` that `source` gave.
Code resultAt(Code result, const Code& place, const Node& source);

} // namespace kiln::cuda
