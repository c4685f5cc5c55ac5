#pragma once

#include "core/model/code.h"
#include "widgets/editor/assist/editor_tool.h"

namespace kiln {

class CodeController;
class CompletionList;
class Tip;

/// Offers names for the word at the caret. libclang is asked once a word; further letters only narrow the list.
class Completer : public EditorTool
{
public:
    Completer(CodeController& service, QWidget* window, QObject* parent);

    /// Opens the list whatever has been typed.
    void request();

protected:
    void dismiss() override;
    void typed(char character) override;
    void follow() override;
    bool takeKey(const QKeyEvent& key) override;

private:
    struct Word
    {
        long start = 0;
        std::size_t leastLetters = 0; ///< before the list shows
        bool isRequested = false;
        std::optional<std::string> listed; ///< the letters that the list was narrowed to
        bool hasStepped = false; ///< the user has moved in that list
    };

    void begin(const Word& word);
    void narrow(const std::string& letters);
    void accept();

    CodeController& m_service;
    CompletionList* m_list;
    Tip* m_notice;
    std::optional<Word> m_word;
    std::vector<Completion> m_candidates;
};

} // namespace kiln
