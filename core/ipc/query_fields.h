#pragma once

// A part of codec.cpp: the fields of queries and their answers.

#include "core/model/any_query.h"
#include "core/model/overloaded.h"

namespace kiln {

KILN_FIELDS(Reference, kind, check, buffer, tolerance)
KILN_FIELDS(DataSource, buffer, part, reference, as)
KILN_FIELDS(Position, element, component)

namespace query {

/// For an answer that is all bulk data.
// NOLINTBEGIN(bugprone-macro-parentheses): a type cannot be parenthesised
#define KILN_NO_FIELDS(Type)                                                                                           \
    inline void to_json(Cbor&, const Type&) {}                                                                         \
    inline void from_json(const Cbor&, Type&) {}
// NOLINTEND(bugprone-macro-parentheses)

KILN_FIELDS(Elements, source, first, count)
KILN_NO_FIELDS(Elements::Answer)
KILN_FIELDS(Summary, source, component)
KILN_FIELDS(Tile, source, first, width, height, x, y, step, columns, rows, components, extremes)
KILN_FIELDS(Tile::Answer, columns, rows)
KILN_FIELDS(Envelope, source, component, first, step, buckets)
KILN_NO_FIELDS(Envelope::Answer)
KILN_FIELDS(Histogram, source, component, low, high, bins)
KILN_FIELDS(Histogram::Answer, below, above)
KILN_FIELDS(Scatter::Axis, source, component, low, high, cells)
KILN_FIELDS(Scatter, x, y)
KILN_NO_FIELDS(Scatter::Answer)
KILN_FIELDS(Find, source, condition, from, backwards)
KILN_FIELDS(Find::Answer, found)
KILN_FIELDS(Comparison, buffer, reference)
KILN_FIELDS(Comparison::Largest, error, at)
KILN_FIELDS(Comparison::Answer, mismatches, notFinite, first, absolute, relative, ulp)

} // namespace query

KILN_FIELDS(AnyQuery, form)
KILN_FIELDS(AnyAnswer, form)
KILN_FIELDS(ScanState, fraction, answer, kernelTime)

namespace ipc {

KILN_FIELDS(ScanSlice, run, id, query, path, dropped)

template<typename Use>
void withAnswerBulk(AnyAnswer* any, Use& use)
{
    const Overloaded bulk{
        [&](query::Elements::Answer& answer) { use(answer.bytes); },
        [&](query::Tile::Answer& answer) { use(answer.values); },
        [&](query::Envelope::Answer& answer) { use(answer.buckets); },
        [&](query::Histogram::Answer& answer) { use(answer.counts); },
        [&](query::Scatter::Answer& answer) { use(answer.counts); },
        [](auto&) {},
    };
    if (any)
        std::visit(bulk, any->form);
}

} // namespace ipc
} // namespace kiln
