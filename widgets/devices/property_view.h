#pragma once

#include "core/model/device.h"

#include <QWidget>

class QLineEdit;
class QPlainTextEdit;
class QTreeWidget;

namespace kiln {

class HintStack;

/// Properties in their groups, with a search field above, and the current one in full below.
class PropertyView : public QWidget
{
    Q_OBJECT

public:
    explicit PropertyView(const QString& accessibleName);

    void display(std::vector<Property> properties);

private:
    void fill();
    void showCurrent();

    QLineEdit* m_search;
    QTreeWidget* m_tree;
    HintStack* m_stack;
    QPlainTextEdit* m_detail;
    std::vector<Property> m_properties;
};

/// A field that Ctrl+F reaches while it is visible.
QLineEdit* makeSearchField(const QString& accessibleName, const QString& placeholder);

/// Whether each of the search's words is in one of the texts, in any case.
bool matchesSearch(const QString& search, const QStringList& texts);

} // namespace kiln
