#include "widgets/profile/kernel_page.h"

#include "core/tools/profiling/profile_comparison.h"
#include "widgets/common/labels.h"
#include "widgets/common/layouts.h"
#include "widgets/common/panel_parts.h"

#include <QComboBox>

namespace kiln {

KernelPage::KernelPage()
    : m_kernels(new QComboBox)
    , m_verdict(new ElidedLabel)
{
    m_kernels->setAccessibleName(tr("Profiled kernel"));
    m_kernels->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    const std::array meanings{tr("By the device's clock, in one run of the original kernel"),
                              tr("Exactly what the source asks for, in all launches"),
                              tr("From the addresses and the compiler's figures, by the architecture's rules")};
    for (std::size_t i = 0; i < m_tables.size(); ++i) {
        m_tables[i] = makeColumnTree(qt(basisNames[i]), {qt(basisNames[i]), {}, tr("Change")}, "srr");
        m_tables[i]->setRootIsDecorated(false);
        m_tables[i]->headerItem()->setToolTip(0, meanings[i]);
    }
    makeColumn(this, {makeRow(nullptr, {m_kernels, {m_verdict, 1}}, {8, 3, 6, 3}, 8),
                      {makeSplitter({m_tables.begin(), m_tables.end()}, {1000, 1000, 1000}), 1}});
    connect(m_kernels, &QComboBox::activated, this, &KernelPage::refresh);
}

void KernelPage::display(const Profile* profile, const Profile* baseline)
{
    m_profile = profile;
    m_baseline = baseline;
    const QString chosen = m_kernels->currentText();
    QStringList names;
    for (std::size_t i = 0; profile && i < profile->kernels.size(); ++i)
        names << qt(profile->kernels[i].name);
    setChoices(m_kernels, names);
    m_kernels->setCurrentText(chosen);
    refresh();
}

void KernelPage::refresh()
{
    if (m_kernels->currentIndex() < 0)
        return;
    const KernelProfile& kernel = m_profile->kernels.at(m_kernels->currentIndex());
    const KernelProfile* before = m_baseline ? counterpartOf(kernel, *m_profile, *m_baseline) : nullptr;
    QStringList sentences{tr("In groups of %1.").arg(qt(formatShape(kernel.localSize))), qt(describeLimit(kernel))};
    if (kernel.metrics.find(Metric::Occupancy))
        sentences << tr("A compute unit holds %1.").arg(qt(kernel.occupancy->text()));
    if (kernel.isSampled)
        sentences << tr("Address patterns are sampled.");
    if (!m_profile->peaks)
        sentences << tr("Measure the ceilings under Roofline, to see which limits it.");
    m_verdict->setText(sentences.join(' ').simplified());

    for (QTreeWidget* table : m_tables) {
        table->clear();
        table->setColumnHidden(2, !before);
    }
    const Metrics old = before ? before->metrics : Metrics();
    for (const MetricInfo& info : m_profile->metricsToShow(kernel.metrics, old)) {
        QTreeWidgetItem* row = addCells(m_tables.at(static_cast<std::size_t>(info.basis))->invisibleRootItem(),
                                        {qt(m_profile->labelOf(info)), qt(kernel.metrics.text(info.metric)),
                                         qt(describeChange(old.find(info.metric), kernel.metrics.find(info.metric)))});
        row->setToolTip(2, old.find(info.metric) ? tr("It was %1.").arg(qt(old.text(info.metric))) : QString());
    }
}

} // namespace kiln
