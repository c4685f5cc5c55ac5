#pragma once

#include "core/model/queries.h"

// These structs wrap the variants, so that widely used headers can declare them without including the queries.

namespace kiln {

struct AnyQuery
{
    std::variant<query::Elements, query::Summary, query::Tile, query::Envelope, query::Histogram, query::Scatter,
                 query::Find, query::Comparison>
        form;
};

struct AnyAnswer
{
    std::variant<query::Elements::Answer, query::Summary::Answer, query::Tile::Answer, query::Envelope::Answer,
                 query::Histogram::Answer, query::Scatter::Answer, query::Find::Answer, query::Comparison::Answer>
        form;
};

} // namespace kiln
