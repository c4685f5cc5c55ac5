#pragma once

#include "core/model/program.h"
#include "core/session/job.h"

namespace kiln {

/// The headers that macros name, which only libclang finds. Remembering them spares each build a first one that fails,
/// and lets them be compared by content like any other file.
class HiddenHeaders
{
public:
    void addKnown(ProgramSource& program, const FileContext& files);
    /// Takes the headers that libclang included, and tells whether the program lacked any. If so, gather it again.
    bool learn(const ProgramSource& program, const std::vector<std::string>& included, const FileContext& files);

private:
    std::map<std::string, std::vector<std::string>> m_paths; ///< by the path of a program's last source
};

} // namespace kiln
