#pragma once

#include "core/data/content_store.h"
#include "core/data/scans/pairing.h"
#include "core/model/queries.h"

namespace kiln {

/// Gives readers for a finished run's data. Both functions throw if the run does not have the data.
class Sources
{
public:
    virtual ~Sources() = default;

    virtual Reader contents(const std::string& buffer) const = 0;
    virtual Expected expected(const std::string& buffer, const Reference& reference) const = 0;

    Pairing pairing(const std::string& buffer, const Reference& reference) const;
    Reader open(const DataSource& source) const;
};

/// The store must outlive the readers that these two functions return.
Reader generatedReader(const Generator& generator, const BufferLayout& layout, ContentStore& store);
/// A buffer before the first step, with what its parent and other sub-buffers wrote to it.
Reader initialReader(const Plan& plan, std::uint32_t buffer, ContentStore& store);

} // namespace kiln
