#pragma once

#include "core/model/program.h"
#include "core/opencl/program.h"

#include <map>

namespace kiln {

/// The programs that are built for one device, by name.
class ProgramStore
{
public:
    /// Does nothing if the name's units are unchanged.
    DriverBuild build(const cl::Context& context, const std::string& name, const BuildUnits& units);
    std::string binary(const std::string& program) const;
    const cl::Kernel& kernel(const std::string& program, const std::string& kernel) const;

private:
    struct Entry
    {
        BuildUnits units;
        cl::Program program;
        DriverBuild result;
        std::vector<cl::Kernel> kernels; ///< in the order of result.kernels
    };

    std::map<std::string, Entry> m_entries;
};

} // namespace kiln
