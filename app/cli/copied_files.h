#pragma once

#include "app/cli/flags.h"
#include "app/cli/printing.h"
#include "core/sources/exchange.h"

namespace kiln::cli {

/// The flag, the question and the report of a command that copies a document's files.
class CopiedFiles
{
public:
    void declare(Flags& flags);
    /// Unless the output is JSON, it asks on the terminal where --yes is not given.
    Consent consent(bool isJson);
    void printText() const;
    void addJson(Json& object) const;

    ExchangeResult made;

private:
    bool m_allowsOutside = false;
    std::vector<std::string> m_outside; ///< the real paths of the files from outside the project
};

} // namespace kiln::cli
