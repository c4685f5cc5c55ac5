#pragma once

#include <QWidget>

class QTabWidget;

namespace kiln {

class Banner;
class FindBar;
class HintStack;
class Document;
class SourceEditor;

/// A tab for each open source.
class EditorPanel : public QWidget
{
    Q_OBJECT

public:
    explicit EditorPanel(Document& document);

    /// Null when no source is open.
    SourceEditor* currentEditor() const;
    std::vector<SourceEditor*> editors() const;
    /// Puts a small widget at the right end of the tabs.
    void setCornerWidget(QWidget* widget);

    /// Opens the source if need be, and puts the caret there.
    void reveal(const std::string& path, int line, int column);
    FindBar& findBar();
    /// Moves by some tabs, around the ends.
    void cycle(int tabs);
    /// Asks first if the source has unsaved edits.
    void closeTab(const std::string& path);

signals:
    void editorAdded(kiln::SourceEditor* editor);
    void currentEditorChanged();

private:
    SourceEditor* editorAt(int tab) const;
    SourceEditor* editorOf(const std::string& path) const;
    void addTab(const std::string& path);
    void updateTabs();

    Document& m_document;
    Banner* m_banner;
    QTabWidget* m_tabs;
    FindBar* m_findBar = nullptr; ///< null until it is first needed
    HintStack* m_stack;
};

} // namespace kiln
