#include "widgets/editor/assist/completer.h"

#include "core/session/code_controller.h"
#include "widgets/common/style/theme.h"
#include "widgets/editor/assist/code_text.h"
#include "widgets/editor/assist/completion_list.h"
#include "widgets/editor/assist/popups.h"

#include <QKeyEvent>

namespace kiln {
namespace {

enum class Match { Whole, Start, StartInOtherCase, LaterPart, None };

Match matchOf(std::string_view name, std::string_view letters)
{
    if (name.starts_with(letters))
        return name.size() == letters.size() ? Match::Whole : Match::Start;
    if (name.size() >= letters.size() && qstrnicmp(name.data(), letters.data(), letters.size()) == 0)
        return Match::StartInOtherCase;
    // "global_id" finds get_global_id.
    const auto at = letters.size() >= 3 ? name.find(letters) : std::string_view::npos;
    return at != std::string_view::npos && name[at - 1] == '_' ? Match::LaterPart : Match::None;
}

bool followsMemberAccess(const SourceEditor& editor, long start)
{
    const char before = byteAt(editor, start - 2);
    if (byteAt(editor, start - 1) == '>')
        return before == '-';
    return byteAt(editor, start - 1) == '.' && (isWordByte(before) || before == ')' || before == ']');
}

} // namespace

Completer::Completer(CodeController& service, QWidget* window, QObject* parent)
    : EditorTool(parent)
    , m_service(service)
    , m_list(new CompletionList(window))
    , m_notice(new Tip(tr("Completion notice"), window))
{
    connect(m_list, &QListView::clicked, this, &Completer::accept);
}

void Completer::request()
{
    if (!editor())
        return;
    editor()->setFocus();
    begin({.start = wordStart(*editor(), caretOf(*editor())), .isRequested = true});
}

void Completer::dismiss()
{
    m_word.reset();
    m_notice->hide();
    if (!m_candidates.empty())
        m_list->setItems({});
    m_candidates.clear();
}

void Completer::typed(char character)
{
    follow();
    const SourceEditor& text = *editor();
    const long caret = caretOf(text);
    if (m_word || isWordByte(byteAt(text, caret)) || !isCode(text, caret - 1) || isDirective(text, caret - 1))
        return;
    const long start = wordStart(text, caret);
    if (followsMemberAccess(text, start))
        begin({.start = start});
    else if (isWordByte(character))
        begin({.start = start, .leastLetters = 2}); // the answer is then ready for the second letter
}

void Completer::begin(const Word& word)
{
    dismiss();
    m_word = word;
    m_service.complete(
        editor()->path(), static_cast<std::size_t>(word.start),
        [this](Completions completions, const Outcome& outcome) {
            if (!m_word || !editor())
                return;
            m_candidates = std::move(completions.items);
            m_word->listed.reset();
            follow();
            if (m_word && m_word->isRequested && m_list->isHidden())
                m_notice->display(
                    plainHtml(outcome.ok() ? tr("No suggestions.").toStdString() : outcome.message, colors().muted),
                    *editor(), m_word->start, Side::Below);
        });
}

void Completer::follow()
{
    if (!m_word)
        return;
    const long caret = caretOf(*editor());
    const bool isInWord =
        wordStart(*editor(), caret) == m_word->start && editor()->send(SourceEditor::SCI_GETSELECTIONEMPTY) != 0;
    if (!isInWord || (caret == m_word->start && !m_word->isRequested && !followsMemberAccess(*editor(), caret)))
        return dismiss();
    if (const std::string letters = bytesOf(*editor(), m_word->start, caret); letters != m_word->listed)
        narrow(letters);
    if (m_list->current())
        placePopup(*m_list, *editor(), m_word->start, Side::Below, m_list->inset());
}

void Completer::narrow(const std::string& letters)
{
    m_word->listed = letters;
    m_word->hasStepped = false;
    m_notice->hide();
    std::array<std::vector<const Completion*>, static_cast<std::size_t>(Match::None) + 1> groups;
    if (letters.size() >= m_word->leastLetters) {
        for (const Completion& candidate : m_candidates)
            groups.at(static_cast<std::size_t>(matchOf(candidate.name, letters))).push_back(&candidate);
    }
    std::vector<const Completion*> items;
    for (const auto& group : std::span(groups).first(groups.size() - 1))
        items.insert(items.end(), group.begin(), group.end());
    if (items.size() == 1 && items.front()->name == letters && !m_word->isRequested)
        items.clear();
    m_list->setItems(std::move(items));
}

bool Completer::takeKey(const QKeyEvent& key)
{
    follow(); // keys can come faster than Scintilla tells of their effects
    const bool isPlain = (key.modifiers() & ~Qt::KeypadModifier) == Qt::NoModifier;
    if (!m_word || !isPlain)
        return false;
    if (key.key() == Qt::Key_Escape) {
        const bool wasShown = m_list->isVisible() || m_notice->isVisible();
        m_word->leastLetters = std::string::npos; // so that it stays closed for the rest of the word
        m_word->isRequested = false;
        narrow({});
        return wasShown;
    }
    if (m_list->isHidden())
        return false;
    const auto step = [this](int rows) {
        m_list->step(rows);
        m_word->hasStepped = true;
        return true;
    };
    switch (key.key()) {
    case Qt::Key_Up: return step(-1);
    case Qt::Key_Down: return step(1);
    case Qt::Key_PageUp: return step(-8);
    case Qt::Key_PageDown: return step(8);
    case Qt::Key_Return:
    case Qt::Key_Enter:
    case Qt::Key_Tab:
        if (m_list->current()->name == m_word->listed && !m_word->hasStepped && !m_word->isRequested)
            break; // the word is whole, so the key means what it always does
        accept();
        return true;
    case Qt::Key_Left:
    case Qt::Key_Right:
    case Qt::Key_Home:
    case Qt::Key_End: break;
    default: return false;
    }
    dismiss();
    return false;
}

void Completer::accept()
{
    if (!m_word || !editor() || !m_list->current())
        return;
    const std::string name = m_list->current()->name;
    const long start = m_word->start;
    dismiss();
    SourceEditor& text = *editor();
    const long caret = caretOf(text);
    const long end = wordEnd(text, caret);
    text.beginUndoAction();
    text.send(SourceEditor::SCI_SETSEL, start, name.ends_with(bytesOf(text, caret, end)) ? end : caret);
    text.SendScintilla(SourceEditor::SCI_REPLACESEL, name.c_str());
    text.endUndoAction();
    text.send(SourceEditor::SCI_CHOOSECARETX);
}

} // namespace kiln
