#pragma once

#include "widgets/common/controllers.h"

#include <QWidget>

class QComboBox;
class QPushButton;

namespace kiln {

class Message;

/// Chooses the variant, and offers to add the kernels that have the launch's signature. It hides while it has neither.
class VariantBar : public QWidget
{
    Q_OBJECT

public:
    using Context = Controllers<Document, InspectionController, RunController, VariantController, Navigation>;

    explicit VariantBar(const Context& context);
    void refresh();

private:
    void addAlternatives();

    Context m_context;
    QComboBox* m_chooser;
    QWidget* m_choice;
    QPushButton* m_offer;
    Message* m_size;
    QPushButton* m_leave;
};

} // namespace kiln
