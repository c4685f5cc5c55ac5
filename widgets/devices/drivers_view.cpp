#include "widgets/devices/drivers_view.h"

#include "core/devices/advice.h"
#include "core/session/device_list.h"
#include "widgets/common/labels.h"
#include "widgets/common/layouts.h"
#include "widgets/devices/device_dialogs.h"

#include <QPushButton>
#include <QScrollBar>

namespace kiln {
namespace {

Message* addText(QBoxLayout& layout, const QString& text, Tone tone = Tone::Plain, bool isBold = false)
{
    auto* message = new Message;
    message->setTextInteractionFlags(Qt::TextSelectableByMouse);
    message->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred); // a long path must not widen the page
    QFont font = message->font();
    font.setBold(isBold);
    message->setFont(font);
    layout.addWidget(message, layout.direction() == QBoxLayout::LeftToRight ? 1 : 0);
    message->display(text, tone);
    return message;
}

void addButton(QBoxLayout& layout, const QString& text, const std::function<void()>& work)
{
    auto* button = new QPushButton(text);
    QObject::connect(button, &QPushButton::clicked, work);
    layout.addWidget(button);
}

} // namespace

DriversView::DriversView(DeviceList& devices)
    : m_devices(devices)
{
    setAccessibleName(tr("Drivers"));
    setWidgetResizable(true);
    // Queued, since a button of the page may be what changed the list.
    connect(&devices, &DeviceList::changed, this, &DriversView::fill, Qt::QueuedConnection);
    fill();
}

void DriversView::fill()
{
    const int scrolled = verticalScrollBar()->value();
    auto* page = new QWidget;
    auto* layout = new QVBoxLayout(page);
    addText(*layout, qt(m_devices.setupProblem()), Tone::Error);
    for (const Machine& machine : m_devices.machines())
        addMachine(*layout, machine);
    layout->addStretch();
    setWidget(page);
    verticalScrollBar()->setValue(scrolled);
}

void DriversView::addMachine(QBoxLayout& layout, const Machine& machine)
{
    const Host& host = machine.host;
    auto* heading = new QHBoxLayout;
    layout.addLayout(heading);
    addText(*heading,
            (host.isRemote() ? qt(host.name) : tr("This machine"))
                + (machine.isScanning ? tr(": scanning…") : QString()),
            Tone::Plain, true);
    if (host.isRemote())
        addButton(*heading, tr("Edit Host…"), [this, host] { askHost(m_devices, host, window()); });
    addButton(*heading, tr("Add Driver…"), [this, host] { askDriver(m_devices, {host.name}, window()); });
    addText(layout, qt(machine.failure), Tone::Error);
    if (machine.failure.empty()) {
        for (const std::string& line : adviceFor(machine.survey, machine.drivers))
            addText(layout, "⚠ " + qt(line), Tone::Warning);
        if (!machine.isScanning && machine.drivers.empty())
            addText(layout, qt(noDeviceAdvice({})), Tone::Warning);
    }
    for (const DriverStatus& status : machine.drivers)
        layout.addWidget(makeCard(status));
    layout.addSpacing(10);
}

QWidget* DriversView::makeCard(const DriverStatus& status)
{
    using enum DriverVerdict::State;
    const DriverVerdict verdict = judge(status);
    const DriverInfo& info = status.driver->info();
    auto* card = new QFrame;
    setSurface(card, Surface::Card);
    auto* top = new QHBoxLayout;
    auto* layout = makeColumn(card, {top}, styleMargins, 2);
    const Tone tone = verdict.isFault()       ? Tone::Error
                    : verdict.state == Loaded ? Tone::Good
                    : verdict.state == Absent ? Tone::Muted
                                              : Tone::Warning;
    addText(*top, qt(fmt::format("{}: {}", status.driver->name(), verdict.stateName())), tone, true);
    if (info.origin == DriverInfo::added) {
        const AddedDriver added{status.driver->host().name, info.library, info.environment};
        addButton(*top, tr("Edit…"), [this, added] { askDriver(m_devices, added, window()); });
        addButton(*top, tr("Remove"), [this, added] {
            const Outcome outcome = attempt([&] {
                m_devices.editSetup(added.host, [&](DeviceSetup& setup) { std::erase(setup.drivers, added); });
            });
            if (!outcome.ok())
                emit failed(qt(outcome.message));
        });
    }
    addText(*layout, qt(fmt::format("{} ({}) {}", info.library, originOf(info), fmt::join(info.environment, " "))),
            Tone::Muted);
    addText(*layout, qt(verdict.detail), verdict.state == Absent ? Tone::Muted : Tone::Plain);
    addText(*layout, qt(verdict.fix));
    for (const Target& target : targetsOf({status})) {
        if (!target.device.partitionFailure.empty())
            addText(*layout,
                    tr("%1 could not be partitioned. %2").arg(qt(target.device.id), qt(target.device.partitionFailure)),
                    Tone::Warning);
    }
    return card;
}

} // namespace kiln
