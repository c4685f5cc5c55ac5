#pragma once

#include "core/model/error.h"
#include "core/model/expression.h"
#include "core/model/workspace.h"

#include <QWidget>

namespace kiln {

/// Edits a value of any type, with a row for each part. Rows are made when their branch is opened, and a long array
/// opens in ranges, so the size of the type costs nothing.
class FieldTree : public QWidget
{
public:
    /// Gets the whole value, and the place of what was edited.
    using Edited = std::function<void(const Value&, const std::string&)>;

    /// The rows' accessible names start with `name`.
    FieldTree(const QString& name, Type type, Edited edited);

    /// The owner puts these two widgets in a row of its own, above this widget.
    QWidget* field() const;
    QWidget* toggle() const; ///< null if the type has no parts

    const Type& type() const { return m_type; }
    /// The problem's place is within the value.
    void display(const Value* value, Scope scope, Outcome problem);

private:
    class Node;

    void refresh();

    Type m_type;
    Edited m_edited;
    Value m_value;
    Scope m_scope;
    Outcome m_problem;
    Node* m_root;
};

} // namespace kiln
