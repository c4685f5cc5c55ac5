#include "widgets/programs/programs_dialog.h"

#include "core/session/delay.h"
#include "core/session/document.h"
#include "widgets/common/labels.h"
#include "widgets/common/layouts.h"
#include "widgets/programs/program_form.h"

#include <QDialog>
#include <QDialogButtonBox>
#include <QListWidget>
#include <QPushButton>

namespace kiln {
namespace {

class ProgramsDialog : public QDialog
{
public:
    ProgramsDialog(Document& document, QWidget* parent)
        : QDialog(parent)
        , m_document(document)
        , m_drafts(document.snapshot())
    {
        setWindowTitle(document.isBare() ? tr("Program") : tr("Programs"));
        setMinimumWidth(document.isBare() ? 560 : 760);
        auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
        auto* note = new Message;
        QWidget* side = makeSide();
        auto* columns = makeRow(nullptr, {side, {m_stack, 1}});
        makeColumn(this, {{columns, 1}, note, buttons}, styleMargins, styleSpacing);
        side->setHidden(document.isBare());
        note->display(document.isBare()
                          ? tr("For more programs, links, SPIR-V or a binary, first use File > Save Workspace As.")
                          : tr("Paths start from the workspace's folder. ${NAME} puts in a param."),
                      Tone::Muted);

        // Checking reads the files, so it waits for a pause in typing.
        connect(&m_pause, &QTimer::timeout, this, [this] { showProblem(m_drafts.firstProblem()); });
        connect(m_form, &ProgramForm::edited, this, [this] {
            m_list->currentItem()->setText(qt(m_drafts.at(current()).name));
            m_pause.start();
        });
        connect(m_list, &QListWidget::currentRowChanged, this, [this] { showCurrent(); });
        connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
        connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
        connect(&document, &Document::opened, this, &QDialog::reject);
        fillList(0);
    }

    void accept() override
    {
        if (const auto problem = m_drafts.firstProblem()) {
            m_list->setCurrentRow(static_cast<int>(problem->index));
            return showProblem(problem);
        }
        m_document.edit(tr("Edit Programs"), [this](Workspace& workspace) { m_drafts.applyTo(workspace); });
        QDialog::accept();
    }

private:
    QWidget* makeSide()
    {
        auto* add = new QPushButton(tr("&Add"));
        auto* side = new QWidget;
        side->setFixedWidth(180);
        auto* grid = new QGridLayout(side);
        grid->setContentsMargins({});
        grid->addWidget(m_list, 0, 0, 1, 2);
        grid->addWidget(add, 1, 0);
        grid->addWidget(m_remove, 1, 1);
        m_list->setAccessibleName(tr("Programs"));
        add->setAutoDefault(false);
        m_remove->setAutoDefault(false);
        connect(add, &QPushButton::clicked, this, [this] {
            m_drafts.add();
            fillList(m_list->count());
            m_form->focusName();
        });
        connect(m_remove, &QPushButton::clicked, this, [this] {
            m_drafts.remove(current());
            fillList(std::min(m_list->currentRow(), m_list->count() - 2));
        });
        return side;
    }

    std::size_t current() const { return static_cast<std::size_t>(m_list->currentRow()); }

    void fillList(int selected)
    {
        const QSignalBlocker quiet(m_list);
        m_list->clear();
        for (const ProgramDrafts::Draft& draft : m_drafts.all())
            m_list->addItem(qt(draft.spec.name));
        m_list->setCurrentRow(selected);
        showCurrent();
    }

    void showCurrent()
    {
        const bool isAny = current() < m_drafts.all().size();
        m_remove->setEnabled(isAny);
        m_stack->setHint(isAny ? QString() : tr("The workspace has no program. Add one."));
        if (isAny)
            m_form->load(current());
        showProblem(std::nullopt);
        m_pause.start();
    }

    void showProblem(const std::optional<ProgramDrafts::Problem>& problem)
    {
        const bool isHere = problem && problem->index == current();
        m_form->showProblem(isHere ? problem->field : "", isHere ? qt(problem->message) : QString());
    }

    Document& m_document;
    ProgramDrafts m_drafts;
    QListWidget* m_list = new QListWidget;
    QPushButton* m_remove = new QPushButton(tr("Remo&ve"));
    ProgramForm* m_form = new ProgramForm(m_drafts);
    HintStack* m_stack = new HintStack(m_form);
    Delay m_pause{300};
};

} // namespace

void editPrograms(Document& document, QWidget* parent)
{
    auto* dialog = new ProgramsDialog(document, parent);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->open();
}

} // namespace kiln
