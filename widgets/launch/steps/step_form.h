#pragma once

#include "core/edits/turns.h"
#include "core/model/error.h"
#include "core/model/step_kinds.h"
#include "widgets/common/controllers.h"
#include "widgets/launch/steps/name_field.h"

class QGridLayout;
class QToolButton;

namespace kiln {

class ElidedLabel;
class Message;

/// A step's own fields, then its queue, id and waits. For a launch it holds what LaunchForm leaves, and folds away
/// while none of that is set. Every keystroke edits the document.
class StepForm : public QWidget
{
    Q_OBJECT

public:
    using Context = Controllers<Document, InspectionController>;

    StepForm(const Context& context, StepPath path, const Step& step);

    bool isFor(const StepPath& path, const Step& step) const;
    /// Returns whether one of the rows took the problem as its own.
    bool refresh(const Step& step, const Turns& turns, const Outcome& problem);

private:
    /// Fills a row's field, and returns what goes beside it.
    using Show = std::function<QString(const Step&, const Turns&)>;

    struct Row
    {
        std::string key; ///< the place, within the step, of its problems
        QWidget* input = nullptr;
        ElidedLabel* value = nullptr;
        Message* problem = nullptr;
        Show show;
    };

    void addOwnRows(const Step& step);
    void addOrderingRows(const Step& step);
    void addFold();
    void explain(const QString& text);
    /// `input` is the part of the field that takes the text or the choice.
    void addRow(const QString& name, std::string key, QWidget* field, QWidget* input, Show show);
    /// `index` is the operand's position among those of the step.
    void addFormula(const QString& name, const Operand& operand, std::size_t index);
    void addBuffer(const QString& name, const Operand& operand, std::size_t index);
    void setOperand(Workspace& workspace, std::size_t index, std::string text) const;
    void addName(const QString& name, const std::string& key, const QString& placeholder,
                 const std::function<std::string(const Step&)>& nameOf, NameField::Rename rename);
    void showRows();

    Context m_context;
    StepPath m_path;
    std::size_t m_kind;
    QWidget* m_body;
    QGridLayout* m_grid;
    QToolButton* m_fold = nullptr;
    std::vector<Row> m_rows;
    Turns m_turns;
    Outcome m_problem; ///< its place is within the step
};

} // namespace kiln
