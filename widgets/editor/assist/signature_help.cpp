#include "widgets/editor/assist/signature_help.h"

#include "core/session/code_controller.h"
#include "widgets/common/style/theme.h"
#include "widgets/editor/assist/popups.h"

#include <QKeyEvent>

namespace kiln {
namespace {

constexpr std::size_t pageSize = 4;

QString htmlOf(const Overload& overload, std::size_t argument)
{
    const auto& parameters = overload.parameters;
    QStringList parts;
    for (std::size_t i = 0; i < parameters.size(); ++i) {
        const bool isCurrent = i == argument || (i < argument && parameters[i].ends_with("..."));
        parts << (isCurrent ? "<b>" + plainHtml(parameters[i], colors().accent) + "</b>"
                            : plainHtml(parameters[i], colors().text));
    }
    return plainHtml(overload.head, colors().text) + "(" + parts.join(", ") + ")";
}

} // namespace

SignatureHelp::SignatureHelp(CodeController& service, QWidget* window, QObject* parent)
    : EditorTool(parent)
    , m_service(service)
    , m_tip(new Tip(tr("Signature"), window))
{
}

void SignatureHelp::request()
{
    if (!editor())
        return;
    editor()->setFocus();
    m_first = m_first + pageSize < m_overloads.size() ? m_first + pageSize : 0;
    moveTo(callAround(*editor(), caretOf(*editor())));
}

void SignatureHelp::dismiss()
{
    m_call.reset();
    m_overloads.clear();
    m_first = 0;
    m_tip->hide();
}

void SignatureHelp::typed(char character)
{
    if ((character == '(' || character == ',') && isCode(*editor(), caretOf(*editor()) - 1))
        moveTo(callAround(*editor(), caretOf(*editor())));
}

void SignatureHelp::follow()
{
    if (m_call)
        moveTo(callAround(*editor(), caretOf(*editor())));
}

bool SignatureHelp::takeKey(const QKeyEvent& key)
{
    if (key.key() != Qt::Key_Escape)
        return false;
    const bool wasShown = m_tip->isVisible();
    dismiss();
    return wasShown;
}

void SignatureHelp::moveTo(const std::optional<Call>& call)
{
    if (!call || (m_call && m_call->callee != call->callee))
        dismiss();
    if (call && call != m_call) {
        m_call = call;
        m_service.findOverloads(editor()->path(), call->callee, call->argumentStart,
                                [this](Overloads overloads, const Outcome&) {
                                    if (!m_call || !editor())
                                        return;
                                    m_overloads = std::move(overloads.items);
                                    m_first = 0;
                                    display();
                                });
    }
    display();
}

void SignatureHelp::display()
{
    if (!m_call || m_overloads.empty())
        return m_tip->hide();
    QStringList lines;
    const std::size_t end = std::min(m_first + pageSize, m_overloads.size());
    for (std::size_t i = m_first; i < end; ++i)
        lines << htmlOf(m_overloads[i], m_call->argument);
    if (m_overloads.size() > pageSize) {
        const QString more =
            tr("%1–%2 of %3; Ctrl+Shift+Space for more").arg(m_first + 1).arg(end).arg(m_overloads.size());
        lines << plainHtml(more.toStdString(), colors().muted);
    }
    m_tip->display(lines.join("<br>"), *editor(), static_cast<long>(m_call->callee.begin), Side::Above);
}

} // namespace kiln
