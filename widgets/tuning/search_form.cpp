#include "widgets/tuning/search_form.h"

#include "widgets/common/forms/fields.h"
#include "widgets/common/labels.h"
#include "widgets/common/layouts.h"
#include "widgets/common/panel_parts.h"
#include "widgets/tuning/space_form.h"

#include <QAction>
#include <QComboBox>
#include <QGridLayout>
#include <QScrollArea>
#include <QSpinBox>

namespace kiln {
namespace {

/// `zero` is its text at 0.
QSpinBox* makeCountBox(const QString& name, const QString& prefix, const QString& suffix, const QString& zero)
{
    auto* box = new QSpinBox;
    box->setAccessibleName(name);
    box->setToolTip(name);
    box->setRange(0, 9'999'999);
    box->setPrefix(prefix);
    box->setSuffix(suffix);
    box->setSpecialValueText(zero);
    box->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    return box;
}

} // namespace

SearchForm::SearchForm(Document& document, const QList<QAction*>& actions)
    : m_strategy(makeChooser(tr("Strategy")))
    , m_budget(makeCountBox(tr("The most variants to try"), {}, tr(" variants"), tr("Any count")))
    , m_seconds(makeCountBox(tr("The most time to search"), {}, tr(" s"), tr("Any time")))
    , m_seed(makeCountBox(tr("The seed of a random or guided search"), tr("Seed "), {}, {}))
{
    m_strategy->addItems({tr("Automatic"), tr("Exhaustive"), tr("Random"), tr("Guided")});
    m_strategy->setToolTip(
        tr("The strategy. Automatic is exhaustive if the budget covers the space, and otherwise guided."));
    m_budget->setSingleStep(10);
    m_seconds->setSingleStep(10);
    m_seed->setValue(1);

    auto* space = new SpaceForm(document);
    auto* scroll = new QScrollArea;
    scroll->setWidget(space);
    scroll->setWidgetResizable(true);
    scroll->setFocusPolicy(Qt::NoFocus);
    scroll->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    auto* size = new Message;
    size->setAccessibleName(tr("Size of the space"));

    auto* buttons = new QHBoxLayout;
    for (QAction* action : actions)
        buttons->addWidget(makeActionButton(action));
    buttons->addStretch();
    auto* foot = new QGridLayout;
    foot->setContentsMargins(8, 3, 6, 3);
    foot->setSpacing(3);
    foot->addWidget(size, 0, 0, 1, 2);
    foot->addWidget(m_strategy, 1, 0);
    foot->addWidget(m_seed, 1, 1);
    foot->addWidget(m_budget, 2, 0);
    foot->addWidget(m_seconds, 2, 1);
    foot->addLayout(buttons, 3, 0, 1, 2);
    for (const int column : {0, 1})
        foot->setColumnStretch(column, 1);
    makeColumn(this, {{scroll, 1}, foot});

    connect(space, &SpaceForm::measured, size, [size](const QString& text, bool isProblem) {
        size->display(text, isProblem ? Tone::Error : Tone::Muted);
    });
    connect(space, &SpaceForm::startWanted, actions.front(), &QAction::trigger);
}

SearchOptions SearchForm::options() const
{
    SearchOptions options{.seed = static_cast<std::uint64_t>(m_seed->value()),
                          .budget = static_cast<std::uint64_t>(m_budget->value()),
                          .seconds = static_cast<double>(m_seconds->value())};
    if (m_strategy->currentIndex() > 0)
        options.strategy = static_cast<Strategy>(m_strategy->currentIndex() - 1);
    return options;
}

} // namespace kiln
