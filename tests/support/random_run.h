#pragma once

#include "core/model/results.h"
#include "tests/support/property.h"

namespace kiln::test {

/// For a property: commands in no order of time on two queues, which overlap, touch, tie and have no length.
inline RunResult drawRun(int mostEvents)
{
    RunResult run{.labels = {{EventKind::Kernel, "first", "a", 0, 0, {0}, {4}},
                             {EventKind::Kernel, "second", "b", 0, 0, {1}, {0, 1}},
                             {EventKind::Copy, "x → y", "a", 64, 0, {2}, {1}},
                             {EventKind::Write, "x", "a", 64},
                             {EventKind::Signal, "go", "", 0, 0, {3}}}};
    const int count = draw(1, mostEvents);
    const int signalled = draw(0, count);
    const std::int64_t whole = pick(std::array{10, 300, 5000});
    for (int i = 0; i < count; ++i) {
        const auto start = draw<std::int64_t>(0, whole);
        if (i == signalled)
            run.events.push_back({start, start, start, start, 4});
        else
            run.events.push_back({0, start / 2, start, start + draw(0, pick(std::array{1, 8, 100})), draw(0U, 3U)});
    }
    return run;
}

} // namespace kiln::test
