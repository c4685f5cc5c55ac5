#include "widgets/settings/settings_dialog.h"

#include "core/session/run_controller.h"
#include "widgets/common/forms/fields.h"
#include "widgets/common/labels.h"
#include "widgets/common/style/theme.h"
#include "widgets/settings/preferences.h"

#include <QComboBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QFontDatabase>
#include <QFormLayout>
#include <QPushButton>
#include <QSpinBox>

namespace kiln {
namespace {

class SettingsDialog : public QDialog
{
    Q_OBJECT

public:
    SettingsDialog(RunController& runs, QWidget* parent)
        : QDialog(parent)
    {
        setWindowTitle(tr("Settings"));
        setAttribute(Qt::WA_DeleteOnClose);
        m_theme->addItems({tr("As the desktop"), tr("Light"), tr("Dark")});
        m_family->addItem(tr("As the desktop"), QString());
        for (const QString& family : QFontDatabase::families()) {
            if (QFontDatabase::isFixedPitch(family))
                m_family->addItem(family, family);
        }
        m_size->setRange(6, 48);
        m_size->setSuffix(tr(" pt"));
        m_size->setKeyboardTracking(false);
        m_limit->setRange(0, 86'400);
        m_limit->setSuffix(tr(" s"));
        m_limit->setSpecialValueText(tr("None"));
        auto* explanation = new Message;
        explanation->setMinimumWidth(300);
        explanation->display(tr("A build or a run that takes longer is ended. Stop (Shift+F5) ends one at any time."),
                             Tone::Muted);
        auto* buttons =
            new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel | QDialogButtonBox::RestoreDefaults);

        auto* form = new QFormLayout(this);
        const auto addRow = [form](QString label, QWidget* field) {
            form->addRow(label, field);
            field->setAccessibleName(label.remove('&'));
        };
        addRow(tr("&Theme"), m_theme);
        addRow(tr("Editor &font"), m_family);
        addRow(tr("Font &size"), m_size);
        addRow(tr("Time &limit"), m_limit);
        form->addRow({}, explanation);
        form->addRow(buttons);
        form->setSizeConstraint(QLayout::SetFixedSize);
        tabThroughButtons(m_limit, *buttons);

        display(Preferences::load());
        const auto preview = [this] { chosen().applyLook(); };
        connect(m_theme, &QComboBox::currentIndexChanged, this, preview);
        connect(m_family, &QComboBox::currentIndexChanged, this, preview);
        connect(m_size, &QSpinBox::valueChanged, this, preview);
        connect(buttons->button(QDialogButtonBox::RestoreDefaults), &QPushButton::clicked, this,
                [this] { display({}); });
        connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
        connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
        connect(this, &QDialog::finished, this, [this, &runs](int answer) {
            if (answer == Accepted)
                chosen().save();
            const Preferences kept = Preferences::load();
            kept.applyLook();
            runs.setTimeLimit(ipc::Seconds(kept.timeLimit));
        });
    }

private:
    static int usualSize() { return qRound(codeFont().pointSizeF()); }

    void display(const Preferences& preferences)
    {
        m_theme->setCurrentIndex(static_cast<int>(preferences.theme));
        m_family->setCurrentIndex(std::max(m_family->findData(preferences.fontFamily), 0));
        m_size->setValue(preferences.fontSize > 0 ? preferences.fontSize : usualSize());
        m_limit->setValue(preferences.timeLimit);
    }

    Preferences chosen() const
    {
        return {static_cast<Preferences::Theme>(m_theme->currentIndex()), m_family->currentData().toString(),
                m_size->value() == usualSize() ? 0 : m_size->value(), m_limit->value()};
    }

    QComboBox* m_theme = new QComboBox;
    QComboBox* m_family = new QComboBox;
    QSpinBox* m_size = new QSpinBox;
    QSpinBox* m_limit = new QSpinBox;
};

} // namespace

void editSettings(RunController& runs, QWidget* parent)
{
    (new SettingsDialog(runs, parent))->open();
}

} // namespace kiln

#include "settings_dialog.moc"
