#pragma once

#include "widgets/editor/assist/code_text.h"
#include "widgets/editor/assist/editor_tool.h"

namespace kiln {

class CodeController;
class Tip;

/// Shows the overloads of the call that is being typed, with the current parameter in bold.
class SignatureHelp : public EditorTool
{
public:
    SignatureHelp(CodeController& service, QWidget* window, QObject* parent);

    /// Opens it, or turns to the next few overloads.
    void request();

protected:
    void dismiss() override;
    void typed(char character) override;
    void follow() override;
    bool takeKey(const QKeyEvent& key) override;

private:
    void moveTo(const std::optional<Call>& call);
    void display();

    CodeController& m_service;
    Tip* m_tip;
    std::optional<Call> m_call;
    std::vector<Overload> m_overloads;
    std::size_t m_first = 0; ///< of those shown
};

} // namespace kiln
