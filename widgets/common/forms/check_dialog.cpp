#include "widgets/common/forms/check_dialog.h"

#include "core/edits/data_edits.h"
#include "core/model/text.h"
#include "core/session/inspection_controller.h"
#include "widgets/common/forms/fields.h"
#include "widgets/common/forms/init_fields.h"
#include "widgets/common/forms/python_stub.h"
#include "widgets/common/labels.h"

#include <QComboBox>
#include <QLineEdit>

namespace kiln {
namespace {

class CheckDialog : public DraftDialog
{
public:
    /// A new check has no `index`.
    CheckDialog(const DraftDialog::Context& context, CheckSpec check, std::optional<std::size_t> index, QWidget* parent)
        : DraftDialog(context, index ? tr("Edit Check") : tr("New Check"), parent)
        , m_check(std::move(check))
    {
        QStringList names;
        for (const BufferSpec& buffer : context.document.workspace().buffers)
            names << qt(buffer.name);
        m_buffer->addItems(names);
        m_buffer->setCurrentIndex(m_buffer->findText(qt(m_check.buffer)));
        addField(tr("B&uffer"), m_buffer, "buffer");
        m_expect.emplace(*this, tr("&Expected"), "expect", m_check.expect, names);
        addTolerance(tr("&Absolute tolerance"), "atol", m_check.atol);
        addTolerance(tr("&Relative tolerance"), "rtol", m_check.rtol);
        addTolerance(tr("U&LP tolerance"), "ulp", m_check.ulp);
        connect(m_buffer, &QComboBox::activated, this, [this] {
            m_check.buffer = m_buffer->currentText().toStdString();
            revise();
        });
        connect(this, &QDialog::accepted, this, [this, index] {
            this->context().document.edit(windowTitle(), [&](Workspace& workspace) {
                (index && *index < workspace.checks.size() ? workspace.checks[*index]
                                                           : workspace.checks.emplace_back()) = m_check;
            });
            openPythonOf(this->context(), m_check.expect, m_check.buffer);
        });
        m_buffer->setFocus();
    }

    void revise() override
    {
        const Workspace& workspace = context().document.workspace();
        const BufferSpec* buffer = findNamed(workspace.buffers, m_check.buffer);
        m_expect->setElementType(buffer ? elementTypeOf(*buffer, workspace, context().inspection.programs()) : Type());
        if (const Outcome outcome = attempt([&] { m_check.expect = m_expect->init(); }); !outcome.ok())
            return refuseDraft(outcome);
        const auto* other = std::get_if<Init::Buffer>(&m_check.expect.form);
        std::vector<BufferSpec> buffers;
        std::ranges::copy_if(workspace.buffers, std::back_inserter(buffers), [&](const BufferSpec& candidate) {
            return &candidate == buffer || (other && candidate.name == other->name);
        });
        Workspace trial = trialOf(std::move(buffers));
        trial.checks = {m_check};
        attemptTrial(std::move(trial), "checks[0]");
    }

private:
    void judge(const Verdict& verdict) override { showProblem(m_expect->takeProblem(verdict.problem)); }

    void addTolerance(const QString& label, const std::string& key, Formula& formula)
    {
        auto* field = new QLineEdit(qt(formula));
        field->setPlaceholderText(tr("none"));
        addField(label, field, key);
        connect(field, &QLineEdit::textEdited, this, [this, field, &formula] {
            formula = textOf(field);
            revise();
        });
    }

    CheckSpec m_check;
    QComboBox* m_buffer = makeChooser({});
    std::optional<InitFields> m_expect;
};

void startCheckDialog(CheckDialog* dialog)
{
    dialog->revise();
    dialog->open();
}

} // namespace

void editCheck(const DraftDialog::Context& context, std::size_t index, QWidget* parent)
{
    if (const auto& checks = context.document.workspace().checks; index < checks.size())
        startCheckDialog(new CheckDialog(context, checks[index], index, parent));
}

void addCheck(const DraftDialog::Context& context, const std::string& buffer, QWidget* parent)
{
    startCheckDialog(new CheckDialog(context, {buffer, {Init::Fill{{"0"}}}}, std::nullopt, parent));
}

} // namespace kiln
