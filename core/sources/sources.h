#pragma once

#include "core/model/expression.h"
#include "core/model/program.h"
#include "core/sources/job.h"

namespace kiln {

/// Reads a program's sources and the headers that they may include, and substitutes its params.
ProgramSource gatherProgram(const ProgramSpec& spec, const Scope& scope, const FileContext& files);

/// A program for a copy that keeps its params: its sources as they are written, and the headers that it uses with any
/// values of the params. `read` are the files that an inspection of this program has read.
ProgramSource gatherForCopy(const ProgramSpec& spec, const Scope& scope, const FileContext& files,
                            const std::vector<std::string>& read);

/// Applies withRelativeMacros() to everything in a workspace that can define the macros of the program `spec`.
void makeMacrosRelative(Workspace& workspace, ProgramSpec& spec, const ProgramSource& program);

/// The options of a program that is compiled already, without any -I, -D or -U.
std::vector<std::string> gatherOptions(const ProgramSpec& spec, const Scope& scope, const FileContext& files);

/// A source as its compiler gets it: only the kernels of a host program, and with a template's `params` put in.
std::string compiledText(const std::string& path, std::string written, const Scope* params);

/// A file as the user wrote it: the editor's text, or else the disk's.
std::string contentOf(const std::string& path, const FileContext& files);

/// Adds headers that were found some other way, and tells whether any was new.
bool addHeaders(ProgramSource& program, const std::vector<std::string>& paths, const FileContext& files);

/// "NAME=VALUE" or "NAME", as a compiler's -D takes it.
Definition parseDefine(std::string_view text);

} // namespace kiln
