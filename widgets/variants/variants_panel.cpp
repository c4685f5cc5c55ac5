#include "widgets/variants/variants_panel.h"

#include "core/session/variant_controller.h"
#include "widgets/common/layouts.h"
#include "widgets/common/panel_parts.h"
#include "widgets/variants/ranking_view.h"
#include "widgets/variants/test_view.h"

#include <QTabWidget>
#include <QToolButton>

namespace kiln {

VariantsPanel::VariantsPanel(const Context& context, const VariantActions& actions)
{
    auto* tabs = new QTabWidget;
    auto* tests = new TestView(context);
    tabs->setDocumentMode(true);
    tabs->addTab(new RankingView(context), tr("Ranking"));
    tabs->addTab(tests, tr("Tests"));
    auto* add = static_cast<QToolButton*>(makeActionButton(actions.adding()));
    add->setPopupMode(QToolButton::InstantPopup);
    auto* buttons = new QWidget;
    makeRow(buttons,
            {add, makeActionButton(actions.editing()), makeActionButton(actions.removing()),
             makeActionButton(actions.sizing()), makeActionButton(actions.testing())},
            {0, 0, 6, 0}, 2);
    for (QToolButton* button : buttons->findChildren<QToolButton*>())
        button->setAccessibleName(button->defaultAction()->text().remove('&').remove("…"));
    tabs->setAccessibleName(tr("Views of the variants"));
    tabs->setCornerWidget(buttons);
    fillPanel(this, tabs);
    setFocusProxy(tabs);
    if (context.variants.isTesting() || (context.variants.tests() && !context.variants.ranking()))
        tabs->setCurrentWidget(tests);
    connect(&context.variants, &VariantController::testBegan, tabs, [tabs, tests] { tabs->setCurrentWidget(tests); });
    connect(&context.runs, &RunController::ranked, tabs, [tabs] { tabs->setCurrentIndex(0); });
}

} // namespace kiln
