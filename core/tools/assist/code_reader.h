#pragma once

#include "core/building/header_choice.h"
#include "core/building/source_reader.h"
#include "core/devices/targets.h"
#include "core/ipc/child.h"
#include "core/os/temporary_folder.h"
#include "core/sources/text_map.h"

#include <deque>

namespace kiln {

/// A snapshot of one file of a document.
struct CodeQuestion
{
    Job job;
    Dialect dialect;
    std::string file;
    std::stop_token stop;
    std::optional<Target> target{}; ///< whose driver is asked for the macros that the program tests
};

struct SymbolAnswer
{
    CodeSymbol symbol;
    LineAndColumn place; ///< of its definition
};

/// Asks a kiln-lang process about files as the user wrote them. Calls block, come from one thread at a time, and throw
/// an Error when there is no answer.
class CodeReader
{
public:
    explicit CodeReader(ipc::Seconds timeout = ipc::Seconds(5));

    CodeAnalysis analyse(const CodeQuestion& question);
    Completions complete(const CodeQuestion& question, std::size_t offset);
    Overloads overloads(const CodeQuestion& question, TextSpan callee, std::size_t argument);
    SymbolAnswer describe(const CodeQuestion& question, std::size_t offset);

private:
    struct Failure
    {
        CodeContext context;
        Outcome outcome;
    };

    template<typename Request>
    typename Request::Reply ask(const Request& request, const std::stop_token& stop);
    std::vector<CodeMark> translatorsMarks(const CodeContext& context, const std::stop_token& stop);

    ipc::Seconds m_timeout;
    std::deque<Failure> m_failures; ///< the last texts that hung or crashed libclang
    HeaderChoice m_headers;
    std::optional<os::TemporaryFolder> m_scratch;
    ipc::Child m_process;
    SourceReader m_translator;
};

} // namespace kiln
