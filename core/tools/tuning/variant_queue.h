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
    /// One with the programs that the worker used last, else the first that is its own or nobody's.
    std::optional<Variant> take(std::size_t worker);

private:
    std::list<Variant> m_waiting;
    std::map<std::string, std::size_t> m_owners; ///< by programs
    std::map<std::size_t, std::string> m_latest; ///< by worker
};

} // namespace kiln
