#pragma once

#include "widgets/buffers/view/view_settings.h"

#include <QWidget>

class QComboBox;
class QLineEdit;
class QMenu;
class QTabBar;
class QToolButton;

namespace kiln {

/// The panel's actions and menus that a pane has buttons for. They act on the active pane.
struct PaneButtons
{
    QMenu *compare = nullptr, *all = nullptr;
    QAction *split = nullptr, *close = nullptr, *enlarge = nullptr;
};

/// A pane's row of controls. As it narrows, the views' tabs become a list, and buttons are left only in the menu.
class PaneHead : public QWidget
{
    Q_OBJECT

public:
    explicit PaneHead(const PaneButtons& buttons);

    void setBuffers(const QStringList& names);
    void display(const QString& buffer, ViewKind view);
    /// Sets the placeholder text of the index field.
    void setPlace(const QString& place);
    void setRole(bool isAlone, bool isActive);
    void focusIndex();
    void popUpComparisons();

signals:
    /// Emitted before any other signal that a click causes.
    void touched();
    void bufferChosen(const QString& name);
    void viewChosen(kiln::ViewKind view);
    void indexEntered(const QString& text);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    void fit();

    QComboBox* m_buffers;
    QTabBar* m_tabs;
    QComboBox* m_views;
    QLineEdit* m_index;
    QToolButton *m_compare, *m_split, *m_enlarge, *m_close;
    bool m_isAlone = true, m_isActive = true;
};

} // namespace kiln
