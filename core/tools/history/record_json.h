#pragma once

#include "core/tools/history/run_record.h"

// The JSON files of a history. docs/runs.md describes them. A field may be added under the same format number; a
// change of meaning needs the next one, and this file must go on reading every earlier one.

namespace kiln {

constexpr int historyFormat = 1;

/// The format that a record or a history's header claims, if it can be read that far.
std::optional<std::int64_t> historyFormatOf(std::string_view json);

std::string printHistoryHeader(const std::string& document);
std::string printRecord(const RunRecord& record);
/// Ignores fields that it does not know. Anything else is an Error.
RunRecord parseRecord(std::string_view json);

/// Prints a benchmark in the form that `kiln-cli bench --baseline` reads.
std::string printBaseline(const Benchmark& benchmark);

} // namespace kiln
