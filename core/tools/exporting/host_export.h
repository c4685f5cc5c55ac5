#pragma once

#include "core/building/report.h"
#include "core/formats/outputs/new_files.h"
#include "core/planning/planner.h"
#include "core/sources/job.h"
#include "core/tools/exporting/formula_writer.h"
#include "core/tools/exporting/host_types.h"

// The parts of a host program. Both languages' runtimes have the same functions, so each part is written once.

namespace kiln {

struct HostExport
{
    const Report& report;
    const FileContext& context;
    const PreparedRun& run;
    const Control& control;
    NewFiles& files;
    Script& script;
    FormulaWriter& formulas;
    TypeWriter& types;
    std::vector<std::string> warnings;

    // The program's variables.
    std::vector<std::string> kernels; ///< by launch
    std::vector<std::string> buffers;
    std::map<const ArgumentPlan*, std::string> blankImages;
    std::map<std::string, std::string> dataFiles; ///< by their keys

    const Workspace& workspace() const { return *report.workspace; }
};

/// The user's files that the launched programs are made of.
std::vector<std::filesystem::path> programFilesOf(const HostExport& host);
/// Builds the launched programs and finds their kernels, and adds the files for that.
void writeKernels(HostExport& host);
/// Makes the buffers and images, and gives them their initial contents.
void writeMemory(HostExport& host);
void writeSteps(HostExport& host);

/// Returns code that gives the bytes of an init or an expectation for `buffer`. A data file is the last resort.
std::string writeContents(HostExport& host, const std::string& buffer, const BufferLayout& layout, const Init& init,
                          const Generator& generator);

} // namespace kiln
