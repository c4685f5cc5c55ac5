#include "widgets/debugging/debug_dialogs.h"

#include "core/model/params.h"
#include "core/session/check_controller.h"
#include "widgets/common/forms/fields.h"
#include "widgets/common/labels.h"
#include "widgets/common/layouts.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QPushButton>
#include <QScrollArea>
#include <QSettings>

#include <cmath>

namespace kiln {
namespace {

/// A form whose button starts some work. If starting throws an Error, the form shows it.
class StartDialog : public QDialog
{
public:
    StartDialog(const QString& title, const QString& explanation, const QString& verb, QWidget* parent)
        : QDialog(parent->window())
        , m_form(new QFormLayout)
        , m_problem(new Message)
    {
        setAttribute(Qt::WA_DeleteOnClose);
        setWindowTitle(title);
        setMinimumWidth(480);
        auto* lead = new Message;
        lead->display(explanation, Tone::Muted);
        auto* fields = new QWidget;
        fields->setLayout(m_form);
        m_form->setContentsMargins({});
        auto* scroller = new QScrollArea;
        scroller->setWidget(fields);
        scroller->setWidgetResizable(true);
        scroller->setFocusPolicy(Qt::NoFocus);
        auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel, this); // or it would not learn the default
        buttons->addButton(verb, QDialogButtonBox::AcceptRole)->setDefault(true);
        makeColumn(this, {lead, scroller, m_problem, buttons}, styleMargins, styleSpacing);
        connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
        connect(buttons, &QDialogButtonBox::accepted, this, [this] {
            const Outcome outcome = attempt(m_start);
            m_problem->display(qt(outcome.text()), Tone::Error);
            if (outcome.ok())
                accept();
        });
    }

    template<typename Field>
    Field* add(const QString& label, Field* field)
    {
        field->setAccessibleName(label);
        m_form->addRow(withoutMnemonics(label), field);
        return field;
    }

    void openFor(std::function<void()> start)
    {
        m_start = std::move(start);
        QWidget* first = m_form->itemAt(0, QFormLayout::FieldRole)->widget();
        tabThroughButtons(first, *findChild<QDialogButtonBox*>());
        tabThrough(first, m_form->parentWidget());
        first->setFocus();
        open();
    }

private:
    QFormLayout* m_form;
    Message* m_problem;
    std::function<void()> m_start;
};

std::optional<Tolerance> toleranceIn(const std::array<QLineEdit*, 3>& fields)
{
    if (std::ranges::all_of(fields, [](const QLineEdit* field) { return textOf(field).empty(); }))
        return {};
    const auto numberIn = [](const QLineEdit* field) {
        return at(field->accessibleName().toStdString(), [&] {
            const Number number = textOf(field).empty() ? Number() : evaluate(textOf(field), {});
            if (number.real() < 0 || !std::isfinite(number.real()))
                refuse("A tolerance is a number from 0 up.");
            return number;
        });
    };
    return Tolerance{numberIn(fields[0]).real(), numberIn(fields[1]).real(), numberIn(fields[2]).toSize()};
}

} // namespace

void askCheckParams(const Controllers<Document, CheckController>& context, QWidget* parent)
{
    auto* dialog = new StartDialog(
        QObject::tr("Check with Smaller Params"),
        QObject::tr("Many faults show at any size, and a smaller check is faster. These values hold for the "
                    "check alone; the workspace keeps its own."),
        QObject::tr("Check"), parent);
    const CheckController::CheckOptions last = context.checks.state().options;
    std::vector<std::pair<Param, QLineEdit*>> fields;
    for (const Param& param : context.document.workspace().params) {
        const auto earlier = last.params.find(param.name);
        fields.emplace_back(
            param, dialog->add(qt(param.name),
                               new QLineEdit(qt(earlier == last.params.end() ? param.value : earlier->second))));
    }
    auto* partial = dialog->add({}, new QCheckBox(QObject::tr("Only each launch's first and last work-group")));
    partial->setAccessibleName(partial->text());
    dialog->openFor([context, fields, partial] {
        CheckController::CheckOptions options{partial->isChecked()};
        for (const auto& [param, field] : fields) {
            if (textOf(field) != param.value)
                options.params[param.name] = textOf(field);
        }
        resolveParams(withParams(context.document.snapshot(), options.params).workspace->params);
        context.checks.check(options);
    });
}

void askExpression(const QString& title, const QString& explanation, const QString& verb, const QString& text,
                   const std::function<void(const std::string&)>& use, QWidget* parent)
{
    auto* dialog = new StartDialog(title, explanation, verb, parent);
    auto* field = dialog->add(QObject::tr("Expression"), new QLineEdit(text));
    field->selectAll();
    dialog->findChild<QScrollArea*>()->setFixedHeight(field->sizeHint().height() + 4);
    dialog->openFor([=] { use(textOf(field)); });
}

void askComparison(const Controllers<DeviceList, CheckController>& context, QWidget* parent)
{
    constexpr const char* referenceKey = "comparedDevice";
    auto* dialog = new StartDialog(
        QObject::tr("Compare Devices"),
        QObject::tr("Runs the workspace on both from the same bytes, and stops at the first step whose outputs differ. "
                    "With no tolerance given, integers must be equal, and floats agree to about 1e-5."),
        QObject::tr("Compare"), parent);
    const std::vector<Target> targets = targetsOf(context.devices.drivers());
    const std::array choosers{dialog->add(QObject::tr("Device"), makeChooser({})),
                              dialog->add(QObject::tr("Reference"), makeChooser({}))};
    const std::string current = context.devices.current() ? context.devices.current()->device.id : "";
    for (QComboBox* chooser : choosers) {
        for (const Target& target : targets)
            chooser->addItem(qt(fmt::format("{} ({})", target.device.fullName(), target.device.id)),
                             qt(target.device.id));
    }
    const int first = std::max(choosers[0]->findData(qt(current)), 0);
    const int remembered = choosers[1]->findData(QSettings().value(referenceKey));
    choosers[0]->setCurrentIndex(first);
    choosers[1]->setCurrentIndex(remembered >= 0 && remembered != first ? remembered
                                 : first == 0 && targets.size() > 1     ? 1
                                                                        : 0);
    const std::array tolerances{dialog->add(QObject::tr("Absolute tolerance"), new QLineEdit),
                                dialog->add(QObject::tr("Relative tolerance"), new QLineEdit),
                                dialog->add(QObject::tr("Tolerance in ULP"), new QLineEdit)};
    dialog->openFor([=] {
        if (targets.empty())
            refuse("{}", context.devices.advice());
        context.checks.compare(targets.at(choosers[0]->currentIndex()), targets.at(choosers[1]->currentIndex()),
                               toleranceIn(tolerances));
        QSettings().setValue(referenceKey, choosers[1]->currentData());
    });
}

} // namespace kiln
