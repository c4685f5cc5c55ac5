#include "widgets/devices/comparison_view.h"

#include "widgets/common/labels.h"
#include "widgets/common/layouts.h"
#include "widgets/common/style/theme.h"
#include "widgets/devices/property_view.h"

#include <QCheckBox>
#include <QHeaderView>
#include <QLineEdit>
#include <QTableWidget>

namespace kiln {

ComparisonView::ComparisonView()
    : m_search(makeSearchField(tr("Search the comparison"), tr("Search names and values (Ctrl+F)")))
    , m_onlyDifferences(new QCheckBox(tr("Differences onl&y")))
    , m_table(new QTableWidget)
    , m_stack(new HintStack(m_table))
{
    m_onlyDifferences->setChecked(true);
    m_table->setAccessibleName(tr("Comparison"));
    m_table->setEditTriggers(QAbstractItemView::NoEditTriggers);
    m_table->setSelectionMode(QAbstractItemView::SingleSelection);
    m_table->setTabKeyNavigation(false);
    m_table->setVerticalScrollMode(QAbstractItemView::ScrollPerPixel);
    m_table->setHorizontalScrollMode(QAbstractItemView::ScrollPerPixel);
    // The labels are the header, so that they stay while the columns scroll.
    m_table->verticalHeader()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignTop);
    m_table->verticalHeader()->setHighlightSections(false);
    m_table->setCornerButtonEnabled(false);
    m_table->horizontalHeader()->setDefaultAlignment(Qt::AlignLeft);
    m_table->horizontalHeader()->setTextElideMode(Qt::ElideMiddle);
    m_table->horizontalHeader()->setHighlightSections(false);
    auto* note = new Message;
    note->display(tr("Ctrl+click devices to compare just those. Otherwise all that are listed are compared."),
                  Tone::Muted);
    auto* top = makeRow(nullptr, {{m_search, 1}, m_onlyDifferences});
    makeColumn(this, {top, {m_stack, 1}, note}, styleMargins, styleSpacing);
    connect(m_search, &QLineEdit::textChanged, this, &ComparisonView::fill);
    connect(m_onlyDifferences, &QCheckBox::toggled, this, &ComparisonView::fill);
    followTheme(this, [this] { fill(); });
}

void ComparisonView::display(const std::vector<DeviceInfo>& devices, const QStringList& titles)
{
    m_rows = devices.size() < 2 ? std::vector<ComparedProperty>() : compareDevices(devices);
    if (!m_rows.empty())
        std::ranges::copy(compareKeyFacts(devices), std::inserter(m_rows, m_rows.begin()));
    m_table->setColumnCount(static_cast<int>(titles.size()));
    m_table->setHorizontalHeaderLabels(titles);
    for (int column = 0; column < titles.size(); ++column)
        m_table->horizontalHeaderItem(column)->setToolTip(toolTipOf(titles[column]));
    fill();
}

void ComparisonView::fill()
{
    m_table->setRowCount(0);
    const auto append = [&](const std::string& label, const QStringList& texts) {
        const int row = m_table->rowCount();
        m_table->insertRow(row);
        m_table->setVerticalHeaderItem(row, new QTableWidgetItem(qt(label)));
        for (int column = 0; column < m_table->columnCount(); ++column) {
            auto* cell = new QTableWidgetItem(texts.value(column));
            cell->setTextAlignment(Qt::AlignLeft | Qt::AlignTop);
            if (texts.isEmpty()) {
                cell->setBackground(colors().window);
            } else if (texts[column].isEmpty()) {
                cell->setText(tr("not applicable"));
                cell->setForeground(colors().muted);
            }
            m_table->setItem(row, column, cell);
        }
        return m_table->verticalHeaderItem(row);
    };
    std::string group;
    for (const ComparedProperty& property : m_rows) {
        QStringList texts;
        std::ranges::transform(property.cells, std::back_inserter(texts), qt);
        if ((m_onlyDifferences->isChecked() && !property.differs)
            || !matchesSearch(m_search->text(),
                              texts + QStringList{qt(property.label), qt(property.name), qt(property.group)}))
            continue;
        if (std::exchange(group, property.group) != property.group) {
            QFont bold = font();
            bold.setBold(true);
            append(group, {})->setFont(bold);
        }
        const bool isMarked = property.differs && !m_onlyDifferences->isChecked();
        append((isMarked ? "≠ " : "") + property.label, texts)->setToolTip(toolTipOf(qt(property.name)));
    }
    m_stack->setHint(m_table->rowCount() > 0      ? QString()
                     : m_rows.empty()             ? tr("A comparison takes two devices. Add a host, or open an export.")
                     : m_search->text().isEmpty() ? tr("The devices do not differ.")
                                                  : tr("Nothing here matches the search."));
    fit();
}

void ComparisonView::resizeEvent(QResizeEvent*)
{
    fit();
}

void ComparisonView::fit()
{
    const int first = fontMetrics().horizontalAdvance("Compute capability, major") + 36;
    const int room = width() - 40 - first;
    m_table->verticalHeader()->setFixedWidth(first);
    for (int column = 0; column < m_table->columnCount(); ++column)
        m_table->setColumnWidth(column, std::max(room / m_table->columnCount(), 170));
    m_table->resizeRowsToContents();
}

} // namespace kiln
