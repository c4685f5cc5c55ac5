#include "widgets/devices/device_browser.h"

#include "core/formats/device_export.h"
#include "core/model/text.h"
#include "core/session/run_controller.h"
#include "widgets/common/banner.h"
#include "widgets/common/forms/fields.h"
#include "widgets/common/labels.h"
#include "widgets/common/layouts.h"
#include "widgets/common/save_dialog.h"
#include "widgets/common/style/theme.h"
#include "widgets/devices/ceilings_view.h"
#include "widgets/devices/comparison_view.h"
#include "widgets/devices/device_actions.h"
#include "widgets/devices/device_dialogs.h"
#include "widgets/devices/drivers_view.h"
#include "widgets/devices/objects_view.h"
#include "widgets/devices/property_view.h"
#include "widgets/devices/summary_card.h"

#include <QAbstractItemView>
#include <QComboBox>
#include <QCompleter>
#include <QFileDialog>
#include <QLineEdit>
#include <QScreen>
#include <QShortcut>
#include <QStatusBar>
#include <QStringListModel>
#include <QTabWidget>
#include <QToolBar>

namespace kiln {

DeviceBrowser::DeviceBrowser(const Context& context, QWidget* parent)
    : QMainWindow(parent, Qt::Window)
    , m_context(context)
    , m_banner(new Banner)
    , m_keywords(new QLineEdit)
    , m_extensions(new QLineEdit)
    , m_type(new QComboBox)
    , m_tree(new DeviceTree(context.devices, tr("All devices")))
    , m_card(new SummaryCard)
    , m_properties(new PropertyView(tr("Properties")))
    , m_comparison(new ComparisonView)
    , m_ceilings(new CeilingsView(context))
    , m_objects(new ObjectsView(context.runs))
    , m_tabs(new QTabWidget)
{
    setWindowTitle(tr("Devices – Kiln"));
    auto* details = new QWidget;
    makeColumn(details, {m_card, {m_properties, 1}}, styleMargins, styleSpacing);
    m_pages = {new HintStack(details), new HintStack(m_comparison), new HintStack(m_ceilings),
               new HintStack(m_objects)};
    for (std::size_t page = 0;
         const QString& title : {tr("&Properties"), tr("&Compare"), tr("Cei&lings"), tr("Live &objects")})
        m_tabs->addTab(m_pages.at(page++), title);
    auto* drivers = new DriversView(context.devices);
    m_tabs->addTab(drivers, tr("D&rivers"));
    m_tabs->setAccessibleName(tr("Pages"));
    m_tabs->setDocumentMode(true);

    auto* splitter = makeSplitter({makeSide(), m_tabs}, {2700, 7300});
    auto* centre = new QWidget;
    makeColumn(centre, {m_banner, {splitter, 1}});
    setCentralWidget(centre);
    addCommands();
    resize((screen()->availableSize() - QSize(80, 70)).boundedTo({1300, 860}).expandedTo({1000, 600}));

    connect(m_tree, &DeviceTree::chosenChanged, this, &DeviceBrowser::refresh);
    connect(m_tree, &DeviceTree::problemActivated, this, [this] { m_tabs->setCurrentIndex(Drivers); });
    connect(m_tabs, &QTabWidget::currentChanged, this, &DeviceBrowser::refresh);
    connect(drivers, &DriversView::failed, this, &DeviceBrowser::complain);
}

QWidget* DeviceBrowser::makeSide()
{
    m_tree->setSelectionMode(QAbstractItemView::ExtendedSelection);
    m_type->setAccessibleName(tr("Type of device"));
    m_type->addItems({tr("Any type"), tr("GPUs"), tr("CPUs"), tr("Accelerators"), tr("Simulators")});
    m_keywords->setAccessibleName(tr("Keywords"));
    m_keywords->setPlaceholderText(tr("Keywords"));
    m_keywords->setToolTip(tr("Parts of a device's, vendor's, platform's or host's name, with commas between them"));
    m_extensions->setAccessibleName(tr("Extensions"));
    m_extensions->setPlaceholderText(tr("Extensions, such as cl_khr_fp64"));
    m_extensions->setToolTip(
        tr("Names or their endings, such as fp64, with spaces or commas between them. A device must have all."));
    auto* known = new QStringListModel(this);
    m_extensions->setCompleter(new QCompleter(known, this));
    m_extensions->completer()->setFilterMode(Qt::MatchContains);
    const auto learn = [this, known] {
        QStringList names;
        for (const Target& target : targetsOf(m_context.devices.drivers()))
            std::ranges::transform(target.device.dialect.extensions, std::back_inserter(names), qt);
        names.sort();
        names.removeDuplicates();
        known->setStringList(names);
    };
    learn();
    connect(&m_context.devices, &DeviceList::changed, this, learn);
    connect(m_type, &QComboBox::currentIndexChanged, this, &DeviceBrowser::applyFilter);
    for (QLineEdit* field : {m_keywords, m_extensions}) {
        field->setClearButtonEnabled(true);
        connect(field, &QLineEdit::textChanged, this, &DeviceBrowser::applyFilter);
    }

    auto* filters = new QGridLayout;
    filters->setContentsMargins(6, 6, 6, 0);
    filters->addWidget(m_type, 0, 0);
    filters->addWidget(m_keywords, 0, 1);
    filters->addWidget(m_extensions, 1, 0, 1, 2);
    auto* side = new QWidget;
    makeColumn(side, {filters, {m_tree, 1}}, {}, styleSpacing);
    return side;
}

void DeviceBrowser::addCommands()
{
    DeviceList& devices = m_context.devices;
    auto* actions = new DeviceActions(devices, *m_tree);
    connect(actions, &DeviceActions::failed, this, &DeviceBrowser::complain);
    QToolBar* bar = addToolBar(tr("Toolbar"));
    bar->setMovable(false);
    bar->toggleViewAction()->setVisible(false);
    bar->setIconSize({18, 18});
    bar->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    bar->addActions({actions->choose, actions->partition});
    bar->addSeparator();
    bar->addAction(themedIcon("host"), tr("Add Host…"), Qt::CTRL | Qt::SHIFT | Qt::Key_H, this,
                   [this, &devices] { askHost(devices, {}, this); });
    bar->addActions({actions->editHost, actions->remove});
    bar->addAction(themedIcon("restore"), tr("Rescan"), Qt::CTRL | Qt::Key_R, &devices, &DeviceList::scan);
    bar->addSeparator();
    bar->addAction(themedIcon("save"), tr("Export…"), QKeySequence::Save, this, &DeviceBrowser::askExportName);
    bar->addAction(themedIcon("open"), tr("Open an Export…"), QKeySequence::Open, this, &DeviceBrowser::askForExport);
    for (QAction* action : bar->actions()) {
        const QString keys = action->shortcut().toString(QKeySequence::NativeText);
        action->setToolTip(action->text().remove('&').remove("…") + (keys.isEmpty() ? "" : " (" + keys + ")"));
    }
    connect(new QShortcut(Qt::CTRL | Qt::Key_W, this), &QShortcut::activated, this, &QWidget::close);
    connect(new QShortcut(Qt::Key_F5, this), &QShortcut::activated, &m_context.runs, &RunController::run);
    connect(new QShortcut(Qt::SHIFT | Qt::Key_F5, this), &QShortcut::activated, &m_context.runs, &RunController::stop);
}

void DeviceBrowser::present(Page page, const std::string& key)
{
    m_tree->select(key);
    if (m_tree->current().value_or(DeviceNode()).key != key) { // the filter may hide it
        m_type->setCurrentIndex(0);
        m_keywords->clear();
        m_extensions->clear();
        m_tree->select(key);
    }
    m_tabs->setCurrentIndex(page);
    show();
    raise();
    activateWindow();
    m_tree->setFocus();
    refresh();
}

void DeviceBrowser::measure()
{
    if (const auto node = m_tree->current(); node && node->canRun())
        m_ceilings->measure();
}

void DeviceBrowser::complain(const QString& message)
{
    m_banner->display(message);
}

void DeviceBrowser::applyFilter()
{
    DeviceFilter filter{.keywords = textOf(m_keywords),
                        .extensions = split(replaced(textOf(m_extensions), ",", " "), ' ')};
    if (m_type->currentIndex() > 0)
        filter.types = {static_cast<DeviceType>(m_type->currentIndex() - 1)};
    m_tree->setFilter(std::move(filter));
}

/// Only the page that can be seen is filled, since that may open a device.
void DeviceBrowser::refresh()
{
    const int page = m_tabs->currentIndex();
    m_task.cancel();
    if (!isVisible() || page == Drivers)
        return;
    if (page == Comparison) {
        std::vector<DeviceNode> nodes = m_tree->selectedDevices();
        if (nodes.size() < 2) {
            nodes = m_tree->listedDevices();
            std::ranges::stable_partition(nodes, [](const DeviceNode& node) {
                return !node.device->parent && node.device->type != DeviceType::Simulator;
            });
        }
        QStringList titles;
        std::vector<DeviceInfo> known;
        for (const DeviceNode& node : nodes) {
            titles << qt(node.device->name + "\n" + node.key);
            known.push_back(*node.device);
        }
        m_comparison->display(known, titles);
        m_task = complete(
            nodes, [=, this](const std::vector<DeviceInfo>& devices) { m_comparison->display(devices, titles); });
        return;
    }
    const DeviceNode node = m_tree->current().value_or(DeviceNode());
    const bool fits = page == Properties ? node.platform != nullptr : node.canRun();
    m_pages.at(page)->setHint(fits ? QString() : hintFor(node));
    if (!fits)
        return;
    if (page == Ceilings)
        return m_ceilings->display(node.target());
    if (page == Objects)
        return m_objects->display(node.target());
    if (!node.device) {
        m_card->display(*node.platform);
        return m_properties->display(node.platform->properties);
    }
    m_card->display(*node.device);
    m_properties->display(node.device->properties.all());
    m_task = complete(
        {node}, [this](std::vector<DeviceInfo> devices) { m_properties->display(devices.at(0).properties.all()); });
}

QString DeviceBrowser::hintFor(const DeviceNode& node) const
{
    if (!node.problem.empty())
        return qt(node.problem);
    if (m_tree->listedDevices().empty())
        return tr("No device is listed. Check the filter, and see Drivers for why one may be missing.");
    return node.device ? tr("Kiln cannot reach an export's device. Any ceilings that it has are among its properties.")
                       : tr("Select a device.");
}

Task DeviceBrowser::complete(const std::vector<DeviceNode>& nodes, std::function<void(std::vector<DeviceInfo>)> use)
{
    const auto work = [nodes](const TaskContext& task) {
        std::vector<DeviceInfo> devices;
        devices.reserve(nodes.size());
        for (const DeviceNode& node : nodes)
            devices.push_back(node.driver ? withAllProperties(node.target(), task.stop()) : *node.device);
        return devices;
    };
    return m_context.runs.ask(work, std::move(use));
}

void DeviceBrowser::askExportName()
{
    if (m_tree->listedDevices().empty())
        return complain(tr("No device is listed, so there is nothing to export."));
    QFileDialog* dialog =
        makeSaveDialog(this, tr("Export the Listed Devices"), {},
                       {tr("JSON, which Kiln can open (*.json)"), tr("Markdown (*.md)"), tr("Text (*.txt)")});
    dialog->selectFile("devices");
    connect(dialog, &QFileDialog::fileSelected, this, [this](const QString& path) { exportTo(path.toStdString()); });
    dialog->open();
}

void DeviceBrowser::exportTo(const std::string& path)
{
    std::vector<DeviceNode> nodes = m_tree->listedDevices();
    if (std::ranges::any_of(nodes, &DeviceNode::canRun)) // exported devices must not be mistaken for this machine's
        std::erase_if(nodes, std::not_fn(&DeviceNode::canRun));
    const auto save = [this, nodes, path](std::vector<DeviceInfo> devices) {
        std::vector<PlatformInfo> platforms;
        for (std::size_t i = 0; i < nodes.size(); ++i) {
            if (i == 0 || nodes[i].platform != nodes[i - 1].platform)
                platforms.emplace_back(*nodes[i].platform).devices.clear();
            platforms.back().devices.push_back(std::move(devices[i]));
        }
        if (const Outcome outcome = attempt([&] { saveDeviceExport(path, platforms); }); !outcome.ok())
            return complain(qt(outcome.text()));
        statusBar()->showMessage(tr("Wrote %1 to %2.").arg(qt(plural(nodes.size(), "device")), qt(path)), 6000);
    };
    complete(nodes, save).detach(this);
}

void DeviceBrowser::askForExport()
{
    auto* dialog = new QFileDialog(this, tr("Open an Export"), {}, tr("Exports (*.json)"));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(QFileDialog::ExistingFile);
    connect(dialog, &QFileDialog::fileSelected, this, [this](const QString& name) {
        const std::filesystem::path path = name.toStdString();
        if (const Outcome outcome = attempt([&] { m_tree->addExport(path.filename(), loadDeviceExport(path)); });
            !outcome.ok())
            return complain(qt(outcome.text()));
        m_banner->hide();
        m_tabs->setCurrentIndex(Comparison);
    });
    dialog->open();
}

} // namespace kiln
