#include "widgets/buffers/bars/difference_bar.h"

#include "core/model/text.h"
#include "widgets/buffers/view/positions.h"
#include "widgets/common/style/looks.h"

#include <QComboBox>

namespace kiln {

DifferenceBar::DifferenceBar(DataController& service)
    : m_service(service)
    , m_count(add(new FigureButton(tr("Differences"), {})))
    , m_previous(add(new FigureButton(tr("Previous difference"), {})))
    , m_next(add(new FigureButton(tr("Next difference"), {})))
    , m_notFinite(add(new FigureButton(tr("Differences with NaN or infinity on one side"), tr("not finite"))))
    , m_absolute(add(new FigureButton(tr("Largest absolute error"), tr("abs"))))
    , m_relative(add(new FigureButton(tr("Largest relative error"), tr("rel"))))
    , m_ulp(add(new FigureButton(tr("Largest error in units in the last place"), tr("ULP"))))
    , m_part(add(new QComboBox))
    , m_close(add(new FigureButton(tr("Stop comparing"), {})))
{
    setAccessibleName(tr("Comparison"));
    m_previous->display("◀", Tone::Plain, "Shift+F8");
    m_next->display("▶", Tone::Plain, "F8");
    m_close->display("✕", Tone::Muted, tr("Shows the buffer alone again."));
    m_part->setAccessibleName(tr("Side shown"));
    m_part->addItems({tr("Result"), tr("Reference"), tr("Difference")}); // in the order of DataSource::Part
    hide();

    connect(m_count, &FigureButton::clicked, this,
            [this] { emit positionRequested(m_answer.first.value_or(Position())); });
    connect(m_previous, &FigureButton::clicked, this, [this] { emit stepRequested(true); });
    connect(m_next, &FigureButton::clicked, this, [this] { emit stepRequested(false); });
    connect(m_absolute, &FigureButton::clicked, this, [this] { emit positionRequested(m_answer.absolute.at); });
    connect(m_relative, &FigureButton::clicked, this, [this] { emit positionRequested(m_answer.relative.at); });
    connect(m_ulp, &FigureButton::clicked, this, [this] { emit positionRequested(m_answer.ulp.at); });
    connect(m_part, &QComboBox::activated, this, [this](int index) { emit partChosen(DataSource::Part(index)); });
    connect(m_close, &FigureButton::clicked, this, &DifferenceBar::closeRequested);
}

void DifferenceBar::compare(const BufferLayout& layout, const Reference& reference, const QString& against)
{
    m_count->displayPending(tr("Comparing with %1…").arg(against));
    for (FigureButton* figure : {m_notFinite, m_absolute, m_relative, m_ulp})
        figure->displayPending();
    if (isHidden())
        showDetails(false, false);
    arrange();
    show();
    const auto done = [this, layout, against](const query::Comparison::Answer& answer) {
        m_answer = answer;
        display(layout, against);
    };
    const auto fail = [this, against](const Outcome& outcome) {
        explain(tr("Not compared with %1").arg(against));
        emit failed(qt(outcome.message));
    };
    m_task = m_service.ask(query::Comparison{layout.name, reference},
                           {done, fail, [this](double fraction) { setProgress(fraction); }});
}

void DifferenceBar::explain(const QString& reason)
{
    m_task.cancel();
    m_answer = {};
    m_count->display(reason, Tone::Muted);
    showDetails(false, false);
    show();
}

void DifferenceBar::clear()
{
    m_task.cancel();
    m_answer = {};
    hide();
}

void DifferenceBar::setPart(std::optional<DataSource::Part> part)
{
    m_part->setCurrentIndex(static_cast<int>(part.value_or(DataSource::Part::Contents)));
    m_part->setHidden(!part);
    arrange();
}

void DifferenceBar::display(const BufferLayout& layout, const QString& against)
{
    const bool hasErrors = m_answer.absolute.error > 0;
    if (m_answer.mismatches > 0)
        m_count->display((m_answer.mismatches == 1 ? tr("%1 of %2 differs from %3") : tr("%1 of %2 differ from %3"))
                             .arg(qt(formatCount(m_answer.mismatches)), qt(formatCount(layout.count())), against),
                         Tone::Error, tr("Click to go to the first."));
    else
        m_count->display((hasErrors ? tr("✓ Within tolerance of %1") : tr("✓ Equal to %1")).arg(against), Tone::Good);
    m_notFinite->display(qt(formatCount(m_answer.notFinite)), Tone::Error);
    const auto showLargest = [&](FigureButton* figure, const query::Comparison::Largest& largest,
                                 bool isCount = false) {
        if (largest.error == 0)
            return figure->display("–", Tone::Muted);
        figure->display(qt(isCount && largest.error < 1e6 ? formatCount(static_cast<std::uint64_t>(largest.error))
                                                          : fmt::format("{:.4g}", largest.error)),
                        Tone::Plain, tr("Click to go to %1.").arg(qt(formatPosition(layout, largest.at))));
    };
    showLargest(m_absolute, m_answer.absolute);
    showLargest(m_relative, m_answer.relative);
    showLargest(m_ulp, m_answer.ulp, true);
    showDetails(m_answer.mismatches > 0, hasErrors);
}

void DifferenceBar::showDetails(bool hasMismatches, bool hasErrors)
{
    setProgress(0);
    m_previous->setVisible(hasMismatches);
    m_next->setVisible(hasMismatches);
    m_notFinite->setVisible(m_answer.notFinite > 0);
    for (FigureButton* figure : {m_absolute, m_relative, m_ulp})
        figure->setVisible(hasErrors);
    arrange();
}

} // namespace kiln
