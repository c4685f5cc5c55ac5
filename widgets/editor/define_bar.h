#pragma once

#include "widgets/common/controllers.h"

#include <QWidget>

class QFormLayout;

namespace kiln {

/// Asks for the values of the defines that the last build lacked, and builds again with them.
class DefineBar : public QWidget
{
    Q_OBJECT

public:
    using Context = Controllers<Document, RunController>;

    DefineBar(const Context& context, QWidget* parent);

private:
    void refresh();
    void define();

    Context m_context;
    QFormLayout* m_fields;
};

} // namespace kiln
