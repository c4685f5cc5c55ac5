#pragma once

#include "core/edits/step_paths.h"
#include "core/model/error.h"
#include "widgets/common/controllers.h"

#include <QObject>

namespace kiln {

/// The step that the launch panel shows. It, the current launch and the inspection's problem all stay with their
/// steps through edits and undo.
class StepSelection : public QObject
{
    Q_OBJECT

public:
    using Context = Controllers<Document, InspectionController, Navigation>;

    StepSelection(const Context& context, QObject* parent);

    /// Empty only while there are no steps.
    const StepPath& path() const { return m_path; }
    const Step* step() const;
    /// Does nothing if there is no such step.
    void select(const StepPath& path);

    /// One undoable change to the list, which returns the step to select. It may throw an Error.
    void edit(const QString& title, const std::function<StepPath(Workspace&)>& change);

    /// The inspection's problem, with its place as it is now.
    const Outcome& problem() const { return m_problem; }

signals:
    /// The selection, the steps or the problem.
    void changed();
    void otherStepSelected();
    /// An edit has ended; `refusal` is empty if it was made.
    void edited(const QString& refusal);

private:
    void follow();
    void settle(StepPath path, const StepPath& launch);

    Context m_context;
    Workspace m_known; ///< only its steps, which the paths are of
    StepPath m_path;
    std::optional<StepPath> m_intended; ///< by the edit under way
    Outcome m_problem;
};

} // namespace kiln
