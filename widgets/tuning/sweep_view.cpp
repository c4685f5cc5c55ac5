#include "widgets/tuning/sweep_view.h"

#include "core/model/params.h"
#include "core/model/text.h"
#include "core/model/tuning_digest.h"
#include "core/model/workspace_text.h"
#include "core/session/tuning_controller.h"
#include "core/tools/tuning/space_spec.h"
#include "widgets/common/forms/fields.h"
#include "widgets/common/labels.h"
#include "widgets/common/layouts.h"
#include "widgets/common/panel_parts.h"
#include "widgets/common/style/theme.h"
#include "widgets/tuning/series_plot.h"
#include "widgets/tuning/variant_table.h"

#include <QAction>
#include <QComboBox>
#include <QLineEdit>

namespace kiln {
namespace {

enum SweepLines : std::uint8_t { OfWorkspace, OfVariants, OfDevices };

constexpr std::size_t mostSweptVariants = 8; // as many as there are colours

/// A wrong point leaves a gap in its line, and gets a mark at the top.
std::vector<SeriesPlot::Series> seriesOf(const Sweep& sweep, const std::function<double(const VariantResult&)>& figure)
{
    std::vector<SeriesPlot::Series> all;
    std::map<double, QStringList> wrong;
    for (const SweepLine& line : sweep.lines) {
        std::multimap<double, const VariantResult*> points;
        for (const VariantResult& point : line.points)
            points.emplace(qt(point.values.front()).toDouble(), &point);
        SeriesPlot::Series series{{{}, seriesColor(all.size()), Drawing::Line::Style::Dotted}};
        for (const auto& [size, point] : points) {
            series.line.points.emplace_back(size, point->ok() ? figure(*point) : NAN);
            series.readOuts << qt(
                fmt::format("{}: {} {}", describe({sweep.axis}, *point), describeTime(*point), describeRates(*point)));
            if (!point->ok())
                wrong[size] << qt(
                    fmt::format("{} at {}: {}", line.label, describe({sweep.axis}, *point), shortVerdict(*point)));
        }
        all.push_back(std::move(series));
    }
    SeriesPlot::Series marks{{{}, colors().error, Drawing::Line::Style::TopMarks}, SweepView::tr("wrong")};
    for (const auto& [size, readOuts] : wrong) {
        marks.line.points.emplace_back(size, 0);
        marks.readOuts << readOuts.join("; ");
    }
    all.push_back(std::move(marks));
    return all;
}

/// Chooses the most informative rate: that of the declared work, or else that of the swept param.
std::pair<QString, std::function<double(const VariantResult&)>> throughputOf(const Sweep& sweep)
{
    double bytes = 0, flops = 0;
    for (const SweepLine& line : sweep.lines) {
        for (const VariantResult& point : line.points) {
            bytes += point.bytes;
            flops += point.flops;
        }
    }
    if (flops > bytes)
        return {"GFLOP/s", &VariantResult::gigaflopsPerSecond};
    if (bytes > 0)
        return {"GB/s", &VariantResult::gigabytesPerSecond};
    return {SweepView::tr("%1 per µs").arg(qt(sweep.axis.name)), [](const VariantResult& point) {
                return qt(point.values.front()).toDouble() / std::max(point.time.median, 1.0) * 1e3;
            }};
}

} // namespace

SweepView::SweepView(const Context& context, const VariantTable& variants, QAction* action)
    : m_context(context)
    , m_variants(variants)
    , m_param(makeChooser(tr("Param to sweep")))
    , m_values(new QLineEdit)
    , m_lines(makeChooser(tr("Lines of the sweep")))
    , m_problem(new Message)
    , m_times(new SeriesPlot(tr("Times of the sweep")))
    , m_rates(new SeriesPlot(tr("Throughput of the sweep")))
    , m_legend(new QLabel)
{
    m_values->setAccessibleName(tr("Values to sweep"));
    m_values->setToolTip(tr("256, 512, 1024 or {from: 256, to: 8192, times: 2}"));
    m_lines->addItems({tr("The workspace"), tr("Selected results"), tr("Each device")});
    m_lines->setMinimumWidth(fontMetrics().horizontalAdvance(m_lines->itemText(OfVariants)) + 36);
    m_legend->setTextFormat(Qt::RichText);
    m_legend->setWordWrap(true);
    for (QLabel* label : std::initializer_list<QLabel*>{m_problem, m_legend})
        label->setContentsMargins(8, 1, 8, 1);
    auto* head = makeRow(nullptr, {{m_param, 1}, {m_values, 4}, m_lines, makeActionButton(action)}, {8, 2, 6, 2}, 6);
    auto* plots = new QWidget;
    auto* grid = new QGridLayout(plots);
    grid->setContentsMargins({});
    grid->setSpacing(0);
    grid->addWidget(m_times, 0, 0);
    grid->addWidget(m_rates, 0, 1);
    grid->addWidget(m_legend, 1, 0, 1, 2);
    grid->setRowStretch(0, 1);
    auto* top = makeColumn(nullptr, {head, m_problem}, {}, styleSpacing);
    fillPanel(this, makeHeaded(top, m_stack = new HintStack(plots)));

    connect(m_param, &QComboBox::activated, this, &SweepView::suggestValues);
    connect(m_values, &QLineEdit::returnPressed, action, &QAction::trigger);
    connect(&context.document, &Document::opened, m_param, &QComboBox::clear);
    for (const auto signal : {&Document::opened, &Document::workspaceChanged})
        connect(&context.document, signal, this, &SweepView::followParams);
    connect(&context.tuning, &TuningController::sweepChanged, this, &SweepView::refresh);
    followParams();
    followTheme(this, [this] { refresh(); });
}

void SweepView::followParams()
{
    m_lines->setItemText(OfWorkspace,
                         m_context.document.workspace().variants.empty() ? tr("The workspace") : tr("Each variant"));
    const QString before = m_param->currentText();
    QStringList names;
    for (const Param& param : m_context.document.workspace().params) {
        if (!param.isText)
            names << qt(param.name);
    }
    setChoices(m_param, names);
    m_param->setCurrentText(before);
    if (m_param->currentText() != before || before.isEmpty())
        suggestValues();
}

/// Suggests values that double at each step, around the current value.
void SweepView::suggestValues()
{
    std::vector<Formula> values;
    attempt([&] {
        std::uint64_t value =
            evaluate(m_param->currentText().toStdString(), resolveParams(m_context.document.workspace().params))
                .toSize();
        for (int halvings = 0; halvings < 2 && value > 1 && value % 2 == 0; ++halvings)
            value /= 2;
        for (value = std::max<std::uint64_t>(value, 1); values.size() < 4; value *= 2)
            values.push_back(std::to_string(value));
    });
    m_values->setText(qt(joinFormulas(values)));
    m_values->setCursorPosition(0);
}

SweepRequest SweepView::request() const
{
    if (m_param->count() == 0)
        refuse("The workspace has no param to sweep. Add one, and use it in the sizes.");
    SweepRequest request{m_param->currentText().toStdString(), parseValue(textOf(m_values))};
    axisOf(m_context.document.workspace(), request.param, request.values);
    if (m_lines->currentIndex() == OfDevices) {
        request.targets = targetsOf(m_context.devices.drivers());
        std::erase_if(request.targets,
                      [](const Target& target) { return target.device.type == DeviceType::Simulator; });
    } else if (m_lines->currentIndex() == OfVariants) {
        for (const VariantResult* variant : m_variants.chosen())
            request.variants.push_back(m_context.tuning.settingOf(*variant));
        if (request.variants.empty() || request.variants.size() > mostSweptVariants)
            refuse("Select 1 to {} rows in the Results tab, with Ctrl or Shift.", mostSweptVariants);
    }
    return request;
}

void SweepView::start()
{
    if (const Outcome outcome = attempt([&] { m_context.tuning.startSweep(request()); }); !outcome.ok())
        m_problem->display(qt(outcome.message), Tone::Error);
}

void SweepView::refresh()
{
    const Sweep sweep = m_context.tuning.lastSweep().value_or(Sweep());
    // The points that failed are named while the sweep goes on too, and after it was stopped.
    const Outcome failures = failuresOf(sweep);
    QStringList problems{qt(failures.text()), qt(sweep.outcome.text())};
    for (const std::string& note : sweep.notes)
        problems << "⚠ " + qt(note);
    problems.removeDuplicates();
    problems.removeAll(QString());
    const bool isStopped = sweep.outcome.status == Status::Stopped;
    m_problem->display(problems.join('\n'), !failures.ok() || !(sweep.outcome.ok() || isStopped) ? Tone::Error
                                            : isStopped                                          ? Tone::Muted
                                                                                                 : Tone::Warning);
    double shortest = INFINITY;
    QStringList legend;
    for (const SweepLine& line : sweep.lines) {
        for (const VariantResult& point : line.points)
            shortest = std::min(shortest, point.ok() ? point.time.median : INFINITY);
        legend << QString("<font color='%1'>■</font>&nbsp;%2")
                      .arg(seriesColor(legend.size()).name(), qt(line.label).toHtmlEscaped().replace(' ', "&nbsp;"));
    }
    m_stack->setHint(std::isfinite(shortest)         ? QString()
                     : m_context.tuning.isSweeping() ? tr("Sweeping…")
                                                     : tr("Sweep plots time and throughput against a size param."));
    if (!std::isfinite(shortest))
        return;
    const auto unit = timeUnitFor(shortest);
    const auto rate = throughputOf(sweep);
    const QString against = tr("%1 against %2");
    m_times->display(seriesOf(sweep, [&](const VariantResult& point) { return point.time.median / unit.first; }),
                     against.arg(tr("Time in %1").arg(unit.second), qt(sweep.axis.name)), true);
    m_rates->display(seriesOf(sweep, rate.second), against.arg(rate.first, qt(sweep.axis.name)), true);
    m_legend->setText(legend.join(" &emsp;"));
}

} // namespace kiln
