#include "widgets/buffers/bars/probe_list.h"

#include "core/model/text.h"
#include "core/session/replay_controller.h"
#include "widgets/common/labels.h"
#include "widgets/common/layouts.h"
#include "widgets/common/navigation.h"
#include "widgets/common/style/theme.h"

#include <QSpinBox>
#include <QToolButton>

namespace kiln {
namespace {

std::pair<QString, Tone> summaryOf(const ProbeOutcome& probe)
{
    if (!probe.outcome.ok())
        return {qt(probe.outcome.message), Tone::Error};
    const ProbeResult& result = probe.result;
    std::vector<std::string> sentences = warningsOf(probe);
    const Tone tone = sentences.empty() ? Tone::Muted : Tone::Warning;
    sentences.push_back(describe(probe));
    if (result.reached < result.items && isFloating(result.buffers[0].type.components[0].scalar))
        sentences.emplace_back("The rest count as NaN.");
    sentences.push_back(fmt::format("Taken before line {} in {}.", probe.line, describe(probe.instance)));
    return {qt(fmt::format("{}", fmt::join(sentences, " "))), tone};
}

} // namespace

ProbeList::ProbeList(const Context& context)
    : m_context(context)
{
    makeColumn(this, {});
    connect(&context.replay, &ReplayController::probesChanged, this, &ProbeList::listProbes);
    connect(&context.replay, &ReplayController::changed, this, &ProbeList::describeProbes);
}

ProbeList::Row ProbeList::makeProbeRow(const std::string& name, const QString& text)
{
    Row row{name, new QWidget, new ElidedLabel};
    auto* show = new QToolButton;
    show->setText(
        withoutMnemonics(fontMetrics().elidedText(text, Qt::ElideRight, 26 * fontMetrics().averageCharWidth())));
    show->setToolTip(toolTipOf(tr("Show %1 in the viewer").arg(text)));
    auto* visit = new QSpinBox;
    visit->setAccessibleName(tr("Visit of %1").arg(text));
    visit->setToolTip(tr("Which of a work-item's visits to the line counts, from 0"));
    visit->setRange(-1, 99'999'999);
    visit->setValue(-1);
    visit->setPrefix(tr("visit "));
    visit->setSpecialValueText(tr("last visit"));
    visit->setKeyboardTracking(false);
    auto* remove = new QToolButton;
    remove->setIcon(themedIcon("close"));
    remove->setAccessibleName(tr("Remove the probe of %1").arg(text));
    remove->setToolTip(tr("Remove the probe"));
    row.summary->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    makeRow(row.widget, {show, {row.summary, 1}, visit, remove}, {4, 1, 4, 1}, 6);
    connect(show, &QToolButton::clicked, this, [this, name] { emit m_context.navigation.bufferRequested(name); });
    connect(remove, &QToolButton::clicked, this, [this, name] { m_context.replay.removeProbe(name); });
    connect(visit, &QSpinBox::valueChanged, this, [this, name](int number) {
        m_context.replay.chooseVisit(name, number < 0 ? std::nullopt : std::optional<std::uint32_t>(number));
    });
    layout()->addWidget(row.widget);
    return row;
}

void ProbeList::listProbes()
{
    const std::vector<Probe>& probes = m_context.replay.probes();
    std::erase_if(m_rows, [&](const Row& row) {
        if (findNamed(probes, row.name))
            return false;
        row.widget->hide();
        row.widget->deleteLater(); // Its own button may have led here.
        return true;
    });
    for (const Probe& probe : probes) {
        if (!findNamed(m_rows, probe.name))
            m_rows.push_back(makeProbeRow(probe.name, qt(probe.expression.text)));
    }
    describeProbes();
}

void ProbeList::describeProbes()
{
    for (const Row& row : m_rows) {
        const ProbeOutcome* probe = m_context.replay.outcomeOf(row.name);
        if (!probe && m_context.replay.isBusy())
            continue;
        const auto [text, tone] =
            probe ? summaryOf(*probe) : std::pair(tr("It gets its values with the next run (F5)."), Tone::Muted);
        row.summary->setText(text);
        setTone(row.summary, tone);
    }
}

} // namespace kiln
