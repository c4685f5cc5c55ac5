#include "widgets/programs/compiler_panel.h"

#include "core/model/text.h"
#include "core/session/run_controller.h"
#include "widgets/common/labels.h"
#include "widgets/common/layouts.h"
#include "widgets/common/navigation.h"
#include "widgets/editor/find_bar.h"
#include "widgets/programs/kernel_figures.h"
#include "widgets/programs/listing_view.h"

#include <QComboBox>
#include <QTabBar>

namespace kiln {
namespace {

const KernelResources* resourcesOf(const std::vector<KernelInfo>& kernels, const std::string& name)
{
    const KernelInfo* kernel = findNamed(kernels, name);
    return kernel && kernel->resources ? &*kernel->resources : nullptr;
}

} // namespace

CompilerPanel::CompilerPanel(const Context& context)
    : m_context(context)
    , m_kernels(new QComboBox)
    , m_tabs(new QTabBar)
    , m_notice(new Message)
    , m_figures(new KernelFigures)
    , m_view(new ListingView)
    , m_viewStack(new HintStack(m_view))
{
    m_kernels->setAccessibleName(tr("Compiled kernel"));
    m_kernels->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_kernels->setMinimumContentsLength(8);
    m_tabs->setAccessibleName(tr("Listings"));
    m_tabs->setExpanding(false);
    m_tabs->setUsesScrollButtons(false);
    m_notice->setContentsMargins(8, 2, 8, 2);

    auto* top = makeRow(nullptr, {{m_kernels, 1}, m_tabs}, {6, 2, 0, 2}, 6);
    auto* content = new QWidget;
    makeColumn(content, {top, m_figures, m_notice, {m_viewStack, 1}});
    m_stack = new HintStack(content);
    auto* layout = makeColumn(this, {{m_stack, 1}}, {}, styleSpacing);
    auto* find = new FindBar;
    find->setEditor(m_view);
    layout->addWidget(find);

    connect(m_kernels, &QComboBox::currentIndexChanged, this, &CompilerPanel::refresh);
    connect(m_tabs, &QTabBar::currentChanged, this, [this](int index) {
        m_preferredTitle = m_tabs->tabText(index);
        refresh();
    });
    connect(&context.document, &Document::opened, this, &CompilerPanel::reset);
    connect(&context.document, &Document::revised, this, &CompilerPanel::refreshNotice);
    connect(&context.devices, &DeviceList::currentChanged, this, &CompilerPanel::refreshNotice);
    connect(&context.runs, &RunController::finished, this, &CompilerPanel::takeReport);
    connect(&context.navigation, &Navigation::currentLaunchChanged, this, &CompilerPanel::followLaunch);
    connect(&context.navigation, &Navigation::caretMoved, this, [this] {
        followCaret();
        if (isVisible())
            m_view->showLit();
    });
    connect(m_view, &ListingView::SCN_DOUBLECLICK, this, [this] {
        if (const auto [file, line] = m_view->origin(); line > 0 && std::filesystem::exists(file))
            emit m_context.navigation.sourceRequested(file, line, 1);
    });
    connect(&context.runs, &RunController::busyChanged, this, &CompilerPanel::fetch, Qt::QueuedConnection);
    refresh();
}

void CompilerPanel::showEvent(QShowEvent*)
{
    refresh();
}

void CompilerPanel::reset()
{
    m_outputs.clear();
    m_choices.clear();
    m_kernels->clear();
    refresh();
}

// Figures are kept while the panel is hidden too, so that it opens with their changes.
void CompilerPanel::takeReport()
{
    const Report* report = m_context.runs.report();
    if (!report || !report->target || report->programs.size() != report->workspace->programs.size())
        return refreshNotice();
    m_choices.clear();
    QStringList names;
    for (const auto& built : report->built) {
        std::shared_ptr<Output>& output = m_outputs[{report->target->device.id, built->name}];
        if (!output || (output->built != built && output->built->units != built->units))
            output = std::make_shared<Output>(Output{*report->target, built,
                                                     findNamed(report->programs, built->name)->kernels,
                                                     output ? output->kernels : std::vector<KernelInfo>()});
        output->target = *report->target;
        if (std::exchange(output->wasStopped, false)) {
            output->listings.clear();
            output->amd.reset();
        }
        for (const KernelInfo& kernel : output->kernels) {
            m_choices.push_back({output, kernel.name});
            names << qt(report->built.size() > 1 ? fmt::format("{} ({})", kernel.name, built->name) : kernel.name);
        }
    }
    const qsizetype kept = names.indexOf(m_kernels->currentText());
    const QSignalBlocker quiet(m_kernels);
    setChoices(m_kernels, names);
    if (kept >= 0)
        m_kernels->setCurrentIndex(static_cast<int>(kept));
    else
        followLaunch();
    refresh();
}

void CompilerPanel::followLaunch()
{
    const auto launches = launchesOf(m_context.document.workspace());
    if (m_context.navigation.currentLaunch() >= launches.size())
        return;
    const LaunchSpec& launch = *launches[m_context.navigation.currentLaunch()].launch;
    const auto found = std::ranges::find_if(m_choices, [&](const Choice& entry) {
        return entry.kernel == launch.kernel && (launch.program.empty() || launch.program == entry.output->built->name);
    });
    if (found != m_choices.end())
        m_kernels->setCurrentIndex(static_cast<int>(found - m_choices.begin()));
}

const CompilerPanel::Choice* CompilerPanel::choice() const
{
    const auto index = static_cast<std::size_t>(m_kernels->currentIndex());
    return index < m_choices.size() ? &m_choices[index] : nullptr;
}

void CompilerPanel::refresh()
{
    const Choice* chosen = choice();
    if (!chosen)
        return m_stack->setHint(m_outputs.empty()
                                    ? tr("Build (Ctrl+B) or Run (F5) to see what the compiler makes of each kernel.")
                                    : tr("The build has no kernels. Write one, and build again (Ctrl+B)."));
    m_stack->setHint({});
    if (!isVisible())
        return;
    const Output& output = *chosen->output;
    m_figures->display(resourcesOf(output.kernels, chosen->kernel), resourcesOf(output.earlierKernels, chosen->kernel));
    refreshNotice();
    if (output.listings.empty()) {
        m_viewStack->setHint(tr("Asking the driver for its code…"));
        QMetaObject::invokeMethod(this, &CompilerPanel::fetch, Qt::QueuedConnection);
        return;
    }
    QStringList titles;
    for (const Listing& listing : output.listings)
        titles << qt(listing.title);
    if (output.built->hasSource())
        titles << tr("AMD");
    const QSignalBlocker quiet(m_tabs);
    while (m_tabs->count() > titles.size())
        m_tabs->removeTab(m_tabs->count() - 1);
    for (int i = 0; i < titles.size(); ++i) {
        m_tabs->setTabText(i < m_tabs->count() ? i : m_tabs->addTab(titles[i]), titles[i]);
        m_tabs->setTabToolTip(i, i < std::ssize(output.listings)
                                     ? QString()
                                     : tr("What Clang makes for AMD's %1 (MI200)").arg(qt(Instrumenter::amdProcessor)));
        if (titles[i] == m_preferredTitle)
            m_tabs->setCurrentIndex(i);
    }
    if (isAmdChosen()) {
        const bool hasFigures = output.amd && output.amd->resources.contains(chosen->kernel);
        m_figures->display(hasFigures ? &output.amd->resources.at(chosen->kernel) : nullptr, nullptr);
    }
    if (isAmdChosen() && !output.amd) {
        m_viewStack->setHint(tr("Compiling for AMD…"));
        QMetaObject::invokeMethod(this, &CompilerPanel::fetch, Qt::QueuedConnection);
        return;
    }
    const Listing& listing = isAmdChosen() ? output.amd->listing : output.listings.at(m_tabs->currentIndex());
    m_viewStack->setHint(qt(listing.problem));
    m_view->display(listing, chosen->kernel);
    followCaret();
}

bool CompilerPanel::isAmdChosen() const
{
    return choice() && m_tabs->currentIndex() == std::ssize(choice()->output->listings);
}

// After an edit, the listing's line numbers are no longer the editor's.
void CompilerPanel::followCaret()
{
    const auto& [file, line] = m_context.navigation.caret();
    if (isVisible())
        m_view->light(file, m_context.runs.isReportCurrent() ? line : 0);
}

void CompilerPanel::refreshNotice()
{
    const Choice* chosen = choice();
    const Report* report = m_context.runs.report();
    if (!chosen || !report)
        return;
    const DeviceInfo& device = chosen->output->target.device;
    const Target* current = m_context.devices.current();
    if (report->programs.size() != report->workspace->programs.size())
        m_notice->display(tr("This is from the last build that succeeded, for %1.").arg(qt(device.name)),
                          Tone::Warning);
    else if (current && current->device.id != device.id)
        m_notice->display(tr("Built for %1. Ctrl+B builds for the chosen device.").arg(qt(device.name)), Tone::Warning);
    else
        m_notice->display(m_context.runs.isReportCurrent() ? QString()
                                                           : tr("Edited since this build. Ctrl+B updates it."),
                          Tone::Muted);
}

// Listings are fetched only while nothing else runs, since a task would replace the user's own work.
void CompilerPanel::fetch()
{
    const Choice* chosen = choice();
    if (!isVisible() || m_context.runs.isBusy() || !chosen)
        return;
    const std::shared_ptr<Output> output = chosen->output;
    if (!output->listings.empty())
        return fetchAmd(output);
    const auto work = [target = output->target, built = output->built](const WorkContext& context) {
        context.control.announce("Reading the compiler's output");
        return tracedListingsOf(target, *built, context.control);
    };
    m_context.runs.startTask(this, work, [this, output](const std::vector<Listing>& listings, const Outcome& outcome) {
        output->wasStopped = outcome.status == Status::Stopped;
        const std::string problem = output->wasStopped ? "Stopped. Build (Ctrl+B) to try again." : outcome.message;
        output->listings = outcome.ok() ? listings : std::vector<Listing>{{.title = "Code", .problem = problem}};
        refresh();
    });
}

void CompilerPanel::fetchAmd(const std::shared_ptr<Output>& output)
{
    if (output->amd || !isAmdChosen())
        return;
    const auto work = [built = output->built](const WorkContext& context) {
        return amdListingOf(context.pipeline.instrumenter(), *built, context.control);
    };
    m_context.runs.startTask(this, work, [this, output](const AmdListing& amd, const Outcome& outcome) {
        output->wasStopped = !outcome.ok();
        output->amd = outcome.ok() ? amd : AmdListing{{.problem = "Stopped. Build (Ctrl+B) to try again."}};
        refresh();
    });
}

} // namespace kiln
