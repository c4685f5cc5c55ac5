#pragma once

#include <QWidget>

class QComboBox;

namespace kiln {

class Message;
class Session;
class TextView;

/// The OpenCL C that a CUDA source becomes, as it is typed. It shows itself while the document has such a source.
class TranslationPanel : public QWidget
{
    Q_OBJECT

public:
    explicit TranslationPanel(Session& session);

    QAction* showAction() const { return m_show; }
    QAction* saveAction() const { return m_save; }

signals:
    void succeeded(const QString& message);

private:
    void makeViews();
    void refresh();
    void showText(const QStringList& names);
    void askFile();

    Session& m_session;
    QAction *m_show, *m_save;
    // These are null until there is a translation.
    QComboBox* m_sources = nullptr;
    Message* m_notice = nullptr;
    TextView* m_view = nullptr;
};

} // namespace kiln
