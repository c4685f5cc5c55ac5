#include "widgets/launch/launch_panel.h"

#include "core/model/text.h"
#include "core/session/live/launch_edits.h"
#include "core/session/live/session.h"
#include "core/session/planning/guess.h"
#include "widgets/common/forms/fields.h"
#include "widgets/common/labels.h"
#include "widgets/launch/launch_form.h"
#include "widgets/launch/run_summary.h"

#include <QComboBox>
#include <QFormLayout>
#include <QPushButton>
#include <QScrollArea>

namespace kiln {
namespace {

/// An empty launch of each kernel.
std::vector<LaunchSpec> kernelChoices(const std::vector<ProgramInfo>& programs)
{
    std::vector<LaunchSpec> choices;
    for (const ProgramInfo& program : programs) {
        for (const KernelInfo& kernel : program.kernels)
            choices.push_back({kernel.name, programs.size() > 1 ? program.name : ""});
    }
    return choices;
}

/// A picture that the user gave one kernel is most likely meant for the next one too.
LaunchSpec withImagesOf(const LaunchSpec& launch, const KernelInfo& old, LaunchSpec fresh, const KernelInfo& kernel)
{
    for (std::size_t i = 0; i < kernel.parameters.size(); ++i) {
        const Parameter& parameter = kernel.parameters[i];
        const Parameter* before = findNamed(old.parameters, parameter.name);
        const Value* given = launch.args.field(parameter.name);
        if (parameter.kind == Parameter::Kind::Image && before && before->type == parameter.type && given
            && !contains(launch.guessed, "args." + parameter.name))
            setArgument(fresh, kernel, i, *given);
    }
    return fresh;
}

bool fitsFields(const LaunchSpec& launch, const KernelInfo& kernel)
{
    LaunchSpec fitting = launch;
    fitStructs(fitting, kernel);
    return fitting.args == launch.args;
}

} // namespace

LaunchPanel::LaunchPanel(Session& session, QWidget* parent)
    : QWidget(parent)
    , m_session(session)
    , m_head(new QFormLayout)
    , m_step(makeChooser(tr("Step")))
    , m_kernel(makeChooser(tr("Kernel")))
    , m_problem(new Message)
    , m_fit(new QPushButton(tr("Fit the Arguments to the Signature")))
    , m_scroll(new QScrollArea)
{
    setAcceptDrops(true); // also while the dock floats
    m_fit->setToolTip(tr("Keeps the values that still apply, drops the others and guesses what is missing"));
    m_scroll->setWidgetResizable(true);
    m_scroll->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_scroll->setFocusPolicy(Qt::NoFocus);
    m_head->setContentsMargins(10, 4, 10, 8);
    m_head->setHorizontalSpacing(8);
    m_head->setVerticalSpacing(4);
    m_head->addRow(tr("Step"), m_step);
    m_head->addRow(tr("Kernel"), m_kernel);
    m_head->addRow(m_fit);

    auto* content = new QWidget;
    auto* contentLayout = new QVBoxLayout(content);
    contentLayout->setContentsMargins({});
    contentLayout->setSpacing(0);
    contentLayout->addLayout(m_head);
    m_problem->setContentsMargins(10, 0, 10, 8);
    contentLayout->addWidget(m_problem); // a form layout gives wrapped text no height after a hidden row
    contentLayout->addWidget(m_scroll, 1);
    m_stack = new HintStack(content);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(m_stack, 1);
    layout->addWidget(new RunSummary(session));

    connect(m_step, &QComboBox::activated, this,
            [this](int index) { m_session.selectLaunch(static_cast<std::size_t>(index)); });
    connect(m_kernel, &QComboBox::activated, this, &LaunchPanel::chooseKernel);
    connect(m_fit, &QPushButton::clicked, this, &LaunchPanel::fitToSignature);
    connect(&session.document(), &Document::workspaceChanged, this, &LaunchPanel::refresh);
    connect(&session.document(), &Document::opened, this, [this] { m_visited.clear(); });
    connect(&session, &Session::inspected, this, &LaunchPanel::refresh);
    connect(&session, &Session::currentLaunchChanged, this, &LaunchPanel::refresh);
    refresh();
}

void LaunchPanel::refresh()
{
    const Document& document = m_session.document();
    const Outcome& problem = m_session.problem();
    const auto launches = launchesOf(document.workspace());
    if (m_session.currentLaunch() >= launches.size() || m_session.programs().empty()) {
        m_stack->setHint(!document.isOpen() ? tr("Open a kernel, and its launch appears here.")
                         : !problem.ok()    ? qt(problem.text())
                         : m_session.programs().empty() && !document.workspace().programs.empty()
                             ? tr("Reading the source…")
                         : document.isBare() ? tr("The source has errors. Build (Ctrl+B) to see them.")
                                             : tr("The workspace has no launch."));
        return;
    }
    m_stack->setHint({});
    const std::size_t number = m_session.currentLaunch();
    const LaunchEntry& entry = launches[number];
    const KernelInfo* kernel = kernelOf(*entry.launch, m_session.programs());
    refreshChoices(number);

    const KernelInfo shown = kernel ? *kernel : KernelInfo();
    if (!m_form || !m_form->isFor(number, shown)) {
        if (QWidget* old = m_scroll->takeWidget())
            old->deleteLater(); // one of its fields may be the cause of this call
        m_form = new LaunchForm(m_session, number, shown);
        m_scroll->setWidget(m_form);
        tabThrough(m_fit, m_form);
    }
    const bool isInForm = m_form->refresh(entry, problem);
    m_problem->display(isInForm ? QString()
                                : qt(problem.place.starts_with(entry.place + ".") ? problem.message : problem.text()),
                       Tone::Error);
    m_head->setRowVisible(m_fit, kernel && !document.isBare()
                                     && !(fitsSignature(*entry.launch, *kernel) && fitsFields(*entry.launch, *kernel)));
}

void LaunchPanel::refreshChoices(std::size_t number)
{
    const auto launches = launchesOf(m_session.document().workspace());
    QStringList steps;
    for (const LaunchEntry& entry : launches)
        steps << QString("%1. %2").arg(steps.size() + 1).arg(qt(entry.launch->kernel));
    setChoices(m_step, steps);
    m_step->setCurrentIndex(static_cast<int>(number));
    m_head->setRowVisible(m_step, launches.size() > 1);

    const LaunchSpec& launch = *launches[number].launch;
    const KernelInfo* current = kernelOf(launch, m_session.programs());
    QStringList kernels;
    int index = -1;
    for (const LaunchSpec& choice : kernelChoices(m_session.programs())) {
        if (choice.kernel == launch.kernel && kernelOf(choice, m_session.programs()) == current)
            index = static_cast<int>(kernels.size());
        kernels << qt(choice.program.empty() ? choice.kernel : choice.kernel + " (" + choice.program + ")");
    }
    setChoices(m_kernel, kernels);
    m_kernel->setPlaceholderText(qt(launch.kernel));
    m_kernel->setCurrentIndex(index);
}

void LaunchPanel::chooseKernel(int index)
{
    const LaunchSpec fresh = kernelChoices(m_session.programs()).at(static_cast<std::size_t>(index));
    const KernelInfo* kernel = kernelOf(fresh, m_session.programs());
    if (!kernel)
        return;
    m_session.document().edit(tr("Choose Kernel"), [&](Workspace& workspace) {
        LaunchSpec& launch = launchAt(workspace, m_session.currentLaunch());
        const KernelInfo* old = kernelOf(launch, m_session.programs());
        if (old == kernel)
            return;
        // A variant with the same parameters, or a kernel that was renamed, keeps the launch.
        const auto visited = m_visited.find({m_session.currentLaunch(), fresh.kernel});
        m_visited[{m_session.currentLaunch(), launch.kernel}] = launch;
        if (!fitsSignature(launch, *kernel) && old)
            launch = visited != m_visited.end() ? visited->second : withImagesOf(launch, *old, fresh, *kernel);
        launch.kernel = fresh.kernel;
        launch.program = fresh.program;
        guessLaunch(workspace, m_session.currentLaunch(), *kernel);
    });
    if (const KernelInfo* chosen = kernelOf(fresh, m_session.programs()); chosen && chosen->line > 0)
        emit m_session.sourceRequested(std::string(chosen->file), chosen->line, 1);
    m_kernel->setFocus(); // the arrow keys go on through the list
}

void LaunchPanel::fitToSignature()
{
    m_session.document().edit(tr("Fit Arguments"), [&](Workspace& workspace) {
        if (const KernelInfo* kernel = kernelOf(launchAt(workspace, m_session.currentLaunch()), m_session.programs()))
            guessLaunch(workspace, m_session.currentLaunch(), *kernel);
    });
}

} // namespace kiln
