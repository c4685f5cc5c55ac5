#pragma once

#include "core/model/code.h"

#include <QListView>

namespace kiln {

/// The popup of names, each with its kind and type.
class CompletionList : public QListView
{
public:
    explicit CompletionList(QWidget* window);

    /// Takes the size that they need. They must outlive their time in the list.
    void setItems(std::vector<const Completion*> items);
    const Completion* current() const;
    /// Single steps wrap around.
    void step(int rows);
    /// From the left edge to the names.
    int inset() const;

private:
    class Model;
    class Delegate;

    Model* m_model;
};

} // namespace kiln
