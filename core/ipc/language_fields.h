#pragma once

// Part of codec.cpp, which has listed the model's other types by now.

namespace kiln {

KILN_FIELDS(SourceReading, kernels, types, headers, hasErrors)

namespace ipc {

KILN_FIELDS(ReadSource, source, dialect)

} // namespace ipc
} // namespace kiln
