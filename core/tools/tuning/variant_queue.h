#pragma once

#include "core/tools/tuning/variants.h"

#include <list>

namespace kiln {

/// The variants that wait for a worker. Those that share their programs all go to the worker that took the first of
/// them, so that the programs are built once.
class VariantQueue
{
public:
    void push(Variant variant) { m_waiting.push_back(std::move(variant)); }
    void clear() { m_waiting.clear(); }
    std::size_t size() const { return m_waiting.size(); }

    void assign(const std::string& programs, std::size_t worker);
    /// Prefers a variant with the programs that this worker used last, else takes the first that no other worker owns.
    std::optional<Variant> take(std::size_t worker);

private:
    std::list<Variant> m_waiting;
    std::map<std::string, std::size_t> m_owners; ///< by programs
    std::map<std::size_t, std::string> m_latest; ///< by worker
};

} // namespace kiln
