#pragma once

#include "core/formats/outputs/new_files.h"
#include "core/pipeline/pipeline.h"
#include "core/sources/build_options.h"
#include "core/sources/exchange.h"

namespace kiln {

/// A workspace while it is imported. It starts with one program and one launch. For W.kiln, all that it needs goes into
/// W-files.
class Draft
{
public:
    Draft(const std::filesystem::path& file, bool replaces, const Control& control);

    /// The latest of each.
    ProgramSpec& program() { return workspace.programs.back(); }
    LaunchSpec& launch() { return std::get<LaunchSpec>(workspace.steps.back().action); }
    /// A folder for sources that are on no disk. They are copied as the user's are, but need no consent.
    const std::filesystem::path& scratch();
    void warn(std::string warning);

    /// Each gives the path for the workspace.
    std::string addFile(const std::string& name, std::string_view content);
    std::string copyFile(const std::string& name, const std::filesystem::path& from);

    /// Notes a file of the user's whose contents go into the import.
    void noteTaken(const std::filesystem::path& file) { m_taken.push_back(file); }

    /// A compiler's options. A relative -I starts from `folder`, or else from the working folder. Those that are not
    /// allowed are left out.
    void setOptions(const std::vector<std::string>& words, const std::filesystem::path& folder);
    /// The program's source, as if it lay at `path`, and the launch's kernel. The params, defines and options must be
    /// set. Gives the kernel's signature, if libclang can tell it.
    std::optional<KernelInfo> setSource(const std::filesystem::path& path, std::string text);
    /// Null if libclang has not found it in that program.
    const KernelInfo* kernelOf(const std::string& program, const std::string& kernel) const;
    /// Why setSource() gave no signature.
    const std::string& signatureFailure() const { return m_signatureFailure; }
    bool hasSourceErrors() const { return m_hasSourceErrors; }

    /// The reference lasts until the next is added.
    BufferSpec& addBuffer(std::string_view wish);
    /// The type for a buffer of this size that the parameter points to: its own if that fits, else uchar.
    Type elementFor(const Parameter& parameter, std::uint64_t bytes) const;
    /// By name if the kernel is known, else by position.
    void setArguments(const std::optional<KernelInfo>& kernel, Value::List values);

    /// Warns of anything that would keep the workspace from running, and puts the files in place. Files from outside
    /// the project around `folder` need consent.
    ExchangeResult commit(const std::filesystem::path& folder, const Consent& allowsOutside);

    Workspace workspace;

private:
    Report inspect(const Workspace& inspected);
    void copySources(ProgramSpec& program);

    const Control& m_control;
    std::filesystem::path m_name, m_dataFolder;
    NewFiles m_files;
    std::vector<std::filesystem::path> m_taken; ///< the user's files that are copied
    FileContext m_context; ///< of the files while they wait
    Pipeline m_pipeline;
    std::vector<ProgramInfo> m_programs;
    std::map<std::string, std::vector<std::string>> m_sources; ///< what each program reads
    std::optional<os::TemporaryFolder> m_scratch;
    std::vector<std::string> m_warnings;
    std::string m_signatureFailure;
    bool m_hasSourceErrors = false;
};

/// The first of `folders` that has a file of this relative name. An Error says where it was looked for.
std::filesystem::path findImported(const std::string& name, const std::vector<std::filesystem::path>& folders);

std::vector<Formula> formulasOf(const Shape& sizes);

} // namespace kiln
