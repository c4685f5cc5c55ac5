#pragma once

#include "core/session/delay.h"
#include "widgets/editor/text_search.h"

#include <QPointer>
#include <QWidget>

#include <span>

class QLineEdit;
class QToolButton;

namespace kiln {

class ElidedLabel;
class Message;
class SourceEditor;
class TextView;

/// Finds in one text at a time, and replaces in a source. While it is open, every match is marked.
class FindBar : public QWidget
{
    Q_OBJECT

public:
    FindBar();

    void setEditor(TextView* editor);
    /// Starts from the editor's selection, if that is part of one line.
    void open(bool withReplace);
    void dismiss();
    void step(bool forwards);

private:
    QToolButton* addButton(const QString& text, const QString& name, bool isOption = false);
    SourceEditor* source() const; ///< null for a view that cannot be edited
    void search();
    void select(const SearchMatch& match);
    std::vector<SearchMatch>::const_iterator selectedMatch() const;
    void replace(std::span<const SearchMatch> matches);
    void replaceCurrent();
    void replaceAll();

    QPointer<TextView> m_editor;
    QLineEdit* m_find;
    QLineEdit* m_replacement;
    QToolButton *m_matchCase, *m_wholeWords, *m_regularExpression;
    QList<QWidget*> m_replaceRow;
    ElidedLabel* m_status;
    Message* m_problem;
    std::vector<SearchMatch> m_matches;
    Delay m_refresh{150};
};

} // namespace kiln
