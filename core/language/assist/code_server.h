#pragma once

#include "core/model/code.h"

#include <memory>

namespace kiln {

namespace clang {
class ResidentUnit;
}

/// Answers an editor's questions, keeping the last few programs parsed.
class CodeServer
{
public:
    CodeServer();
    ~CodeServer();

    CodeAnalysis analyse(const CodeContext& context);
    /// Returns all completions that may begin at `offset`, regardless of what has been typed there.
    Completions complete(const CodeContext& context, std::size_t offset);
    Overloads overloads(const CodeContext& context, TextSpan callee, std::size_t argument);
    CodeSymbol describe(const CodeContext& context, std::size_t offset);

private:
    clang::ResidentUnit& unitFor(const CodeContext& context);
    const std::vector<Completion>& builtinsFor(const CodeContext& context);

    std::vector<std::unique_ptr<clang::ResidentUnit>> m_units; ///< the most recently used first
    std::vector<std::string> m_builtinArguments;
    std::vector<Completion> m_builtins;
};

} // namespace kiln
