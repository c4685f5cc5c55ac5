#pragma once

#include "core/language/cuda/type_writer.h"

#include <list>

namespace kiln::cuda {

/// One version of a function, for one choice of its parameters' address spaces.
struct Specialisation
{
    CXCursor function{};
    std::vector<Spaces> parameters{};
    std::string name{};
    bool isKernel = false;
    Spaces result{};
    /// The variables that OpenCL does not allow outside a kernel, which are passed down as extra arguments.
    std::vector<CXCursor> captures{};
    bool returnsCopy = false; ///< in place of a const reference: see Code::isCopy
    // These three flags also cover the functions that it calls.
    bool hasBarrier = false;
    bool readsVolatile = false; ///< in shared memory
    bool hasAssert = false;
    ByCursor<Spaces> variables{};
    bool isDone = false;
};

class ProgramWriter
{
public:
    ProgramWriter(const CudaUnit& unit, const Dialect& dialect, bool isChecked, bool mayAlias);

    void addKernel(CXCursor kernel);
    /// Translates the function if that has not been done. An error that is not in the user's code points at `call`.
    const Specialisation& specialise(CXCursor function, const std::vector<Spaces>& parameters, CXCursor call);
    /// The name of a variable that becomes a program-scope constant.
    std::string constantFor(CXCursor variable);
    void noteZeroed(const std::string& name) { m_zeroed.insert(name); }
    void needLongAtomics() { m_hasLongAtomics = true; }

    const CudaUnit& unit() const { return m_unit; }
    TypeWriter& types() { return m_types; }
    const Names& names() const { return m_names; }
    /// The device runs warps in step, and its barriers do not wait for threads that have returned.
    bool isNvidia() const { return m_isNvidia; }
    bool isChecked() const { return m_isChecked; }
    /// The device aligns a local argument no further than its type asks.
    bool packsLocalArguments() const { return m_packsLocalArguments; }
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
    std::set<std::string> m_zeroed;
    bool m_isNvidia, m_packsLocalArguments, m_isChecked;
    bool m_hasLongAtomics = false;
};

} // namespace kiln::cuda
