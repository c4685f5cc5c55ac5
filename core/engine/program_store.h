#pragma once

#include "core/model/program.h"
#include "core/opencl/program.h"

#include <map>

namespace kiln {

/// The programs that are built for one device, by name.
class ProgramStore
{
public:
    struct Entry
    {
        BuildUnits units;
        cl::Program program;
        DriverBuild result;
        std::vector<cl::Kernel> kernels; ///< in the order of result.kernels
        bool hasVariables = false;
        std::string binary{}; ///< kept once resetVariables() has needed it
    };

    /// Does nothing if the name's units are unchanged.
    DriverBuild build(const cl::Context& context, const std::string& name, const BuildUnits& units);
    /// Builds one of Kiln's own sources, and throws an Error if that fails.
    void buildInternal(const cl::Context& context, const std::string& name, const std::string& text);

    bool hasVariables(const std::string& program) const { return m_entries.at(program).hasVariables; }
    /// Gives a program's variables their initial values again, if any of its kernels has run. The kernels keep their
    /// addresses, and lose their arguments.
    void resetVariables(const cl::Context& context, const std::string& program);

    std::string binary(const std::string& program) const;
    const cl::Kernel& kernel(const std::string& program, const std::string& kernel) const;
    const std::map<std::string, Entry>& entries() const { return m_entries; }

private:
    std::map<std::string, Entry> m_entries;
};

} // namespace kiln
