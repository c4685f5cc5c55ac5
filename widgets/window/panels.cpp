#include "widgets/window/panels.h"

#include "core/session/debug_controller.h"
#include "core/session/profile_controller.h"
#include "core/session/variant_controller.h"
#include "widgets/common/navigation.h"
#include "widgets/debugging/comparison_panel.h"
#include "widgets/debugging/debugger_panel.h"
#include "widgets/debugging/findings_panel.h"
#include "widgets/devices/devices_panel.h"
#include "widgets/editor/build_log_panel.h"
#include "widgets/launch/launch_panel.h"
#include "widgets/output/output_panel.h"
#include "widgets/profile/profile_panel.h"
#include "widgets/programs/all_devices_panel.h"
#include "widgets/runs/runs_panel.h"
#include "widgets/timeline/timeline_panel.h"
#include "widgets/tuning/tune_panel.h"
#include "widgets/variants/variants_panel.h"
#include "widgets/workspace/workspace_panel.h"

#include <QDockWidget>

namespace kiln {
namespace {

template<typename Panel>
QWidget* makePanel(const AllControllers& context, QDockWidget&)
{
    return new Panel(context);
}

QWidget* makeOutput(const AllControllers& context, QDockWidget& dock)
{
    auto* panel = new OutputPanel(context);
    QObject::connect(panel, &OutputPanel::hasOutputChanged, &dock, [&dock, title = dock.windowTitle()](bool hasOutput) {
        dock.setWindowTitle(hasOutput ? title + " ●" : title);
    });
    return panel;
}

/// The window gives this dock the actions for stepping.
QWidget* makeDebugger(const AllControllers& context, QDockWidget& dock)
{
    return new DebuggerPanel(context, dock.actions());
}

QWidget* makeVariants(const AllControllers& context, QDockWidget& dock)
{
    return new VariantsPanel(context, *dock.findChild<VariantActions*>());
}

void followVariants(const AllControllers& context, QDockWidget& dock)
{
    const auto show = [context, &dock] { emit context.navigation.panelRequested(&dock); };
    QObject::connect(&context.variants, &VariantController::testBegan, &dock, show);
    QObject::connect(&context.runs, &RunController::ranked, &dock, show);
    QObject::connect(&context.variants, &VariantController::differenceFound, &context.navigation,
                     &Navigation::checkRequested);
}

void followFindings(const AllControllers& context, QDockWidget& dock)
{
    // These are queued, so that the findings win over whatever else the end of a run brings forward.
    for (const auto signal : {&CheckController::began, &CheckController::faultFound})
        QObject::connect(
            &context.checks, signal, &dock, [context, &dock] { emit context.navigation.panelRequested(&dock); },
            Qt::QueuedConnection);
    QObject::connect(&context.checks, &CheckController::changed, &dock, [context, &dock, title = dock.windowTitle()] {
        const std::size_t count = context.checks.state().findings.size();
        dock.setWindowTitle(count > 0 ? QString("%1 (%2)").arg(title).arg(count) : title);
    });
}

void followProfile(const AllControllers& context, QDockWidget& dock)
{
    QObject::connect(&context.profiles, &ProfileController::began, &dock,
                     [context, &dock] { emit context.navigation.panelRequested(&dock); });
}

void followDebugger(const AllControllers& context, QDockWidget& dock)
{
    QObject::connect(&context.debugger, &DebugController::began, &dock,
                     [context, &dock] { emit context.navigation.panelRequested(&dock); });
}

void followComparison(const AllControllers& context, QDockWidget& dock)
{
    QObject::connect(&context.checks, &CheckController::compared, &dock, [context, &dock] {
        if (context.checks.comparison())
            emit context.navigation.panelRequested(&dock);
    });
}

} // namespace

std::vector<PanelSpec> panelTable()
{
    using enum PanelSpec::Start;
    const auto left = Qt::LeftDockWidgetArea, right = Qt::RightDockWidgetArea, bottom = Qt::BottomDockWidgetArea;
    return {
        {"devices", QObject::tr("Devices"), {"Alt+1"}, left, Shown, 0, makePanel<DevicesPanel>},
        {"workspace", QObject::tr("Workspace"), {"Alt+2"}, left, Shown, 0, makePanel<WorkspacePanel>},
        {"launch", QObject::tr("Launch"), {"Alt+3"}, right, Shown, 0, makePanel<LaunchPanel>},
        {"timeline", QObject::tr("Timeline"), {"Alt+4"}, bottom, Shown, 0, makePanel<TimelinePanel>},
        {"runs", QObject::tr("Runs"), {"Alt+9"}, bottom, Made, 190, makePanel<RunsPanel>},
        {"profile", QObject::tr("Profile"), {"Ctrl+Alt+6"}, bottom, Lazy, 260, makePanel<ProfilePanel>, followProfile},
        {"variants", QObject::tr("Variants"), {"Ctrl+Alt+7"}, bottom, Lazy, 240, makeVariants, followVariants},
        {"tune", QObject::tr("Tune"), {"Ctrl+Alt+4"}, bottom, Made, 330, makePanel<TunePanel>},
        {"buildLog", QObject::tr("Build log"), {"Alt+5"}, bottom, Lazy, 0, makePanel<BuildLogPanel>},
        {"output", QObject::tr("Output"), {"Alt+6"}, bottom, Made, 0, makeOutput},
        {"findings",
         QObject::tr("Findings"),
         {"Ctrl+Alt+1"},
         bottom,
         Lazy,
         190,
         makePanel<FindingsPanel>,
         followFindings},
        {"debugger", QObject::tr("Debugger"), {"Ctrl+Alt+2"}, bottom, Lazy, 240, makeDebugger, followDebugger},
        {"comparison",
         QObject::tr("Comparison"),
         {"Ctrl+Alt+3"},
         bottom,
         Closed,
         190,
         makePanel<ComparisonPanel>,
         followComparison},
        {"allDevices", QObject::tr("All devices"), {}, bottom, Closed, 0, makePanel<AllDevicesPanel>},
    };
}

} // namespace kiln
