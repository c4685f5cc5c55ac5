#pragma once

#include "core/edits/step_paths.h"

#include <QWidget>

class QComboBox;
class QLineEdit;
class QMenu;

namespace kiln {

class Document;

/// A step's queue, and the ways to make or edit one.
class QueueField : public QWidget
{
    Q_OBJECT

public:
    QueueField(Document& document, StepPath path);

    QComboBox* chooser() const { return m_chooser; }
    /// Returns the queue that the step is on, if there is such a one.
    std::optional<QueueSpec> display(const Step& step);

private:
    void choose(int index);

    Document& m_document;
    StepPath m_path;
    QComboBox* m_chooser;
    std::vector<std::string> m_names; ///< of the choices but the last; empty for what the step has without one
    std::string m_current;
};

/// What a step waits for: typed, or ticked in a list of the ids and user events.
class AfterField : public QWidget
{
    Q_OBJECT

public:
    AfterField(Document& document, StepPath path);

    QLineEdit* text() const { return m_text; }
    void display(const Step& step);

private:
    std::vector<std::string> typed() const;
    void offer(QMenu& menu);

    Document& m_document;
    StepPath m_path;
    QLineEdit* m_text;
};

} // namespace kiln
