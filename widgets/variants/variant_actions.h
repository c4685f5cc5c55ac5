#pragma once

#include "widgets/common/controllers.h"

#include <QAction>

class QMenu;

namespace kiln {

struct Workspace;

/// Adding, editing and removing variants, and testing them, for menus and buttons. Edits are of the chosen variant.
class VariantActions : public QObject
{
    Q_OBJECT

public:
    using Context = Controllers<Document, InspectionController, RunController, VariantController, Navigation>;

    VariantActions(const Context& context, QWidget& window, QObject* owner);

    void fillMenu(QMenu& menu) const;
    QAction* adding() const;
    QAction* editing() const { return m_edit; }
    QAction* removing() const { return m_remove; }
    QAction* sizing() const { return m_sizes; }
    QAction* testing() const { return m_test; }

signals:
    void failed(const QString& message);

private:
    void fillAddMenu();
    void edit(const QString& title, const std::function<void(Workspace&)>& change);
    void remove();

    Context m_context;
    QMenu* m_add;
    QAction* m_edit;
    QAction* m_remove;
    QAction* m_sizes;
    QAction* m_test;
};

} // namespace kiln
