#include "widgets/devices/device_dialogs.h"

#include "core/model/text.h"
#include "core/session/device_list.h"
#include "widgets/common/forms/fields.h"
#include "widgets/common/labels.h"
#include "widgets/common/layouts.h"

#include <QComboBox>
#include <QDialogButtonBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>

namespace kiln {
namespace {

/// If OK's action throws an Error, the dialog stays open and shows the reason.
class SetupDialog : public QDialog
{
public:
    SetupDialog(const QString& title, const QString& explanation, QWidget* parent)
        : QDialog(parent)
    {
        setWindowTitle(title);
        setAttribute(Qt::WA_DeleteOnClose);
        auto* text = new Message;
        text->display(explanation, Tone::Muted);
        auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
        makeColumn(this, {m_form, text, m_problem, {}, buttons}, styleMargins, styleSpacing);
        connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
        connect(buttons, &QDialogButtonBox::accepted, this, [this] {
            const Outcome outcome = attempt(m_apply);
            if (!outcome.ok())
                tell(qt(outcome.message), Tone::Error);
            else if (closesAtOnce)
                accept();
        });
    }

    void tell(const QString& text, Tone tone)
    {
        m_problem->display(text, tone);
        fit();
    }

    bool closesAtOnce = true;

    template<typename Field>
    Field* add(const QString& label, Field* field, QWidget* beside = nullptr)
    {
        field->setAccessibleName(label);
        auto* row = new QHBoxLayout;
        row->addWidget(field, 1);
        m_form->addRow(label, row);
        if (beside)
            row->addWidget(beside);
        for (QWidget* widget : std::initializer_list<QWidget*>{field, beside}) {
            if (widget)
                m_last ? setTabOrder(m_last, widget) : widget->setFocus();
            m_last = widget ? widget : m_last;
        }
        return field;
    }

    QLineEdit* addLine(const QString& label, const std::string& text, const QString& placeholder,
                       QWidget* beside = nullptr)
    {
        QLineEdit* field = add(label, new QLineEdit(qt(text)), beside);
        field->setPlaceholderText(placeholder);
        return field;
    }

    void start(std::function<void()> apply)
    {
        m_apply = std::move(apply);
        resize(500, 0);
        fit();
        open();
    }

private:
    void fit() { resize(width(), std::max(height(), layout()->totalHeightForWidth(width()))); }

    QFormLayout* m_form = new QFormLayout;
    Message* m_problem = new Message;
    QWidget* m_last = nullptr;
    std::function<void()> m_apply;
};

} // namespace

void askHost(DeviceList& devices, const Host& host, QWidget* parent)
{
    auto* dialog = new SetupDialog(host.isRemote() ? QDialog::tr("Edit Host") : QDialog::tr("Add Host"),
                                   QDialog::tr("Kiln starts kiln-worker there through ssh, with your own keys and "
                                               "~/.ssh/config. It stores no secret, and cannot ask for a password."),
                                   parent);
    const QLineEdit* name =
        dialog->addLine(QDialog::tr("Host"), host.name, QDialog::tr("user@server, or a name from ~/.ssh/config"));
    const QLineEdit* worker =
        dialog->addLine(QDialog::tr("Worker"), host.worker, QDialog::tr("kiln-worker, on the PATH or in ~/.local/bin"));
    dialog->closesAtOnce = false;
    const auto saved = std::make_shared<std::string>(host.name);
    const auto connection = std::make_shared<QMetaObject::Connection>();
    const auto showAnswer = [&devices, dialog, saved] {
        for (const Machine& machine : devices.machines()) {
            if (machine.host.name != *saved)
                continue;
            if (machine.isScanning)
                dialog->tell(QDialog::tr("Connecting…"), Tone::Plain);
            else if (!machine.failure.empty())
                dialog->tell(qt(machine.failure) + QDialog::tr(" OK tries again; the host stays in the list."),
                             Tone::Error);
            if (machine.failure.empty() && (!machine.isScanning || !targetsOf(machine.drivers).empty()))
                dialog->accept();
        }
    };
    dialog->start([=, &devices] {
        QObject::disconnect(*connection);
        devices.editSetup(textOf(name), [&](DeviceSetup& setup) {
            for (AddedDriver& driver : setup.drivers)
                driver.host = !saved->empty() && driver.host == *saved ? textOf(name) : driver.host;
            if (!saved->empty() && *saved != textOf(name))
                setup.removeHost(*saved);
            setup.add(Host{textOf(name), textOf(worker)});
        });
        *saved = textOf(name);
        *connection = QObject::connect(&devices, &DeviceList::changed, dialog, showAnswer);
        dialog->tell(QDialog::tr("Connecting…"), Tone::Plain);
    });
}

void askDriver(DeviceList& devices, const AddedDriver& driver, QWidget* parent)
{
    const QString title = driver.library.empty() ? QDialog::tr("Add Driver") : QDialog::tr("Edit Driver");
    auto* dialog = new SetupDialog(driver.host.empty() ? title : QDialog::tr("%1 on %2").arg(title, qt(driver.host)),
                                   QDialog::tr("The driver loads in a process of its own, and only that gets these "
                                               "variables. Values are taken as written, with no $ or ~."),
                                   parent);
    auto* browse = driver.host.empty() ? new QPushButton(QDialog::tr("&Browse…")) : nullptr;
    QLineEdit* library =
        dialog->addLine(QDialog::tr("Library"), driver.library, "/opt/vendor/lib/libvendorocl.so", browse);
    auto* environment = dialog->add(QDialog::tr("Environment"),
                                    new QPlainTextEdit(qt(fmt::format("{}", fmt::join(driver.environment, "\n")))));
    environment->setPlaceholderText(QDialog::tr("NAME=VALUE, one on each line"));
    environment->setTabChangesFocus(true);
    environment->setFixedHeight(4 * environment->fontMetrics().lineSpacing() + 12);
    if (browse) {
        browse->setAutoDefault(false);
        QObject::connect(browse, &QPushButton::clicked, dialog, [=] {
            auto* files = new QFileDialog(dialog, title, library->text(), QDialog::tr("Libraries (*.so *.so.*)"));
            files->setAttribute(Qt::WA_DeleteOnClose);
            files->setFileMode(QFileDialog::ExistingFile);
            QObject::connect(files, &QFileDialog::fileSelected, library, &QLineEdit::setText);
            files->open();
        });
    }
    dialog->start([&devices, driver, library, environment] {
        AddedDriver edited{driver.host, textOf(library)};
        for (const QString& line : environment->toPlainText().split('\n')) {
            if (!line.trimmed().isEmpty())
                edited.environment.push_back(line.trimmed().toStdString());
        }
        devices.editSetup(driver.host, [&](DeviceSetup& setup) {
            if (edited.library != driver.library)
                std::erase(setup.drivers, driver);
            setup.add(edited);
        });
    });
}

void askPartition(DeviceList& devices, const DeviceInfo& device, QWidget* parent)
{
    const std::uint64_t units = device.number("CL_DEVICE_MAX_COMPUTE_UNITS");
    auto* dialog = new SetupDialog(QDialog::tr("Partition"),
                                   QDialog::tr("%1 has %2. Its parts join the tree, and you can run on each.")
                                       .arg(qt(device.name), qt(plural(units, "compute unit"))),
                                   parent);
    auto* scheme = dialog->add(QDialog::tr("Split it"), new QComboBox);
    const auto offer = [&](const char* property, std::string_view word, const QString& title, const std::string& text) {
        if (device.text(property).find(word) != std::string::npos)
            scheme->addItem(title, qt(text));
    };
    const std::uint64_t half = std::max<std::uint64_t>(units / 2, 1);
    offer("CL_DEVICE_PARTITION_PROPERTIES", "equally", QDialog::tr("into equal parts, each with this many units"),
          fmt::format("equally:{}", half));
    offer("CL_DEVICE_PARTITION_PROPERTIES", "counts", QDialog::tr("into parts with these numbers of units"),
          fmt::format("counts:{}, {}", half, units - half));
    for (const std::string_view domain : affinityNames)
        offer("CL_DEVICE_PARTITION_AFFINITY_DOMAIN", domain,
              QDialog::tr("along the affinity domain %1").arg(qt(domain).toUpper()),
              fmt::format("affinity:{}", domain));
    scheme->addItem(QDialog::tr("not at all"));
    QLineEdit* values = dialog->addLine(QDialog::tr("Compute units"), {}, {});
    const auto part = [scheme](int number) { return scheme->currentData().toString().section(':', number, number); };
    const auto follow = [=] {
        values->setEnabled(part(0) == "equally" || part(0) == "counts");
        values->setText(values->isEnabled() ? part(1) : QString());
    };
    QObject::connect(scheme, &QComboBox::currentIndexChanged, values, follow);
    follow();
    if (const auto known = devices.setup().partitions.find(device.id); known != devices.setup().partitions.end()) {
        const QString text = qt(describe(known->second));
        const bool isAffinity = known->second.scheme == Partition::Scheme::Affinity;
        scheme->setCurrentIndex(
            scheme->findData(isAffinity ? text : text.section(':', 0, 0), Qt::UserRole, Qt::MatchStartsWith));
        values->setText(isAffinity ? QString() : text.section(':', 1));
    }
    dialog->start([&devices, device, part, values] {
        std::optional<Partition> partition;
        const std::string text =
            part(0).toStdString() + ":" + (values->isEnabled() ? textOf(values) : part(1).toStdString());
        if (!part(0).isEmpty() && !attempt([&] { partition = parsePartition(text); }).ok())
            refuse("{}", part(0) == "counts" ? "Write whole numbers above 0, with commas between them."
                                             : "Write one whole number above 0.");
        if (partition)
            checkPartition(*partition, device);
        devices.editSetup(device.host, [&](DeviceSetup& setup) {
            setup.partitions.erase(device.id);
            if (partition)
                setup.partitions.emplace(device.id, *partition);
        });
    });
}

} // namespace kiln
