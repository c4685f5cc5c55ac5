#pragma once

#include "widgets/buffers/charts/plotter.h"
#include "widgets/common/interval.h"

namespace kiln {

/// Components against their index. Each bucket of elements is drawn from its least number to its greatest, so that no
/// spike is lost.
class LinePlot
{
public:
    /// Shows the whole range of `count` elements, and drops the old lines.
    void reset(std::uint64_t count);
    void fit();
    void zoom(double factor, double about);
    void pan(double fraction);
    void reveal(std::uint64_t element);

    double fractionOf(std::uint64_t element) const { return m_window.fractionOf(static_cast<double>(element)); }
    std::uint64_t elementAt(double fraction) const;
    /// Starts to look for the spike or NaN within reach of a click. `found` is called from a later refresh.
    void search(QPointF fraction, QPointF reach, const std::function<void(Position)>& found);

    void refresh(const PlotRound& round, const std::vector<std::uint32_t>& components,
                 const std::optional<Interval>& typedRange);

private:
    struct Outline
    {
        query::Envelope asked;
        std::shared_ptr<const query::Envelope::Answer> answer;

        /// The bucket that holds an element, or null.
        const query::Envelope::Bucket* bucketAt(std::uint64_t element) const;
    };
    struct Search
    {
        query::Envelope within;
        std::function<double(const query::Envelope::Bucket&)> distance;
        std::function<void(Position)> found;
    };

    void show(const Interval& window);
    Interval visibleValues() const;
    void refreshSearch(const PlotRound& round);
    void refreshReadOut(const PlotRound& round) const;

    std::uint64_t m_count = 1;
    Interval m_window{-0.5, 0.5}; ///< doubles hold every index of a buffer that can exist
    Interval m_values;
    std::vector<Outline> m_outlines;
    std::optional<Search> m_search;
};

} // namespace kiln
