#include "widgets/devices/ceilings_view.h"

#include "core/devices/ceilings.h"
#include "core/session/run_controller.h"
#include "widgets/common/bar_list.h"
#include "widgets/common/labels.h"
#include "widgets/common/layouts.h"
#include "widgets/common/style/theme.h"

#include <QDateTime>
#include <QProgressBar>
#include <QPushButton>

namespace kiln {

CeilingsView::CeilingsView(const Context& context)
    : m_context(context)
    , m_button(new QPushButton)
    , m_bar(new QProgressBar)
    , m_status(new Message)
    , m_chart(new BarList)
{
    m_chart->setAccessibleName(tr("Ceilings"));
    m_bar->setRange(0, ceilingNames.size());
    m_bar->setTextVisible(false);
    m_bar->setFixedSize(140, 10);
    auto* top = makeRow(nullptr, {m_button, {m_status, 1}, m_bar});
    makeColumn(this, {top, {m_chart, 1}}, styleMargins, styleSpacing);
    connect(m_button, &QPushButton::clicked, this, [this] { m_measured ? m_context.runs.stop() : measure(); });
    connect(&context.runs, &RunController::busyChanged, this, [this] {
        m_measured.reset(); // it has ended, or other work has replaced it
        refresh();
    });
    followTheme(this, [this] { refresh(); });
}

void CeilingsView::display(const Target& target)
{
    if (std::exchange(m_target, target).device.id != target.device.id)
        m_failure.clear();
    refresh();
}

void CeilingsView::measure()
{
    if (m_measured || !m_target.driver)
        return;
    const auto onProgress = [this](const PeakProgress& progress) {
        m_progress = progress;
        refresh();
    };
    const auto work = [onProgress, target = m_target](const WorkContext& context) {
        rememberPeaks(target.device, measurePeaks(target, context.control, context.task.onUiThread(onProgress)));
    };
    m_context.runs.startTask(this, work, [this](const Outcome& outcome) {
        emit m_context.devices.ceilingsChanged();
        m_failure = qt(outcome.message);
        refresh();
    });
    m_measured = m_target.device.id;
    m_progress = {};
    m_failure.clear();
    refresh();
}

void CeilingsView::refresh()
{
    const DeviceInfo& device = m_target.device;
    const bool isSimulator = device.type == DeviceType::Simulator;
    const auto known = recallPeaks(device.fullName(), device.driverVersion);
    const auto done = static_cast<std::size_t>(m_progress.next);
    m_button->setText(m_measured ? tr("&Stop") : known ? tr("&Measure Again") : tr("&Measure"));
    m_button->setEnabled(m_measured || !isSimulator);
    m_bar->setVisible(m_measured.has_value());
    m_bar->setValue(static_cast<int>(done));
    if (m_measured)
        m_status->display(tr("Measuring %1: %2…").arg(qt(*m_measured), qt(ceilingNames.at(done).label)));
    else if (!m_failure.isEmpty())
        m_status->display(m_failure, Tone::Warning);
    else if (known && known->peaks.wasBusy)
        m_status->display(qt(Peaks::busyWarning), Tone::Warning);
    else if (known && known->peaks.isHostTimed)
        m_status->display(qt(hostClockWarning(device.name)), Tone::Warning);
    else
        m_status->display(
            isSimulator ? tr("A simulator has no ceilings to measure.")
            : known     ? tr("%1, driver %2, measured on %3.")
                          .arg(qt(device.fullName()), qt(device.driverVersion),
                               QDateTime::fromSecsSinceEpoch(known->time).toString("yyyy-MM-dd 'at' HH:mm"))
                    : tr("It takes a few seconds, and the device should be idle. A launch with bytes and flops then "
                         "shows its share of these figures, and a roofline."),
            Tone::Muted);
    if (m_measured == device.id)
        draw(m_progress.peaks, done);
    else
        draw(known ? known->peaks : Peaks(), known ? ceilingNames.size() : 0);
}

/// The first `count` figures are known.
void CeilingsView::draw(const Peaks& peaks, std::size_t count)
{
    const auto bars = [&](std::initializer_list<Ceiling> ceilings) {
        std::vector<BarList::Bar> list;
        for (const Ceiling ceiling : ceilings) {
            const auto position = static_cast<std::size_t>(ceiling);
            list.push_back({qt(ceilingNames.at(position).label), position < count ? qt(peaks.text(ceiling)) : "–",
                            peaks[ceiling]});
        }
        return list;
    };
    using enum Ceiling;
    m_chart->display(
        {{tr("Arithmetic, with a multiply-add as two operations"), colors().kernel, bars({Fp32, Fp64, Fp16, Int32})},
         {tr("Memory and transfers"), colors().write, bars({Bandwidth, Upload, Download, PlainUpload, PlainDownload})},
         {tr("An empty kernel; shorter is better"), colors().read, bars({Latency, RoundTrip})}});
}

} // namespace kiln
