#include "widgets/programs/all_devices_panel.h"

#include "core/model/text.h"
#include "core/session/run_controller.h"
#include "widgets/common/labels.h"
#include "widgets/common/layouts.h"
#include "widgets/common/navigation.h"
#include "widgets/common/style/theme.h"
#include "widgets/common/trees.h"

#include <QHeaderView>

namespace kiln {
namespace {

enum AllDevicesColumn { PlaceColumn, ResultColumn, TimeColumn };

QIcon iconOf(Severity severity)
{
    return themedIcon(qt(severityName(severity)), severity == Severity::Error     ? &Colors::error
                                                  : severity == Severity::Warning ? &Colors::warning
                                                                                  : &Colors::muted);
}

void addBuild(QTreeWidget& tree, const DeviceBuild& build)
{
    const Report& report = build.report;
    QTreeWidgetItem* row = addRow(tree.invisibleRootItem(), qt(build.device.fullName()), qt(describeBuild(report)));
    row->setToolTip(PlaceColumn, toolTipOf(qt(fmt::format("{}: {}, {}", build.device.id, build.device.name,
                                                          build.device.platform))));
    row->setIcon(PlaceColumn, report.outcome.ok() ? themedIcon("device", &Colors::good) : iconOf(Severity::Error));
    row->setText(TimeColumn, qt(formatDuration(build.nanoseconds)));
    row->setTextAlignment(TimeColumn, Qt::AlignRight | Qt::AlignVCenter);
    for (const Diagnostic& entry : report.diagnostics) {
        const QString place = entry.file.empty()
                                ? qt(severityName(entry.severity))
                                : fileNameOf(entry.file) + qt(fmt::format(":{}:{}", entry.line, entry.column));
        addRow(row, place, qt(entry.message))->setIcon(PlaceColumn, iconOf(entry.severity));
    }
    row->setExpanded(!report.outcome.ok() || report.diagnostics.size() <= 3);
}

} // namespace

AllDevicesPanel::AllDevicesPanel(const Context& context)
    : m_context(context)
    , m_tree(makeNameValueTree(tr("Builds for all devices")))
    , m_notice(new Message)
    , m_stack(new HintStack(m_tree))
{
    m_tree->setColumnCount(3);
    m_tree->setUniformRowHeights(false);
    m_tree->setWordWrap(true);
    m_tree->header()->setStretchLastSection(false);
    m_tree->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    m_tree->header()->setSectionResizeMode(ResultColumn, QHeaderView::Stretch);
    m_notice->setContentsMargins(8, 2, 8, 2);
    makeColumn(this, {{m_stack, 1}, m_notice});

    for (const auto signal : {&QTreeWidget::clicked, &QTreeWidget::activated})
        connect(m_tree, signal, this, &AllDevicesPanel::jump);
    connect(&context.document, &Document::opened, this, [this] { display({}); });
    connect(&context.document, &Document::revised, this, [this] {
        if (!m_builds.empty())
            m_notice->display(tr("Edited since these builds. Ctrl+Shift+B builds again."), Tone::Muted);
    });
    display({});
}

void AllDevicesPanel::build()
{
    const std::vector<Target> targets = targetsOf(m_context.devices.drivers());
    if (targets.empty()) {
        display({});
        m_stack->setHint(qt(m_context.devices.advice()));
        return emit m_context.navigation.panelRequested(this);
    }
    const auto work = [targets](const WorkContext& context) {
        return buildForAll(context.job, targets, context.control);
    };
    m_context.runs.startTask(
        this, work, [this, revision = m_context.document.revision()](std::vector<DeviceBuild> builds) {
            display(std::move(builds));
            if (revision != m_context.document.revision())
                m_notice->display(tr("Edited during these builds. Ctrl+Shift+B builds again."), Tone::Muted);
            emit m_context.navigation.panelRequested(this);
        });
}

void AllDevicesPanel::display(std::vector<DeviceBuild> builds)
{
    m_builds = std::move(builds);
    m_tree->clear();
    for (const DeviceBuild& build : m_builds)
        addBuild(*m_tree, build);
    m_notice->display({});
    m_stack->setHint(m_builds.empty() ? tr("Build for All Devices (Ctrl+Shift+B) to see what each compiler says.")
                                      : QString());
}

void AllDevicesPanel::jump(const QModelIndex& index)
{
    if (!index.parent().isValid())
        return m_tree->expand(index.siblingAtColumn(PlaceColumn));
    const Diagnostic diagnostic = m_builds.at(index.parent().row()).report.diagnostics.at(index.row());
    if (diagnostic.file.starts_with('/'))
        emit m_context.navigation.sourceRequested(diagnostic.file, diagnostic.line, diagnostic.column);
}

} // namespace kiln
