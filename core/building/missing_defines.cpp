#include "core/building/missing_defines.h"

#include <QRegularExpression>

#include <algorithm>
#include <set>

namespace kiln {

std::string missingDefineIn(const Diagnostic& diagnostic)
{
    static const QRegularExpression unknownCapitals(
        R"re((?|(?:unknown type name|undeclared identifier) '([A-Z][A-Z\d_]*)'|identifier "([A-Z][A-Z\d_]*)" is undefined))re");
    const QString name = unknownCapitals.match(QString::fromStdString(diagnostic.message)).captured(1);
    // OpenCL's own constants are missing for want of a version or an extension.
    return diagnostic.severity != Severity::Error || name.startsWith("CL_") || name.startsWith("CLK_")
             ? ""
             : name.toStdString();
}

void askForDefinesOnce(std::vector<Diagnostic>& diagnostics)
{
    const auto first = std::ranges::find(diagnostics, Severity::Error, &Diagnostic::severity);
    if (first == diagnostics.end() || missingDefineIn(*first).empty())
        return;
    std::set<std::string> seen{""};
    std::erase_if(diagnostics, [&](const Diagnostic& entry) { return !seen.insert(missingDefineIn(entry)).second; });
    for (Diagnostic& diagnostic : diagnostics)
        diagnostic.message +=
            ". If a host program defines it, give its value as a define: -D " + missingDefineIn(diagnostic) + "=…";
}

} // namespace kiln
