#include "widgets/launch/launch_panel.h"

#include "core/edits/guess.h"
#include "core/edits/guess_pipeline.h"
#include "core/edits/launch_edits.h"
#include "core/edits/new_steps.h"
#include "core/edits/step_text.h"
#include "core/model/text.h"
#include "core/session/inspection_controller.h"
#include "widgets/common/forms/fields.h"
#include "widgets/common/labels.h"
#include "widgets/common/layouts.h"
#include "widgets/common/navigation.h"
#include "widgets/launch/launch_form.h"
#include "widgets/launch/run_summary.h"
#include "widgets/launch/steps/step_actions.h"
#include "widgets/launch/steps/step_form.h"
#include "widgets/launch/steps/step_list.h"
#include "widgets/launch/steps/step_selection.h"
#include "widgets/launch/variant_bar.h"

#include <QComboBox>
#include <QGridLayout>
#include <QMenu>
#include <QPushButton>
#include <QScrollArea>

#include <utility>

namespace kiln {
namespace {

/// A picture that the user gave one kernel is most likely meant for the next kernel too.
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

/// One of the form's fields may be the cause of this call.
void discard(QWidget* form)
{
    if (form) {
        form->hide();
        form->setParent(nullptr);
        form->deleteLater();
    }
}

QString noticeFor(const Workspace& workspace, const StepPath& path)
{
    const Step* step = findStep(workspace, path);
    if (!step)
        return LaunchPanel::tr("The workspace has no steps. Add a launch (Ctrl+Shift+I).");
    if (const auto* inside = stepsInside(*step); inside && inside->empty())
        return LaunchPanel::tr("The loop is empty. Add a step now, or move one into it.");
    for (StepPath outer = path; !outer.empty(); outer.pop_back()) {
        if (findStep(workspace, outer)->isDisabled)
            return outer == path ? LaunchPanel::tr("Disabled: it does not run, and nothing waits for it.")
                                 : LaunchPanel::tr("It does not run, since its loop is disabled.");
    }
    return {};
}

} // namespace

LaunchPanel::LaunchPanel(const Context& context)
    : m_context(context)
    , m_selection(new StepSelection(context, this))
    , m_actions(new StepActions(context, *m_selection, *this))
    , m_stack(new HintStack)
{
    setAcceptDrops(true); // also while the dock floats
    makeColumn(this, {{m_stack, 1}, new RunSummary(context)});

    connect(m_selection, &StepSelection::changed, this, &LaunchPanel::refresh);
    connect(m_selection, &StepSelection::otherStepSelected, this, [this] { m_visited.clear(); });
    connect(m_selection, &StepSelection::edited, this, [this](const QString& refusal) {
        if (!m_list)
            return;
        if (!refusal.isEmpty())
            m_problem->display(refusal, Tone::Error);
        (m_list->isVisible() ? static_cast<QWidget*>(m_list) : m_kernel)->setFocus();
    });
    refresh();
}

void LaunchPanel::showStep(const StepPath& path)
{
    m_selection->select(path);
}

void LaunchPanel::makeList()
{
    m_list = new StepList(m_context, *m_selection);
    m_list->setRoom(height() / 4);
    m_actions->addListKeysTo(*m_list);
    auto* menu = new QMenu(this);
    m_actions->fillMenu(*menu);
    connect(m_list, &QWidget::customContextMenuRequested, menu,
            [this, menu](QPoint point) { menu->popup(m_list->viewport()->mapToGlobal(point)); });
    connect(m_list, &StepList::dropped, m_actions, &StepActions::move);
    connect(m_list, &StepList::itemActivated, this, &LaunchPanel::showSource);
}

QWidget* LaunchPanel::makeHead()
{
    m_add = m_actions->makeAddButton();
    m_kernel = makeChooser(tr("Kernel"));
    m_fit = new QPushButton(tr("Fit the Arguments to the Signature"));
    connect(m_kernel, &QComboBox::activated, this, &LaunchPanel::chooseKernel);
    connect(m_fit, &QPushButton::clicked, this, &LaunchPanel::fitToSignature);
    m_fit->setToolTip(tr("Keeps the values that still apply, drops the others and guesses what is missing"));
    auto* head = new QWidget;
    auto* grid = new QGridLayout(head);
    grid->setContentsMargins(10, 0, 10, 8);
    grid->setVerticalSpacing(4);
    grid->addWidget(new QLabel(tr("Kernel")), 0, 0);
    auto* line = makeRow(nullptr, {m_kernel, m_add}, {}, 2);
    grid->addLayout(line, 0, 1);
    grid->addWidget(m_fit, 1, 0, 1, 2);
    return head;
}

QWidget* LaunchPanel::makeContent()
{
    makeList();
    m_notice = new Message;
    m_problem = new Message;
    auto* forms = new QWidget;
    m_forms = new QVBoxLayout(forms);
    m_forms->setContentsMargins({});
    m_forms->setSpacing(0);
    m_forms->addStretch(1);
    auto* scroll = new QScrollArea;
    scroll->setWidgetResizable(true);
    scroll->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    scroll->setFocusPolicy(Qt::NoFocus);
    scroll->setWidget(forms);

    auto* content = new QWidget;
    auto* layout =
        makeColumn(content, {m_variants = new VariantBar(m_context), m_toolBar = m_actions->makeToolBar(), m_list});
    layout->addSpacing(6);
    layout->addWidget(m_head = makeHead());
    for (Message* message : {m_notice, m_problem}) {
        message->setContentsMargins(10, 0, 10, 8);
        layout->addWidget(message);
    }
    layout->addWidget(scroll, 1);
    return content;
}

void LaunchPanel::resizeEvent(QResizeEvent*)
{
    if (m_list)
        m_list->setRoom(height() / 4);
}

QString LaunchPanel::hint() const
{
    const Document& document = m_context.document;
    if (!document.isOpen())
        return tr("Open a kernel, and its launch appears here.");
    const bool isUnread = m_context.inspection.programs().empty() && !document.workspace().programs.empty();
    if (!isUnread && (m_selection->step() || !document.isBare()))
        return {};
    return !m_context.inspection.problem().ok() ? qt(m_context.inspection.problem().text())
         : isUnread                             ? tr("Reading the source…")
                                                : tr("The source has errors. Build (Ctrl+B) to see them.");
}

void LaunchPanel::refresh()
{
    if (!m_list && hint().isEmpty())
        m_stack->setContent(makeContent());
    m_stack->setHint(hint());
    if (!hint().isEmpty()) {
        discard(std::exchange(m_launchForm, nullptr));
        return discard(std::exchange(m_stepForm, nullptr));
    }
    const Workspace& workspace = m_context.document.workspace();
    const StepPath& path = m_selection->path();
    const Step* step = m_selection->step();
    const bool hasList = !isLoneLaunch(workspace) || workspace.steps.front().isDisabled;
    m_variants->refresh();
    m_toolBar->setVisible(hasList);
    m_list->setVisible(hasList && step);
    m_add->setVisible(!hasList);
    m_notice->display(noticeFor(workspace, path), Tone::Warning);

    const Turns turns = turnsOf(workspace, path);
    const bool isInLaunch = refreshLaunch(turns);
    const bool isInForm = refreshStep(turns) || isInLaunch;
    const Outcome& problem = m_selection->problem();
    const Step* atFault = findStep(workspace, pathOfStep(problem.place));
    m_problem->display(isInForm          ? QString()
                       : !atFault        ? qt(problem.text())
                       : atFault == step ? qt(problem.message)
                                         : qt(titleOf(*atFault) + ": " + problem.message),
                       Tone::Error);
}

bool LaunchPanel::refreshLaunch(const Turns& turns)
{
    const Document& document = m_context.document;
    const std::optional<std::size_t> number = launchNumberOf(document.workspace(), m_selection->path());
    m_head->setVisible(number.has_value());
    if (!number) {
        discard(std::exchange(m_launchForm, nullptr));
        return false;
    }
    const LaunchEntry entry = launchesOf(document.workspace())[*number];
    const KernelInfo* kernel = kernelOf(*entry.launch, m_context.inspection.programs());
    refreshKernels(*entry.launch);
    m_fit->setVisible(kernel && !document.isBare()
                      && !(fitsSignature(*entry.launch, *kernel) && fitsFields(*entry.launch, *kernel)));

    const KernelInfo shown = kernel ? *kernel : KernelInfo();
    if (!m_launchForm || !m_launchForm->isFor(*number, shown)) {
        discard(std::exchange(m_launchForm, new LaunchForm(m_context, *number, shown)));
        m_forms->insertWidget(0, m_launchForm);
        m_launchForm->show();
        tabThrough(m_fit, m_launchForm);
    }
    return m_launchForm->refresh(entry, turns, m_selection->problem());
}

bool LaunchPanel::refreshStep(const Turns& turns)
{
    const Step* step = m_selection->step();
    if (!step) {
        discard(std::exchange(m_stepForm, nullptr));
        return false;
    }
    if (!m_stepForm || !m_stepForm->isFor(m_selection->path(), *step)) {
        discard(std::exchange(m_stepForm, new StepForm(m_context, m_selection->path(), *step)));
        m_forms->insertWidget(m_forms->count() - 1, m_stepForm);
        m_stepForm->show();
        tabThrough(m_fit, m_stepForm);
        if (m_launchForm)
            tabThrough(m_fit, m_launchForm);
    }
    return m_stepForm->refresh(*step, turns, m_selection->problem());
}

void LaunchPanel::refreshKernels(const LaunchSpec& launch)
{
    const KernelInfo* current = kernelOf(launch, m_context.inspection.programs());
    QStringList kernels;
    int index = -1;
    for (const LaunchSpec& choice : kernelChoices(m_context.inspection.programs())) {
        if (choice.kernel == launch.kernel && kernelOf(choice, m_context.inspection.programs()) == current)
            index = static_cast<int>(kernels.size());
        kernels << qt(choice.program.empty() ? choice.kernel : choice.kernel + " (" + choice.program + ")");
    }
    setChoices(m_kernel, kernels);
    m_kernel->setPlaceholderText(qt(launch.kernel));
    m_kernel->setCurrentIndex(index);
}

void LaunchPanel::chooseKernel(int index)
{
    const LaunchSpec fresh = kernelChoices(m_context.inspection.programs()).at(static_cast<std::size_t>(index));
    const KernelInfo* kernel = kernelOf(fresh, m_context.inspection.programs());
    if (!kernel)
        return;
    m_context.document.edit(tr("Choose Kernel"), [&](Workspace& workspace) {
        LaunchSpec& launch = launchAt(workspace, m_context.navigation.currentLaunch());
        const KernelInfo* old = kernelOf(launch, m_context.inspection.programs());
        if (old == kernel)
            return;
        // A variant with the same parameters, or a kernel that was renamed, keeps the launch.
        const auto visited = m_visited.find(fresh.kernel);
        m_visited[launch.kernel] = launch;
        if (!fitsSignature(launch, *kernel) && old)
            launch = visited != m_visited.end() ? visited->second : withImagesOf(launch, *old, fresh, *kernel);
        launch.kernel = fresh.kernel;
        launch.program = fresh.program;
        guessLaunch(workspace, m_context.navigation.currentLaunch(), *kernel);
    });
    showSource();
    m_kernel->setFocus(); // the arrow keys go on through the list
}

void LaunchPanel::showSource()
{
    const Step* step = m_selection->step();
    const auto* launch = step ? std::get_if<LaunchSpec>(&step->action) : nullptr;
    if (const KernelInfo* kernel = launch ? kernelOf(*launch, m_context.inspection.programs()) : nullptr;
        kernel && kernel->line > 0)
        emit m_context.navigation.sourceRequested(std::string(kernel->file), kernel->line, 1);
}

void LaunchPanel::fitToSignature()
{
    m_context.document.edit(tr("Fit Arguments"), [&](Workspace& workspace) {
        if (const KernelInfo* kernel =
                kernelOf(launchAt(workspace, m_context.navigation.currentLaunch()), m_context.inspection.programs()))
            guessLaunch(workspace, m_context.navigation.currentLaunch(), *kernel);
    });
}

} // namespace kiln
