#include "widgets/editor/build_log_panel.h"

#include "core/model/text.h"
#include "core/session/run_controller.h"
#include "widgets/common/labels.h"
#include "widgets/common/layouts.h"
#include "widgets/common/navigation.h"
#include "widgets/common/style/theme.h"
#include "widgets/common/text_view.h"
#include "widgets/editor/define_bar.h"

#include <QHeaderView>
#include <QSplitter>
#include <QTreeWidget>

namespace kiln {
namespace {

enum LogColumn { MessageColumn, FileColumn, LineColumn, CharacterColumn };

QTreeWidgetItem* diagnosticRow(const Diagnostic& diagnostic)
{
    const auto number = [](int value) { return value > 0 ? QString::number(value) : QString(); };
    auto* item = new QTreeWidgetItem(
        {qt(diagnostic.message), fileNameOf(diagnostic.file), number(diagnostic.line), number(diagnostic.column)});
    const auto color = diagnostic.severity == Severity::Error   ? &Colors::error
                     : diagnostic.severity == Severity::Warning ? &Colors::warning
                                                                : &Colors::muted;
    item->setIcon(MessageColumn, themedIcon(qt(severityName(diagnostic.severity)), color));
    item->setToolTip(MessageColumn, toolTipOf(qt(severityName(diagnostic.severity)) + ": " + qt(diagnostic.message)));
    item->setToolTip(FileColumn, toolTipOf(qt(diagnostic.file)));
    for (const int column : {LineColumn, CharacterColumn})
        item->setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
    return item;
}

} // namespace

BuildLogPanel::BuildLogPanel(const Context& context)
    : m_context(context)
    , m_list(new QTreeWidget)
    , m_raw(new TextView)
{
    m_list->setAccessibleName(tr("Build messages"));
    m_list->setHeaderLabels({tr("Message"), tr("File"), tr("Line"), tr("Column")});
    m_list->setRootIsDecorated(false);
    m_list->setUniformRowHeights(true);
    m_list->header()->setStretchLastSection(false);
    m_list->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    m_list->header()->setSectionResizeMode(MessageColumn, QHeaderView::Stretch);
    m_raw->setAccessibleName(tr("The driver's log"));

    auto* splitter = new QSplitter;
    splitter->addWidget(m_list);
    splitter->addWidget(m_raw);
    splitter->setSizes({3000, 2000});
    m_stack = new HintStack(splitter);
    auto* layout = makeColumn(this, {new DefineBar(context, this), {m_stack, 1}});
    auto* notice = new Message;
    notice->setContentsMargins(8, 2, 8, 2);
    layout->addWidget(notice);
    const auto showAge = [context, notice] {
        const bool isOld =
            context.runs.report() && !context.runs.isReportCurrent() && !context.runs.report()->diagnostics.empty();
        notice->display(isOld ? tr("Edited since this build. Ctrl+B updates it.") : QString(), Tone::Muted);
    };
    connect(&context.document, &Document::revised, this, showAge);
    connect(&context.runs, &RunController::finished, this, showAge);

    for (const auto signal : {&QTreeWidget::clicked, &QTreeWidget::activated})
        connect(m_list, signal, this, [this](const QModelIndex& index) { jump(index.row()); });
    connect(&context.runs, &RunController::finished, this, &BuildLogPanel::refresh);
    showAge();
    refresh();
}

void BuildLogPanel::refresh()
{
    m_list->clear();
    const Report* report = m_context.runs.report();
    if (!report || (report->programs.empty() && report->diagnostics.empty()))
        return m_stack->setHint(tr("Build (Ctrl+B) or Run (F5) to see the compiler's messages."));
    for (const Diagnostic& diagnostic : report->diagnostics)
        m_list->addTopLevelItem(diagnosticRow(diagnostic));
    m_raw->setBytes(report->log);
    m_raw->setHidden(trimmed(report->log).empty());
    std::size_t kernels = 0;
    for (const ProgramInfo& program : report->programs)
        kernels += program.kernels.size();
    m_stack->setHint(report->diagnostics.empty() ? tr("%1 built, with no warnings.").arg(qt(plural(kernels, "kernel")))
                                                 : QString());
}

void BuildLogPanel::jump(int row)
{
    const Diagnostic diagnostic = m_context.runs.report()->diagnostics.at(static_cast<std::size_t>(row));
    if (diagnostic.file.starts_with('/'))
        emit m_context.navigation.sourceRequested(diagnostic.file, diagnostic.line, diagnostic.column);
    else if (diagnostic.file == preludeName)
        emit m_context.navigation.definesRequested();
}

} // namespace kiln
