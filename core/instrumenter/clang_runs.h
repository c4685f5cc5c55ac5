#pragma once

#include "core/model/instrumentation.h"
#include "core/model/program.h"

#include <clang/Basic/SourceManager.h>
#include <clang/Frontend/FrontendAction.h>

namespace kiln::instrument {

class FirstError : public ::clang::DiagnosticConsumer
{
public:
    void HandleDiagnostic(::clang::DiagnosticsEngine::Level level, const ::clang::Diagnostic& diagnostic) override
    {
        if (level < ::clang::DiagnosticsEngine::Error || !message.empty())
            return;
        llvm::SmallString<200> text;
        diagnostic.FormatDiagnostic(text);
        message = text.str();
        if (diagnostic.getLocation().isInvalid())
            return;
        const ::clang::SourceManager& sources = diagnostic.getSourceManager();
        const ::clang::SourceLocation location = sources.getFileLoc(diagnostic.getLocation());
        offset = sources.getFileOffset(location);
        site = {sources.getFilename(location).str(), static_cast<int>(sources.getSpellingLineNumber(location))};
    }

    std::string message;
    std::size_t offset = 0;
    CodeSite site;
};

/// Gives Clang the program's files from memory. `main` stands in for the usual text that includes the sources.
void runOnProgram(std::unique_ptr<::clang::FrontendAction> action, const ProgramSource& program,
                  const std::vector<std::string>& arguments, const std::string& main = {});

} // namespace kiln::instrument
