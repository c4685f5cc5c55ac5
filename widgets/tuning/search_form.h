#pragma once

#include "core/tools/tuning/tuner.h"

#include <QWidget>

class QComboBox;
class QSpinBox;

namespace kiln {

class Document;

/// What to search, and how: the space, the strategy and the budget.
class SearchForm : public QWidget
{
    Q_OBJECT

public:
    /// Each action gets a button.
    SearchForm(Document& document, const QList<QAction*>& actions);

    SearchOptions options() const;

private:
    QComboBox* m_strategy;
    QSpinBox* m_budget;
    QSpinBox* m_seconds;
    QSpinBox* m_seed;
};

} // namespace kiln
