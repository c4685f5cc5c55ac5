#include "widgets/launch/variant_bar.h"

#include "core/edits/variant_edits.h"
#include "core/model/text.h"
#include "core/model/variants.h"
#include "core/session/variant_controller.h"
#include "widgets/common/forms/fields.h"
#include "widgets/common/labels.h"
#include "widgets/common/layouts.h"
#include "widgets/common/navigation.h"

#include <QComboBox>
#include <QPushButton>

namespace kiln {

VariantBar::VariantBar(const Context& context)
    : m_context(context)
    , m_chooser(makeChooser(tr("Variant")))
    , m_choice(new QWidget)
    , m_offer(new QPushButton)
    , m_size(new Message)
    , m_leave(new QPushButton(tr("Back to the Workspace's Size")))
{
    makeRow(m_choice, {new QLabel(tr("Variant")), {m_chooser, 1}});
    makeColumn(this, {m_choice, m_offer, m_size, m_leave}, {10, 6, 10, 0}, 4);
    m_offer->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed); // A long name must not widen the panel.
    connect(m_chooser, &QComboBox::textActivated, this,
            [this](const QString& name) { m_context.variants.choose(name.toStdString()); });
    connect(&context.runs, &RunController::testedSizeChanged, this, &VariantBar::refresh);
    connect(m_leave, &QPushButton::clicked, this, [this] {
        m_context.runs.leaveTest();
        m_context.runs.run();
    });
    connect(m_offer, &QPushButton::clicked, this, &VariantBar::addAlternatives);
}

void VariantBar::refresh()
{
    const Workspace& workspace = m_context.document.workspace();
    QStringList names, kernels;
    for (const VariantSpec& variant : workspace.variants)
        names << qt(variant.name);
    setChoices(m_chooser, names);
    m_chooser->setCurrentIndex(static_cast<int>(names.indexOf(qt(workspace.chosen))));
    for (const LaunchSpec& kernel : alternativeKernels(workspace, m_context.inspection.programs()))
        kernels << qt(kernel.kernel);
    m_offer->setText(kernels.size() == 1 ? tr("Add %1 as a Variant").arg(kernels.front())
                                         : tr("Add %1 Kernels as Variants").arg(kernels.size()));
    m_offer->setToolTip(toolTipOf(
        tr("With this signature: %1. They get the same buffers, and Benchmark ranks them.").arg(kernels.join(", "))));
    m_choice->setVisible(!names.isEmpty());
    m_offer->setVisible(!kernels.isEmpty());
    const std::string size = describe(m_context.runs.testedSize().value_or(SizeSpec()));
    m_size->display(size.empty() ? QString() : tr("Runs are at the tested size, %1.").arg(qt(size)), Tone::Warning);
    m_leave->setVisible(!size.empty());
    setVisible(!names.isEmpty() || !kernels.isEmpty() || !size.empty());
}

void VariantBar::addAlternatives()
{
    const Programs& programs = m_context.inspection.programs();
    const Outcome outcome = attempt([&] {
        m_context.document.edit(tr("Add Variants"), [&](Workspace& workspace) {
            std::string model = workspace.chosen;
            for (const LaunchSpec& kernel : alternativeKernels(workspace, programs)) {
                addKernelAsVariant(workspace, programs, kernel);
                model = model.empty() ? workspace.variants.front().name : model;
                workspace = withVariant(workspace, model);
            }
        });
    });
    emit m_context.navigation.statusRequested(outcome.ok() ? tr("Benchmark (F6) now verifies and ranks the variants.")
                                                           : qt(outcome.text()));
    m_chooser->setFocus();
}

} // namespace kiln
