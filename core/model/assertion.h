#pragma once

#include "core/model/error.h"
#include "core/model/findings.h"

// A failed assert reaches the host as a marked line of printf output. That needs no further kernel argument, so it
// works for a saved translation and a device binary too.

namespace kiln {

/// The OpenCL C expression that reports a failed assert. `condition` is a C string literal, with its quotes.
std::string assertionReport(std::string_view file, int line, std::string_view condition);
/// The OpenCL C expression that reports a work-item whose loops the driver has cut short.
std::string loopLimitReport();
/// Absent unless the line was printed by one of those expressions.
std::optional<Finding> parseAssertion(std::string_view line);

/// Takes the reports of failed asserts out of what kernels print.
class AssertionFilter
{
public:
    /// Returns the text without those reports. An unfinished marked line is held back for the next call.
    std::string pass(std::string_view text);
    /// What is still held back when the output ends.
    std::string flush();
    /// The first report since the last call, or nothing.
    std::string takeReport();

private:
    std::string m_held, m_report;
};

class FailedAssertion : public Error
{
public:
    explicit FailedAssertion(Finding found)
        : Error({Status::Failed, describe(found)})
        , finding(std::move(found))
    {
    }

    Finding finding;
};

} // namespace kiln
