#include "widgets/profile/profile_panel.h"

#include "core/session/profile_controller.h"
#include "core/tools/profiling/line_figures.h"
#include "widgets/common/labels.h"
#include "widgets/common/layouts.h"
#include "widgets/common/navigation.h"
#include "widgets/common/panel_parts.h"
#include "widgets/common/style/theme.h"
#include "widgets/profile/detail_pages.h"
#include "widgets/profile/kernel_page.h"
#include "widgets/profile/profile_lists.h"
#include "widgets/profile/warp_view.h"

#include <QAction>
#include <QComboBox>
#include <QTabBar>

namespace kiln {

ProfilePanel::ProfilePanel(const Context& context)
    : m_context(context)
    , m_tabs(new QTabBar)
    , m_status(new ElidedLabel)
    , m_architecture(new QComboBox)
    , m_margin(new QComboBox)
    , m_advice(makeAdviceList())
    , m_lines(makeLineList())
    , m_kernels(new KernelPage)
    , m_pages(new QStackedWidget)
    , m_warp(new WarpView)
{
    m_tabs->setAccessibleName(tr("Profile's pages"));
    m_tabs->setExpanding(false);
    const std::array<std::pair<QString, QWidget*>, 6> pages{{{tr("Advice"), m_advice},
                                                             {tr("Lines"), m_lines},
                                                             {tr("Kernels"), m_kernels},
                                                             {tr("Roofline"), makeRooflinePage(context)},
                                                             {tr("Touches"), makeTouchesPage(context)},
                                                             {tr("Work-groups"), makeGroupsPage(context)}}};
    for (const auto& [title, page] : pages) {
        m_tabs->addTab(title);
        m_pages->addWidget(page);
    }
    m_stack = new HintStack(makeSplitter({m_pages, m_warp}, {6600, 3400}));
    fillPanel(this, makeHeaded(makeHead(), m_stack));

    connect(m_tabs, &QTabBar::currentChanged, m_pages, &QStackedWidget::setCurrentIndex);
    connect(m_tabs, &QTabBar::currentChanged, this, &ProfilePanel::showWarp);
    for (QTreeWidget* list : {m_advice, m_lines}) {
        connect(list, &QTreeWidget::currentItemChanged, this, &ProfilePanel::showWarp);
        for (const auto signal : {&QTreeWidget::itemClicked, &QTreeWidget::itemActivated}) {
            connect(list, signal, this, [this](const QTreeWidgetItem* item) {
                if (const ProfileRow* row = ProfileRow::of(item); row && row->site.line > 0)
                    emit m_context.navigation.sourceRequested(row->site.file, row->site.line, row->site.column);
            });
        }
    }
    connect(&context.profiles, &ProfileController::changed, this, &ProfilePanel::refresh);
    connect(&context.profiles, &ProfileController::accessChosen, this, &ProfilePanel::selectAccess);
    connect(&context.document, &Document::revised, this, &ProfilePanel::showStatus);
    followTheme(this, [this] { refresh(); });
}

QLayout* ProfilePanel::makeHead()
{
    ProfileController& profiles = m_context.profiles;
    m_architecture->setAccessibleName(tr("Architecture"));
    m_architecture->setToolTip(tr("Whose warps, sectors and banks the profile models"));
    m_architecture->addItem(tr("As this device"), QString());
    for (const auto& [title, name] :
         {std::pair("NVIDIA", "nvidia"), std::pair("AMD", "amd"), std::pair("Intel", "intel")})
        m_architecture->addItem(tr("As %1 GPU").arg(title), name);
    m_architecture->setCurrentIndex(m_architecture->findData(qt(profiles.architecture())));
    connect(m_architecture, &QComboBox::activated, this,
            [this, &profiles] { profiles.setArchitecture(m_architecture->currentData().toString().toStdString()); });

    m_margin->setAccessibleName(tr("Margin figure"));
    m_margin->setToolTip(tr("The figure beside each line of the source"));
    m_margin->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    connect(m_margin, &QComboBox::activated, this, [&profiles](std::size_t index) {
        profiles.setMarginFigure(index < lineFigures().size() ? std::optional(index) : std::nullopt);
    });

    m_pin = new QAction(themedIcon("pin"), tr("Pin"), this);
    m_pin->setCheckable(true);
    m_pin->setToolTip(tr("Compares later profiles with this one, instead of each with the one before"));
    connect(m_pin, &QAction::triggered, &profiles, &ProfileController::setPinned);
    return makeRow(nullptr, {m_tabs, {m_status, 1}, m_architecture, m_margin, makeActionButton(m_pin)}, {0, 2, 6, 2},
                   6);
}

void ProfilePanel::refresh()
{
    const ProfileController& profiles = m_context.profiles;
    const ProfileController::State& state = profiles.state();
    const Profile* profile = state.profile ? &*state.profile : nullptr;
    m_stack->setHint(profile            ? QString()
                     : state.isUnderWay ? tr("Profiling…")
                     : !state.outcome.ok()
                         ? qt(state.outcome.text())
                         : tr("Profile (Ctrl+Shift+F5) says why each kernel takes its time: what each line "
                              "costs, how its warps use memory, and what to change."));
    QStringList figures;
    for (const LineFigure& figure : lineFigures())
        figures << tr("Margin: %1").arg(qt(figure.title(profile ? profile->architecture : Architecture{"nvidia"})));
    setChoices(m_margin, figures << tr("No margin"));
    m_margin->setCurrentIndex(static_cast<int>(profiles.marginFigure().value_or(lineFigures().size())));
    m_pin->setEnabled(profile);
    m_pin->setChecked(state.isPinned);
    m_tabs->setEnabled(profile);
    m_kernels->display(profile, profiles.baseline());
    if (profile && !state.isUnderWay) {
        showAdvice(*m_advice, *profile, profiles.baseline());
        showLines(*m_lines, *profile, profiles.baseline());
        if (!profile->advice.empty())
            m_advice->setCurrentItem(m_advice->topLevelItem(0));
    }
    showStatus();
    showWarp();
}

void ProfilePanel::showStatus()
{
    const ProfileController& profiles = m_context.profiles;
    const ProfileController::State& state = profiles.state();
    const bool hasFailed = state.profile && !state.isUnderWay && !state.outcome.ok();
    setTone(m_status, hasFailed && state.outcome.status != Status::Stopped ? Tone::Error : Tone::Muted);
    m_status->setText(!state.profile          ? QString()
                      : state.isUnderWay      ? tr("Profiling…")
                      : hasFailed             ? qt(state.outcome.text())
                      : !profiles.isCurrent() ? tr("From before the last edit")
                      : !profiles.baseline()  ? tr("On %1").arg(qt(state.device))
                      : state.isPinned        ? tr("On %1, against the pinned one").arg(qt(state.device))
                                              : tr("On %1, against the one before").arg(qt(state.device)));
}

void ProfilePanel::showWarp()
{
    const auto* list = qobject_cast<QTreeWidget*>(m_pages->currentWidget());
    const ProfileRow* row = list ? ProfileRow::of(list->currentItem()) : nullptr;
    const std::optional<Profile>& profile = m_context.profiles.state().profile;
    m_warp->setVisible(profile && row && row->access);
    if (profile && row && row->access)
        m_warp->display(*row->access, profile->architecture);
}

void ProfilePanel::selectAccess(const CountedAccess& access)
{
    for (QTreeWidgetItemIterator item(m_lines); *item; ++item) {
        const ProfileRow* row = ProfileRow::of(*item);
        const auto key = [](const CountedAccess& of) {
            return std::tie(of.site.file, of.site.line, of.site.column, of.site.action, of.kind);
        };
        if (row && row->isAccess && row->access && key(row->access->source) == key(access)) {
            m_tabs->setCurrentIndex(m_pages->indexOf(m_lines));
            m_lines->setCurrentItem(*item);
            return emit m_context.navigation.panelRequested(this);
        }
    }
}

} // namespace kiln
