#pragma once

#include "core/session/delay.h"
#include "widgets/common/controllers.h"
#include "widgets/editor/assist/editor_tool.h"

namespace kiln {

class CodeController;
class Tip;

/// Tells what is under the mouse or the caret, and goes to where it is defined.
class SymbolTool : public EditorTool
{
public:
    using Context = Controllers<Document, Navigation>;

    SymbolTool(const Context& context, CodeController& service, QWidget* window, QObject* parent);

    void describeAtCaret();
    void goToDefinition();
    /// Returns to where the last jump began.
    void goBack();

protected:
    void dismiss() override;
    void follow() override;
    bool takeKey(const QKeyEvent& key) override;
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    struct Anchor
    {
        long position = 0;
        QRect cell;
    };

    struct Origin
    {
        std::string path;
        int line = 0;
        int column = 0;
    };

    /// Returns -1 for a point outside the text.
    long positionAt(QPoint point) const;
    void mouseMoved(QPoint point);
    void anchorAt(long position);
    void describe(long position, bool isRequested);
    void jumpFrom(long position);
    void notify(std::string_view text);

    Context m_context;
    CodeController& m_service;
    Tip* m_tip;
    Delay m_rest{400};
    QPoint m_mouse;
    std::optional<Anchor> m_anchor; ///< while a tip is shown or awaited
    bool m_followsMouse = false;
    std::vector<Origin> m_origins;
};

} // namespace kiln
