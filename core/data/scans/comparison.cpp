#include "core/data/numbers.h"
#include "core/data/parallel.h"
#include "core/data/scans/kinds.h"

#include <mutex>

namespace kiln::scans {
namespace {

using Answer = query::Comparison::Answer;
using Largest = query::Comparison::Largest;

bool isBefore(const Position& a, const Position& b)
{
    return std::pair(a.element, a.component) < std::pair(b.element, b.component);
}

/// If errors are equal, the first one is kept.
void raise(Largest& largest, double error, const Position& at)
{
    if (error >= largest.error && (error > largest.error || isBefore(at, largest.at)))
        largest = {error, at};
}

void merge(Answer& into, const Answer& part)
{
    into.mismatches += part.mismatches;
    into.notFinite += part.notFinite;
    if (part.first && (!into.first || isBefore(*part.first, *into.first)))
        into.first = part.first;
    for (const auto kind : {&Answer::absolute, &Answer::relative, &Answer::ulp})
        raise(into.*kind, (part.*kind).error, (part.*kind).at);
}

class ComparisonScan : public Scan
{
public:
    explicit ComparisonScan(Pairing pairing)
        : m_pairing(std::move(pairing))
    {
        m_total = m_pairing.layout().count();
    }

    void advance(std::uint64_t bytes, Arena& arena) override
    {
        const std::uint64_t count = stepLength(bytes, m_pairing.weight());
        const Pairing::Chunk chunk = m_pairing.read(m_done, count, arena);
        std::mutex mutex;
        inParallel(count, m_pairing.weight() * 4, [&](std::uint64_t first, std::uint64_t length) {
            Answer part;
            for (std::uint64_t block = first; block < first + length; block += blockLength) {
                const std::uint64_t end = std::min(block + blockLength, first + length);
                if (!chunk.isIdentical(block, end - block))
                    add(chunk, block, end - block, part);
            }
            const std::scoped_lock lock(mutex);
            merge(m_answer, part);
        });
        m_done += count;
    }

    AnyAnswer takeAnswer() override { return {m_answer}; }

private:
    void add(const Pairing::Chunk& chunk, std::uint64_t first, std::size_t count, Answer& answer) const
    {
        const Tolerance tolerance = m_pairing.tolerance();
        std::array<bool, blockLength> differs{};
        std::array<bool, blockLength> isWild{};
        Pairing::Deviations deviations;
        for (const Pairing::Pair& pair : m_pairing.pairs()) {
            chunk.measure(pair, first, count, deviations);
            for (std::size_t i = 0; i < count; ++i) {
                const Deviation& deviation = deviations[i];
                if (deviation.difference == 0)
                    continue;
                const Position at{m_done + first + i, pair.shown};
                if (deviation.isFinite) {
                    raise(answer.absolute, std::abs(deviation.difference), at);
                    raise(answer.relative, std::abs(deviation.difference / deviation.expected), at);
                    raise(answer.ulp, static_cast<double>(deviation.steps), at);
                }
                if (deviation.isWithin(tolerance))
                    continue;
                differs[i] = true;
                isWild[i] = isWild[i] || !deviation.isFinite;
                if (!answer.first || isBefore(at, *answer.first))
                    answer.first = at;
            }
        }
        answer.mismatches += std::ranges::count(differs, true);
        answer.notFinite += std::ranges::count(isWild, true);
    }

    Pairing m_pairing;
    Answer m_answer;
};

} // namespace

std::unique_ptr<Scan> start(const query::Comparison& query, const Sources& sources)
{
    return std::make_unique<ComparisonScan>(sources.pairing(query.buffer, query.reference));
}

} // namespace kiln::scans
