#pragma once

#include "core/model/device.h"
#include "core/model/program.h"

// The requests that kiln-lang takes. Their fields are listed once more, in language_fields.h.

namespace kiln::ipc {

struct ReadSource
{
    using Reply = SourceReading;
    ProgramSource source;
    Dialect dialect;
};

} // namespace kiln::ipc

/// Their part of Message.
#define KILN_LANGUAGE_MESSAGES ReadSource, SourceReading
