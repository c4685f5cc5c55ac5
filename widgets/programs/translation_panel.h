#pragma once

#include "widgets/common/controllers.h"

#include <QWidget>

class QComboBox;

namespace kiln {

class Message;
class TextView;

/// The OpenCL C that a CUDA source becomes, as it is typed. It shows itself while the document has such a source.
class TranslationPanel : public QWidget
{
    Q_OBJECT

public:
    using Context = Controllers<Document, InspectionController, Navigation>;

    explicit TranslationPanel(const Context& context);

    QAction* showAction() const { return m_show; }
    QAction* saveAction() const { return m_save; }

private:
    void makeViews();
    void refresh();
    void showText(const QStringList& names);
    void askFile();

    Context m_context;
    QAction *m_show, *m_save;
    // These are null until there is a translation.
    QComboBox* m_sources = nullptr;
    Message* m_notice = nullptr;
    TextView* m_view = nullptr;
};

} // namespace kiln
