#pragma once

#include "core/instrumenter/flat_source.h"

#include <map>
#include <set>

namespace kiln::instrument {

/// Puts marks into a program where a work-item can stop, and has Clang read the user's expressions there.
///
/// A mark is the expression `(get_work_dim(), (E))`, which Clang cannot fold away. E is one of the user's, or 0 for a
/// stop.
class Marks
{
public:
    struct Mark
    {
        std::uint32_t site = 0;
        std::optional<std::uint32_t> expression{};
    };

    /// The expressions as FlatSource can take them. One that it cannot is left empty, and gets its error here later.
    static std::vector<std::string> textsOf(const InstrumenterOptions& options);

    /// Changes the source's tokens and its tree, if the instrumentation needs marks.
    Marks(FlatSource& source, const ProgramSource& program, const InstrumenterOptions& options);

    const Mark& operator[](std::uint32_t number) const { return m_marks[number]; }
    /// With the sites, and with what is known of the expressions before any is written.
    const TraceLayout& layout() const { return m_layout; }
    /// Why an expression has no mark at a site, or else empty.
    std::string errorAt(std::uint32_t site, std::uint32_t expression) const;
    /// The wanted kernels that can come to a site.
    const std::vector<std::string>& kernelsOf(std::uint32_t site) const { return m_kernels[site]; }

private:
    /// Text to go before a token: a site's marks, or else a brace.
    struct Insertion
    {
        std::size_t before = 0;
        std::optional<std::uint32_t> site{};
        std::string text{}; ///< after the marks
    };

    void findSites();
    void visit(const ::clang::Stmt* statement);
    void visitBody(const ::clang::Stmt* statement);
    void visitLoop(const ::clang::Stmt* loop);
    void addSite(TokenSpan span, bool isLoopTest, std::string after = {});
    void chooseMarks();
    std::vector<FlatSource::Token> expressionTokens(std::uint32_t expression) const;
    /// Returns whether Clang took them all. Otherwise those that it refused are left out the next time.
    bool insert(const std::vector<FlatSource::Token>& original);

    FlatSource& m_source;
    const ProgramSource& m_program;
    const InstrumenterOptions& m_options;
    TraceLayout m_layout;
    std::vector<Insertion> m_insertions;
    std::vector<Mark> m_marks; ///< by site
    std::vector<std::vector<std::string>> m_kernels;
    std::map<std::pair<std::uint32_t, std::optional<std::uint32_t>>, std::string> m_errors; ///< by site and expression
    const ::clang::FunctionDecl* m_function = nullptr;
    bool m_isAnnounced = false; ///< see statementMark
    std::map<const ::clang::FunctionDecl*, std::vector<std::string>> m_callers;
};

/// The definitions that a statement calls, directly or not.
std::set<const ::clang::FunctionDecl*> functionsCalledBy(const ::clang::Stmt* statement);

} // namespace kiln::instrument
