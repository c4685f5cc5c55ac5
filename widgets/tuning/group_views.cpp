#include "widgets/tuning/group_views.h"

#include "core/model/text.h"
#include "widgets/common/color_map.h"
#include "widgets/common/forms/fields.h"
#include "widgets/common/labels.h"
#include "widgets/common/layouts.h"
#include "widgets/common/panel_parts.h"
#include "widgets/common/style/theme.h"

#include <QComboBox>
#include <QHeaderView>

#include <cmath>

namespace kiln {
namespace {

QStringList qtList(const std::vector<std::string>& texts)
{
    QStringList list;
    std::ranges::transform(texts, std::back_inserter(list), qt);
    return list;
}

/// `slowest` is the time that gets the darkest colour, which no time within twice the best ever gets.
QColor colorFor(double time, double fastest, double slowest)
{
    static const ColorTable table = colorTable(ColorMap::Viridis);
    const double share = std::log(time / fastest) / std::log(std::max(slowest / fastest, 2.0));
    return table.at(std::lround((1 - std::clamp(share, 0.0, 1.0)) * (table.size() - 1)));
}

} // namespace

GroupTable::GroupTable(const QString& accessibleName)
{
    setAccessibleName(accessibleName);
    setEditTriggers(NoEditTriggers);
    setSelectionMode(NoSelection);
    setTabKeyNavigation(false);
    setCornerButtonEnabled(false);
    setWordWrap(false);
    for (QHeaderView* header : {horizontalHeader(), verticalHeader()})
        header->setSectionResizeMode(QHeaderView::Stretch);
    horizontalHeader()->setMinimumSectionSize(fontMetrics().horizontalAdvance("88.8 ms") + 10);
    connect(this, &QTableWidget::itemActivated, this, [this](const QTableWidgetItem* item) {
        if (const QVariant position = item->data(Qt::UserRole); position.isValid())
            emit variantWanted(position.toULongLong());
    });
}

void GroupTable::display(const Search& search, const Cells& cells, const QList<QStringList>& captions)
{
    std::vector<double> times{};
    std::size_t width = 0;
    for (const auto& row : cells) {
        width = std::max(width, row.size());
        for (const VariantGroup& group : row) {
            if (group.best)
                times.push_back(std::max(group.best->time.median, 1.0));
        }
    }
    setRowCount(static_cast<int>(cells.size()));
    setColumnCount(static_cast<int>(width));
    verticalHeader()->setMinimumSectionSize(fontMetrics().height() * (captions.empty() ? 1 : 2) + 2);
    for (int row = 0; row < rowCount(); ++row) {
        for (int column = 0; column < columnCount(); ++column) {
            const VariantGroup group = column < std::ssize(cells[row]) ? cells[row][column] : VariantGroup();
            const QString caption = captions.value(row).value(column);
            const QString time = group.best      ? qt(formatDuration(group.best->time.median))
                               : group.tried > 0 ? tr("none right")
                                                 : QString();
            auto* item = new QTableWidgetItem(caption.isEmpty() ? time : caption + "\n" + time);
            item->setTextAlignment(Qt::AlignCenter);
            item->setForeground(group.tried > 0 ? colors().error : colors().muted);
            if (group.best) {
                const QColor color =
                    colorFor(std::max(group.best->time.median, 1.0), std::ranges::min(times), std::ranges::max(times));
                item->setBackground(color);
                item->setForeground(qGray(color.rgb()) > 125 ? Qt::black : Qt::white);
                item->setData(Qt::UserRole, static_cast<qulonglong>(group.best - search.results.data()));
                item->setToolTip(
                    toolTipOf(tr("The best here is %1.\n%2 of %3 tried are right, with a median of %4.")
                                  .arg(qt(describe(search.axes, *group.best)), qt(formatCount(group.right)),
                                       qt(formatCount(group.tried)), qt(formatDuration(group.median)))));
            }
            setItem(row, column, item);
        }
    }
}

HeatMap::HeatMap()
    : m_rows(makeChooser(tr("Param of the rows")))
    , m_columns(makeChooser(tr("Param of the columns")))
    , m_table(new GroupTable(tr("Heat map")))
{
    auto* note = new ElidedLabel(Tone::Muted);
    note->setText(tr("The best time with each pair of values."));
    auto* head = makeRow(nullptr, {}, {8, 2, 6, 2}, 6);
    for (const auto& [label, chooser] : {std::pair(tr("Rows"), m_rows), std::pair(tr("Columns"), m_columns)}) {
        head->addWidget(new QLabel(label));
        head->addWidget(chooser, 1);
        connect(chooser, &QComboBox::activated, this, [this] {
            m_isChosen = true;
            emit axesChosen();
        });
    }
    head->addWidget(note, 3);
    fillPanel(this, makeHeaded(head, m_table));
}

void HeatMap::display(const Search& search)
{
    const QStringList names = qtList(namesOf(search.axes));
    m_isChosen = m_isChosen && m_rows->count() == names.size()
              && names.value(m_rows->currentIndex()) == m_rows->currentText()
              && names.value(m_columns->currentIndex()) == m_columns->currentText();
    setChoices(m_rows, names);
    setChoices(m_columns, names);
    if (!m_isChosen) {
        const std::vector<ParamEffect> effects = effectsOf(search);
        m_columns->setCurrentIndex(static_cast<int>(std::min(effects[0].axis, effects[1].axis)));
        m_rows->setCurrentIndex(static_cast<int>(std::max(effects[0].axis, effects[1].axis)));
    }
    const std::size_t row = m_rows->currentIndex(), column = m_columns->currentIndex();
    m_table->display(search, gridOf(search, row, column));
    m_table->setVerticalHeaderLabels(qtList(bandsOf(search.axes[row])));
    m_table->setHorizontalHeaderLabels(qtList(bandsOf(search.axes[column])));
}

void showEffects(GroupTable& table, const Search& search)
{
    GroupTable::Cells cells;
    QList<QStringList> captions;
    QStringList names;
    for (const ParamEffect& effect : effectsOf(search)) {
        const TuneAxis& axis = search.axes[effect.axis];
        cells.push_back(effect.groups);
        captions << qtList(bandsOf(axis));
        const bool isKnown = std::ranges::count_if(effect.groups, &VariantGroup::right) > 1;
        names << qt(isKnown ? fmt::format("{}   {:.2f}×", axis.name, effect.spread) : axis.name);
    }
    table.horizontalHeader()->hide();
    table.display(search, cells, captions);
    table.setVerticalHeaderLabels(names);
    table.verticalHeader()->setToolTip(
        GroupTable::tr("The best time with a param's worst value, over the best with any"));
}

} // namespace kiln
