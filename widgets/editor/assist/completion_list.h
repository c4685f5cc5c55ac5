#pragma once

#include "core/model/code.h"

#include <QListView>

namespace kiln {

/// The popup of names, each with its kind and type.
class CompletionList : public QListView
{
public:
    explicit CompletionList(QWidget* window);

    /// Resizes the list to fit the items, which must stay valid while they are in it.
    void setItems(std::vector<const Completion*> items);
    const Completion* current() const;
    /// Single steps wrap around.
    void step(int rows);
    /// The distance from the left edge to the names.
    int inset() const;

private:
    class Model;
    class Delegate;

    Model* m_model;
};

} // namespace kiln
