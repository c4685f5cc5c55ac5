#pragma once

#include "widgets/window/docks.h"

class QMenu;
class QSplitter;

namespace kiln {

class BufferPanel;
class EditorPanel;
class TimelinePanel;
class TranslationPanel;
class WelcomePage;

/// Places the editor, the buffers and the docks in the window, and routes navigation between them.
class PanelLayout : public QObject
{
    Q_OBJECT

public:
    /// `notices` go above the editor.
    PanelLayout(const AllControllers& context, QMainWindow& window, const QList<QWidget*>& notices);

    Docks& docks() const { return m_docks; }
    EditorPanel& editor() const { return *m_editor; }
    BufferPanel& buffers() const { return *m_buffers; }
    TranslationPanel& translation() const { return *m_translation; }
    WelcomePage& welcome() const { return *m_welcome; }

    /// Once the window has its size.
    void start();
    /// Once the window is shown.
    void raiseFloating() const { m_docks.raiseFloating(); }
    /// In the place of all panels but the devices, until a document is opened or a panel is wanted.
    void showWelcome();
    void showPanels();

    /// An action for each panel, which shows it and gives it the focus.
    void addActions(QMenu& menu);
    void remember() const;

signals:
    void welcomeToggled(bool isShown);

private:
    QWidget& compiler();
    void reset(const QByteArray& docks = {});
    void restore();
    void bringForward(QDockWidget* dock);
    void showPanel(QWidget* panel);
    void routeNavigation();
    void enlargeBuffers(bool isEnlarged);
    void shrinkBuffers() const;
    void enlargeTimeline(bool isEnlarged);
    void followReport(bool wasBuild);

    AllControllers m_context;
    QMainWindow& m_window;
    Docks& m_docks;
    EditorPanel* m_editor;
    QWidget* m_compiler = nullptr; ///< until it is wanted or has figures to keep
    TranslationPanel* m_translation;
    BufferPanel* m_buffers;
    TimelinePanel* m_timeline;
    WelcomePage* m_welcome;
    QSplitter* m_centre;
    QByteArray m_usualDocks; ///< while the buffers are enlarged
    Docks::Heights m_usualHeights; ///< while the timeline is enlarged
};

} // namespace kiln
