#pragma once

#include "core/language/cuda/type_writer.h"

#include <list>

namespace kiln::cuda {

/// A function as it is for one choice of its parameters' spaces.
struct Specialisation
{
    CXCursor function{};
    std::vector<Spaces> parameters{};
    std::string name{};
    bool isKernel = false;
    Spaces result{};
    /// The variables that OpenCL has no place for outside a kernel, which are handed down as further arguments.
    std::vector<CXCursor> captures{};
    bool returnsCopy = false; ///< in place of a const reference: see Code::isCopy
    bool hasBarrier = false;
    bool isDone = false;
};

/// What the functions of one translation share.
class ProgramWriter
{
public:
    ProgramWriter(const CudaUnit& unit, const Dialect& dialect, bool mayAlias);

    void addKernel(CXCursor kernel);
    /// Translates it unless that has been done. `call` is where a refusal points, if not into the user's own code.
    const Specialisation& specialise(CXCursor function, const std::vector<Spaces>& parameters, CXCursor call);
    /// The name of a variable that becomes a program-scope constant.
    std::string constantFor(CXCursor variable);
    void warn(CXCursor cursor, const std::string& message);
    void noteZeroed(const std::string& name) { m_zeroed.insert(name); }
    void needLongAtomics() { m_hasLongAtomics = true; }

    const CudaUnit& unit() const { return m_unit; }
    TypeWriter& types() { return m_types; }
    const Names& names() const { return m_names; }
    const std::vector<Diagnostic>& warnings() const { return m_warnings; }
    const std::set<std::string>& zeroed() const { return m_zeroed; }
    std::string finish();

private:
    void write(Specialisation& specialisation);

    const CudaUnit& m_unit;
    Names m_names;
    TypeWriter m_types;
    ByCursor<std::string> m_kernelNames, m_constantNames;
    std::list<Specialisation> m_functions;
    std::string m_constants, m_text;
    std::vector<Diagnostic> m_warnings;
    std::set<std::string> m_zeroed;
    bool m_hasLongAtomics = false;
};

} // namespace kiln::cuda
