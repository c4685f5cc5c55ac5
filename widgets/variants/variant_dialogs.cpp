#include "widgets/variants/variant_dialogs.h"

#include "core/edits/variant_edits.h"
#include "core/model/limits.h"
#include "core/model/params.h"
#include "core/model/text.h"
#include "core/model/variants.h"
#include "core/session/inspection_controller.h"
#include "widgets/common/forms/fields.h"
#include "widgets/common/labels.h"
#include "widgets/common/layouts.h"
#include "widgets/common/style/theme.h"

#include <QDialog>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>

namespace kiln {
namespace {

/// OK makes one edit. If that is refused, the dialog stays open and says why.
class EditDialog : public QDialog
{
public:
    EditDialog(Document& document, const QString& title, QLayout* fields, std::function<void(Workspace&)> change,
               QWidget* parent)
        : QDialog(parent)
    {
        setWindowTitle(title);
        setAttribute(Qt::WA_DeleteOnClose);
        setMinimumWidth(460);
        auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
        makeColumn(this, {{fields, 1}, m_problem, buttons}, styleMargins, styleSpacing);
        connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
        connect(buttons, &QDialogButtonBox::accepted, this, [this, &document, change = std::move(change)] {
            if (tryTo([&] { document.edit(windowTitle(), change); }))
                accept();
        });
    }

    bool tryTo(const std::function<void()>& work)
    {
        const Outcome outcome = attempt(work);
        m_problem->display(qt(outcome.text()), Tone::Error);
        return outcome.ok();
    }

private:
    Message* m_problem = new Message;
};

void takeSizes(Workspace& workspace, const QString& text)
{
    workspace.sizes.clear();
    for (int number = 0; const QString& line : text.split('\n')) {
        at(fmt::format("Line {}", ++number), [&] {
            if (line.trimmed().isEmpty())
                return;
            if (workspace.sizes.size() == limits::sizes)
                refuse("The limit is {} sizes.", formatCount(limits::sizes));
            const SizeSpec size = parseSettings(line.toStdString());
            resolveParams(atSize({.params = workspace.params, .variants = workspace.variants}, size).params);
            workspace.sizes.push_back(size);
        });
    }
}

} // namespace

void editVariant(Document& document, QWidget* parent)
{
    const std::string old = document.workspace().chosen;
    auto* name = new QLineEdit(qt(old));
    auto* params = new QLineEdit(qt(describe(ownParamsOf(document.workspace(), old))));
    params->setPlaceholderText(QObject::tr("none; such as GROUP = 128, TILE = 16"));
    name->setAccessibleName(QObject::tr("Name"));
    params->setAccessibleName(QObject::tr("Its own params"));
    auto* fields = new QFormLayout;
    fields->addRow(QObject::tr("&Name"), name);
    fields->addRow(QObject::tr("Its own &params"), params);
    const auto change = [=](Workspace& workspace) {
        changeVariant(workspace, old, textOf(name), parseSettings(textOf(params)));
        resolveParams(workspace.params);
    };
    (new EditDialog(document, QObject::tr("Edit Variant"), fields, change, parent))->open();
    name->setFocus();
    name->selectAll();
}

void editSizes(const Controllers<Document, InspectionController>& context, QWidget* parent)
{
    auto* text = new QPlainTextEdit;
    text->setAccessibleName(QObject::tr("Sizes"));
    text->setTabChangesFocus(true);
    text->setFont(codeFont());
    const auto add = [text](const std::vector<SizeSpec>& sizes) {
        for (const SizeSpec& size : sizes)
            text->appendPlainText(qt(describe(size)));
    };
    add(context.document.workspace().sizes);
    auto* awkward = new QPushButton(QObject::tr("Add &Awkward Sizes"));
    awkward->setAutoDefault(false);
    awkward->setToolTip(QObject::tr("1, primes, and one either side of each work-group size"));
    auto* fields = makeColumn(
        nullptr,
        {new QLabel(QObject::tr("One size a line, such as W = 7, H = 3")), {text, 1}, makeRow(nullptr, {awkward, {}})},
        {}, styleSpacing);
    auto* dialog = new EditDialog(
        context.document, QObject::tr("Sizes to Test"), fields,
        [text](Workspace& workspace) { takeSizes(workspace, text->toPlainText()); }, parent);
    QObject::connect(awkward, &QPushButton::clicked, dialog, [=] {
        dialog->tryTo([&] {
            Workspace draft = context.document.workspace();
            takeSizes(draft, text->toPlainText());
            const std::vector<SizeSpec> sizes = awkwardSizes(draft, context.inspection.programs());
            if (draft.sizes.empty()) { // It was tested at its own params, and should stay so.
                const Param& own = *findNamed(draft.params, sizes.front().front().name);
                add({{{own.name, own.value}}});
            }
            add(sizes);
        });
    });
    dialog->resize(460, 420);
    dialog->open();
    text->setFocus();
}

} // namespace kiln
