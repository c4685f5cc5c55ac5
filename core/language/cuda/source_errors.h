#pragma once

#include "core/language/cuda/syntax.h"

#include <map>
#include <set>

namespace kiln::cuda {

struct SourceError
{
    Place place; ///< in the user's files, if the error relates to one
    std::string message;
    Position position{}; ///< where clang found it, which may be in a standard header
};

/// What lies at namespace scope in a translation unit.
struct Outline
{
    std::vector<CXCursor> declarations; ///< the user's
    std::vector<CXCursor> libraryDeclarations;
    std::vector<CXCursor> macros;
    std::vector<std::string> files; ///< the user's
};

/// Tells which of clang's errors can change device code. Host code has many, since the toolkit's API is not declared.
///
/// - A preprocessor error can change anything.
/// - An error in a function's body concerns that function alone, unless the compiler itself may have to evaluate it.
/// - Any other error may have lost or altered a declaration, and then clang picks another overload, specialisation
///   or type in silence. So it concerns all code that uses the declaration's name, directly or through others.
class SourceErrors
{
public:
    /// Both must outlive this.
    SourceErrors(CXTranslationUnit unit, const Outline& outline);

    /// The errors that make every kernel unreliable.
    const std::vector<SourceError>& fatal() const { return m_fatal; }
    /// The errors that arose only where a function template was instantiated for a 16-bit float.
    const std::vector<SourceError>& inHalfInstances() const { return m_inHalfInstances; }
    /// The first error inside a declaration.
    const SourceError* within(CXCursor declaration) const;
    /// The first error that concerns a name which this code uses.
    const SourceError* behind(CXCursor code) const;

private:
    void add(CXDiagnostic diagnostic, const Outline& outline);
    void blameNames(const SourceError& error, const std::vector<CXCursor>& owners);
    const SourceError* search(CXCursor code, std::set<std::string>& seen) const;

    std::vector<SourceError> m_fatal, m_inHalfInstances, m_others;
    std::vector<SourceError> m_inDeclarations; ///< the other errors that are outside any function's body
    std::map<std::string, SourceError> m_byName;
    std::multimap<std::string, CXCursor> m_declarations; ///< the user's, by name
};

} // namespace kiln::cuda
