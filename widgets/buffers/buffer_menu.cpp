#include "widgets/buffers/buffer_menu.h"

#include "core/model/text.h"
#include "core/session/replay_controller.h"
#include "widgets/buffers/buffer_page.h"
#include "widgets/buffers/buffer_pane.h"
#include "widgets/buffers/buffer_panel.h"
#include "widgets/buffers/buffer_saver.h"
#include "widgets/buffers/navigator.h"
#include "widgets/buffers/references.h"
#include "widgets/buffers/table/table_view.h"
#include "widgets/common/labels.h"
#include "widgets/common/navigation.h"
#include "widgets/common/panel_parts.h"
#include "widgets/common/style/theme.h"

#include <QActionGroup>
#include <QMenu>

namespace kiln {
namespace {

constexpr int mostPanes = 4;

QKeySequence controlDigit(std::size_t digit)
{
    return Qt::CTRL | static_cast<Qt::Key>(Qt::Key_0 + digit);
}

void markAsRadioButton(QAction* action)
{
    action->setActionGroup(new QActionGroup(action));
}

void addChoice(QMenu& menu, const QString& title, bool isChosen, BufferPane& pane,
               const std::function<void(ViewSettings&)>& change)
{
    QAction* action = menu.addAction(title, &pane, [&pane, change] { pane.change(change); });
    action->setCheckable(true);
    markAsRadioButton(action);
    action->setChecked(isChosen);
}

} // namespace

BufferMenu::BufferMenu(const Context& context, BufferPanel& panel)
    : QObject(&panel)
    , m_context(context)
    , m_panel(panel)
{
    QMenu& menu = *(m_buttons.all = new QMenu(tr("&Buffer"), &panel));
    addHistory(menu);
    menu.addSeparator();
    addViews(menu);
    menu.addSeparator();
    addSearches(menu);
    menu.addSeparator();
    addComparisons(menu);
    menu.addSeparator();
    const Command copy = [](BufferPane& pane) { pane.page().table()->copy(); };
    // The table takes the key itself.
    add(menu, tr("Cop&y Cells\tCtrl+C"), {}, copy, [](BufferPane& pane) { return pane.page().table() != nullptr; });
    add(menu, tr("&Save to a File…"), Qt::CTRL | Qt::SHIFT | Qt::Key_E,
        [this](BufferPane& pane) { m_panel.saver().saveAs(pane.page().source()); });
    menu.addSeparator();
    addPanes(menu);
}

QAction* BufferMenu::add(QMenu& menu, const QString& title, const QKeySequence& keys, const Command& command,
                         const Test& isEnabled, const Test& isChecked)
{
    QAction* action = menu.addAction(title, keys, this, [this, command] { command(*m_panel.activePane()); });
    action->setCheckable(isChecked != nullptr);
    showKeysInToolTip(action);
    m_rules.push_back({action, isEnabled, isChecked});
    return action;
}

void BufferMenu::update()
{
    BufferPane* pane = m_panel.activePane();
    for (const auto& [action, isEnabled, isChecked] : m_rules) {
        action->setEnabled(pane && (!isEnabled || isEnabled(*pane)));
        if (isChecked)
            action->setChecked(pane && isChecked(*pane));
    }
}

void BufferMenu::addHistory(QMenu& menu)
{
    const Test hasElement = [](BufferPane& pane) { return pane.ownPosition().has_value(); };
    const Command debug = [this](BufferPane& pane) {
        if (const std::optional<Position> position = pane.ownPosition())
            emit m_context.navigation.originRequested(pane.buffer().layout.name, position->element);
        else
            emit m_context.navigation.statusRequested(tr("Select an element first."));
    };
    add(menu, tr("Debug W&here This Was Written"), Qt::ALT | Qt::SHIFT | Qt::Key_D, debug,
        [this](BufferPane&) { return m_context.runs.shownRun()->caption.empty(); });
    QMenu& plots = *menu.addMenu(tr("Plo&t Against the Turn"));
    const std::array titles{tr("M&inimum"), tr("&Mean"), tr("M&aximum"), tr("This &Element")}; // in the order of Figure
    for (std::size_t i = 0; i < titles.size(); ++i) {
        const auto figure = SeriesRequest::Figure(i);
        const Command plot = [this, figure](BufferPane& pane) {
            m_context.replay.plot({pane.buffer().layout.name, figure, pane.ownPosition().value_or(Position())});
        };
        add(plots, titles.at(i), {}, plot, figure == SeriesRequest::Figure::Element ? hasElement : Test());
    }
    m_rules.push_back({plots.menuAction(),
                       [this](BufferPane&) { return m_context.replay.length() > 1 && m_context.replay.canTravel(); }});
    connect(&m_context.replay, &ReplayController::changed, this, &BufferMenu::update, Qt::QueuedConnection);
}

void BufferMenu::addViews(QMenu& menu)
{
    QMenu& views = *menu.addMenu(tr("&View"));
    for (std::size_t i = 0; i < viewNames.size(); ++i) {
        const auto choose = [i](BufferPane& pane) {
            pane.change([i](ViewSettings& settings) { settings.view = ViewKind(i); });
            pane.focusView();
        };
        markAsRadioButton(add(views, tr(viewNames.at(i)), controlDigit(i + 1), choose, {},
                              [i](BufferPane& pane) { return pane.page().viewKind() == ViewKind(i); }));
    }
    QMenu& formats = *menu.addMenu(tr("N&umbers"));
    const std::array names{tr("&Decimal"), tr("&Hexadecimal"), tr("&Bits")}; // in the order of NumberFormat
    for (std::size_t i = 0; i < names.size(); ++i) {
        const auto choose = [i](BufferPane& pane) {
            pane.change([i](ViewSettings& settings) {
                settings.view = ViewKind::Table;
                settings.format = NumberFormat(i);
            });
        };
        markAsRadioButton(add(formats, names.at(i), controlDigit(i + 7), choose, {},
                              [i](BufferPane& pane) { return pane.page().settings().format == NumberFormat(i); }));
    }
    m_types = menu.addMenu(tr("&Read As"));
    connect(m_types, &QMenu::aboutToShow, this, &BufferMenu::fillTypes);
    for (const QMenu* submenu : {&views, &formats, m_types})
        m_rules.push_back({submenu->menuAction()});
    add(menu, tr("Next &Buffer"), Qt::ALT | Qt::Key_PageDown, [this](BufferPane& pane) { stepBuffer(pane, 1); });
    add(menu, tr("Previous Buffer"), Qt::ALT | Qt::Key_PageUp, [this](BufferPane& pane) { stepBuffer(pane, -1); });
}

void BufferMenu::stepBuffer(BufferPane& pane, int step)
{
    const std::vector<BufferResult>& buffers = m_context.runs.shownRun()->result.buffers;
    const auto count = std::ssize(buffers);
    pane.showBuffer(buffers[(&pane.buffer() - buffers.data() + count + step) % count].layout.name);
}

void BufferMenu::addSearches(QMenu& menu)
{
    add(menu, tr("&Go to Index"), Qt::CTRL | Qt::SHIFT | Qt::Key_G, [](BufferPane& pane) { pane.head().focusIndex(); });
    add(menu, tr("&Find…"), Qt::CTRL | Qt::SHIFT | Qt::Key_F, [](BufferPane& pane) { pane.navigator().openSearch(); });
    add(menu, tr("Find &Next"), Qt::Key_F7, [](BufferPane& pane) { pane.navigator().findMatch(false); });
    add(menu, tr("Find &Previous"), Qt::SHIFT | Qt::Key_F7, [](BufferPane& pane) { pane.navigator().findMatch(true); });
}

void BufferMenu::addComparisons(QMenu& menu)
{
    m_buttons.compare = new QMenu(&m_panel);
    connect(m_buttons.compare, &QMenu::aboutToShow, this, &BufferMenu::fillReferences);
    add(menu, tr("&Compare With…"), Qt::CTRL | Qt::SHIFT | Qt::Key_D,
        [](BufferPane& pane) { pane.head().popUpComparisons(); });
    const Test isComparing = [](BufferPane& pane) { return pane.page().reference().has_value(); };
    const Command first = [](BufferPane& pane) { pane.navigator().findDifferenceFrom({}, false); };
    const auto step = [](bool backwards) {
        return [backwards](BufferPane& pane) { pane.navigator().findDifference(backwards); };
    };
    add(menu, tr("F&irst Difference"), Qt::CTRL | Qt::Key_F8, first, isComparing);
    add(menu, tr("Next &Difference"), Qt::Key_F8, step(false), isComparing);
    add(menu, tr("Previous Difference"), Qt::SHIFT | Qt::Key_F8, step(true), isComparing);
    m_keep = add(menu, tr("&Keep as Expected"), Qt::CTRL | Qt::SHIFT | Qt::Key_X, [this](BufferPane& pane) {
        const std::optional<Reference>& reference = pane.page().reference();
        const bool isCheck = reference && reference->kind == Reference::Kind::Check;
        m_panel.saver().keepAsExpected(pane.buffer().layout.name,
                                       isCheck ? std::optional(reference->check) : std::nullopt);
    });
}

void BufferMenu::addPanes(QMenu& menu)
{
    const Test hasOthers = [this](BufferPane&) { return m_panel.paneCount() > 1; };
    const Test hasRoom = [this](BufferPane&) { return m_panel.paneCount() < mostPanes; };
    m_buttons.split = add(
        menu, tr("&Add Pane"), Qt::SHIFT | Qt::Key_F6, [this](BufferPane&) { m_panel.split(); }, hasRoom);
    m_buttons.close = add(
        menu, tr("C&lose Pane"), Qt::CTRL | Qt::SHIFT | Qt::Key_W, [this](BufferPane&) { m_panel.closePane(); },
        hasOthers);
    add(menu, tr("Ne&xt Pane"), Qt::CTRL | Qt::Key_F6, [this](BufferPane&) { m_panel.focusNextPane(); });
    m_buttons.enlarge = add(menu, tr("&Enlarge"), Qt::CTRL | Qt::Key_F11, [this](BufferPane& pane) {
        if (m_buttons.enlarge->isChecked())
            pane.focusView();
    });
    m_buttons.enlarge->setCheckable(true);
    m_buttons.enlarge->setIconVisibleInMenu(false); // it would hide the check mark
    m_buttons.split->setIcon(themedIcon("split"));
    m_buttons.close->setIcon(themedIcon("close"));
    m_buttons.enlarge->setIcon(themedIcon("enlarge"));
}

void BufferMenu::fillTypes()
{
    m_types->clear();
    qDeleteAll(m_types->findChildren<QMenu*>(Qt::FindDirectChildrenOnly));
    BufferPane& pane = *m_panel.activePane();
    const Type& own = pane.buffer().layout.type;
    const auto offer = [&](QMenu& menu, const Type& type) {
        const std::optional<Type> as = type == own ? std::nullopt : std::optional(type);
        const QString name = withoutMnemonics(qt(type.name));
        addChoice(menu, as ? name : tr("%1 (its own)").arg(name), as == pane.page().settings().as, pane,
                  [as](ViewSettings& settings) {
                      settings.as = as;
                      if (as)
                          settings.reference.reset();
                  });
    };
    offer(*m_types, own);
    m_types->addSeparator();
    auto* vectors = new QMenu(tr("&Vectors"), m_types);
    for (int i = 0; i < scalarCount; ++i) {
        if (vectorType(Scalar(i)) != own)
            offer(*m_types, vectorType(Scalar(i)));
        QMenu& widths = *vectors->addMenu(qt(scalarName(Scalar(i))));
        for (const std::size_t lanes : {2, 3, 4, 8, 16})
            offer(widths, vectorType(Scalar(i), lanes));
    }
    m_types->addMenu(vectors);
    std::vector<std::string> offered{own.name};
    for (const BufferResult& other : m_context.runs.shownRun()->result.buffers) {
        const Type& type = other.layout.type;
        if ((type.isAggregate() || !type.enumerators.empty()) && !contains(offered, type.name)) {
            offer(*m_types, type);
            offered.push_back(type.name);
        }
    }
}

void BufferMenu::fillReferences()
{
    QMenu& menu = *m_buttons.compare;
    menu.clear();
    BufferPane& pane = *m_panel.activePane();
    const RunResult& result = m_context.runs.shownRun()->result;
    const std::optional<Reference>& chosen =
        pane.page().reference() ? pane.page().reference() : pane.page().settings().reference;
    addChoice(menu, tr("&Nothing"), !chosen, pane, [](ViewSettings& settings) { settings.reference.reset(); });
    for (const Reference& reference : referencesFor(result, pane.buffer().layout)) {
        addChoice(menu, menuTitleOf(result, reference), reference == chosen, pane, [reference](ViewSettings& settings) {
            settings.reference = reference;
            settings.as.reset();
        });
    }
    menu.addSeparator();
    menu.addAction(m_keep);
}

} // namespace kiln
