#pragma once

#include "core/model/plan.h"
#include "core/model/workspace.h"
#include "core/session/task_runner.h"
#include "widgets/common/controllers.h"

#include <QDialog>

class QDialogButtonBox;
class QGridLayout;
class QLabel;

namespace kiln {

class Message;

/// A form for one entry of the workspace. The planner tries the draft on another thread as it is typed, and its
/// message appears under the field that it names.
class DraftDialog : public QDialog
{
public:
    using Context = Controllers<Document, DeviceList, InspectionController, Navigation>;

    DraftDialog(const Context& context, const QString& title, QWidget* parent);

    const Context& context() const { return m_context; }
    const Scope& scope() const { return m_scope; }

    /// `key` is the place, within the entry, of the problems that belong to this field.
    QLabel* addField(const QString& label, QWidget* field, const std::string& key = {});
    void setShown(QWidget* field, bool isShown); ///< with its label
    /// Takes the fields' texts into the draft, and tries it.
    virtual void revise() = 0;

protected:
    struct Verdict
    {
        Outcome problem; ///< its place is within the entry
        std::optional<BufferLayout> layout; ///< of the trial's first buffer, if that much could be told
    };

    /// The params, and `buffers` with all their parents.
    Workspace trialOf(std::vector<BufferSpec> buffers) const;
    /// Calls judge() later, unless another trial has begun by then. `place` is the entry's.
    void attemptTrial(Workspace trial, std::string place);
    virtual void judge(const Verdict& verdict) = 0;
    /// For a draft that no workspace can hold: OK is off until the next trial.
    void refuseDraft(const Outcome& problem);
    void showProblem(const Outcome& problem);

private:
    struct Shared;
    struct Row
    {
        std::string key;
        QLabel* label;
        QWidget* field;
        Message* problem;
    };

    Context m_context;
    QGridLayout* m_form; ///< a QFormLayout with hidden rows gives wrapped text no height
    Message* m_problem;
    QDialogButtonBox* m_buttons;
    std::vector<Row> m_rows;
    int m_neededHeight = 0; ///< a height that the user chose is kept until this changes
    Scope m_scope;
    std::shared_ptr<Shared> m_shared;
    Task m_trial;
};

} // namespace kiln
