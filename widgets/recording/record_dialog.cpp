#include "widgets/recording/record_dialog.h"

#include "core/ipc/remote.h"
#include "core/model/text.h"
#include "widgets/common/labels.h"
#include "widgets/common/layouts.h"

#include <QComboBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QProcess>
#include <QPushButton>
#include <QSettings>
#include <QSpinBox>

namespace kiln {
namespace {

constexpr qsizetype longestShownCommand = 1000;

/// The text that QProcess::splitCommand() splits into these words.
QString commandLineOf(const std::vector<std::string>& words)
{
    QStringList parts;
    for (const std::string& word : words) {
        const QString part = qt(word).replace('"', R"(""")");
        parts << (part.contains(' ') ? '"' + part + '"' : part);
    }
    return parts.join(' ');
}

class RecordDialog : public QDialog
{
public:
    RecordDialog(std::vector<Host> hosts, const Recording* opened, QWidget* parent)
        : QDialog(parent)
        , m_hosts(std::move(hosts))
    {
        setWindowTitle(tr("Record an Application"));
        m_settings.beginGroup("recording");
        m_command->setText(opened ? commandLineOf(opened->command) : m_settings.value("command").toString());
        const auto length = static_cast<int>(m_command->text().size());
        m_command->setSelection(length, -length); // backwards, so that a long command shows its program
        m_command->setPlaceholderText(tr("The program and its arguments; \"quote\" those with spaces"));
        m_command->setMinimumWidth(60 * fontMetrics().horizontalAdvance('0'));
        m_folder->setText(opened ? qt(opened->workingFolder) : m_settings.value("folder").toString());
        m_folder->setPlaceholderText(tr("Kiln's own, or the home folder on another machine"));
        m_environment->setPlainText(m_settings.value("environment").toString());
        m_environment->setPlaceholderText(tr("NAME=VALUE, one on each line"));
        m_environment->setTabChangesFocus(true);
        m_environment->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
        m_environment->setFixedHeight(4 * fontMetrics().height() + 12);
        m_machine->addItem(tr("This machine"));
        for (const Host& host : m_hosts)
            m_machine->addItem(qt(host.name));
        m_machine->setCurrentText(m_settings.value("machine").toString());
        m_capture->setText(m_settings.value("capture", "first").toString());
        m_capture->setPlaceholderText(tr("Nothing: only times"));
        m_budget->setRange(1, 1 << 24);
        m_budget->setSuffix(" MiB");
        m_budget->setValue(m_settings.value("budget", static_cast<int>(limits::captureBytes / limits::MiB)).toInt());
        arrange();
        // The field shows only a part of a long command, and this one may be from anybody.
        if (opened)
            m_problem->display(tr("This command comes from the recording. Run it only if you trust it:\n%1")
                                   .arg(m_command->text().left(longestShownCommand)
                                        + (m_command->text().size() > longestShownCommand ? "…" : "")),
                               Tone::Warning);
    }

    RecordingController::Application application;

private:
    void arrange()
    {
        auto* form = new QFormLayout;
        const auto addRow = [&](const QString& label, QWidget* field, QWidget* button = nullptr) {
            field->setAccessibleName(QString(label).remove('&'));
            auto* title = new QLabel(label);
            title->setBuddy(field);
            form->addRow(title, button ? makeRow(nullptr, {{field, 1}, button}) : makeRow(nullptr, {{field, 1}}));
        };
        const auto makeChooser = [this](const std::function<void()>& choose) {
            auto* button = new QPushButton(tr("Choose…"));
            button->setAutoDefault(false);
            connect(button, &QPushButton::clicked, this, choose);
            connect(m_machine, &QComboBox::currentIndexChanged, button,
                    [button](int index) { button->setEnabled(index == 0); });
            button->setEnabled(m_machine->currentIndex() == 0);
            return button;
        };
        addRow(tr("&Command"), m_command, makeChooser([this] {
                   if (const QString path =
                           QFileDialog::getOpenFileName(this, tr("Choose the Program"), m_folder->text());
                       !path.isEmpty())
                       m_command->setText(commandLineOf({path.toStdString()}));
               }));
        addRow(tr("Working &folder"), m_folder, makeChooser([this] {
                   if (const QString path =
                           QFileDialog::getExistingDirectory(this, tr("Choose the Working Folder"), m_folder->text());
                       !path.isEmpty())
                       m_folder->setText(path);
               }));
        addRow(tr("&Environment"), m_environment);
        addRow(tr("&Machine"), m_machine);
        addRow(tr("Ca&pture"), m_capture);
        auto* choices = new Message;
        choices->setWordWrap(false);
        choices->display(tr("“first” is each kernel's first launch. Or type all, KERNEL, KERNEL:N-M or N-M."),
                         Tone::Muted);
        form->addRow({}, choices);
        addRow(tr("Disk &budget"), m_budget);
        auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
        QPushButton* record = buttons->addButton(tr("&Record"), QDialogButtonBox::AcceptRole);
        connect(buttons, &QDialogButtonBox::accepted, this, &RecordDialog::confirm);
        connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
        makeColumn(this, {form, m_problem, buttons}, styleMargins, styleSpacing);
        record->setDefault(true);
        m_command->setFocus();
    }

    RecordingSetup readSetup() const
    {
        RecordingSetup setup{.folder = m_folder->text().trimmed().toStdString(),
                             .budget = m_budget->value() * limits::MiB};
        for (const QString& word : QProcess::splitCommand(m_command->text()))
            setup.command.push_back(word.toStdString());
        if (setup.command.empty())
            refuse("Type the command that starts the application.");
        for (const std::string& line : split(m_environment->toPlainText().toStdString(), '\n')) {
            if (!trimmed(line).empty())
                ipc::checkVariable(setup.environment.emplace_back(trimmed(line)));
        }
        for (const std::string& word : split(replaced(m_capture->text().toStdString(), ",", " "), ' '))
            setup.captures.push_back(parseCaptureChoice(word));
        return setup;
    }

    void confirm()
    {
        const Outcome outcome = attempt([this] { application.setup = readSetup(); });
        m_problem->display(qt(outcome.text()), Tone::Error);
        if (!outcome.ok())
            return;
        application.host = m_machine->currentIndex() > 0 ? m_hosts.at(m_machine->currentIndex() - 1) : Host();
        m_settings.setValue("command", m_command->text());
        m_settings.setValue("folder", m_folder->text());
        m_settings.setValue("environment", m_environment->toPlainText());
        m_settings.setValue("machine", m_machine->currentText());
        m_settings.setValue("capture", m_capture->text());
        m_settings.setValue("budget", m_budget->value());
        accept();
    }

    std::vector<Host> m_hosts;
    QSettings m_settings;
    QLineEdit *m_command = new QLineEdit, *m_folder = new QLineEdit, *m_capture = new QLineEdit;
    QPlainTextEdit* m_environment = new QPlainTextEdit;
    QComboBox* m_machine = new QComboBox;
    QSpinBox* m_budget = new QSpinBox;
    Message* m_problem = new Message;
};

} // namespace

std::optional<RecordingController::Application> askApplication(const std::vector<Host>& hosts, const Recording* opened,
                                                               QWidget* parent)
{
    RecordDialog dialog(hosts, opened, parent);
    return dialog.exec() == QDialog::Accepted ? std::optional(dialog.application) : std::nullopt;
}

} // namespace kiln
