#include "core/session/restoration.h"

#include "core/formats/workspace_file.h"
#include "core/model/error.h"

namespace kiln {
namespace {

/// Undo and redo both trade the text for the one that is kept here, so neither loses what was typed in between.
class TextSwap : public QUndoCommand
{
public:
    TextSwap(SourceSet& sources, std::string path, std::string text)
        : m_sources(sources)
        , m_path(std::move(path))
        , m_text(std::move(text))
    {
    }

    void redo() override { trade(); }
    void undo() override { trade(); }

private:
    void trade()
    {
        attempt([this] { // its tab may have been closed since, and the file removed
            m_sources.open(m_path);
            UnsavedWork::File file = m_sources.unsavedWork(m_path);
            std::swap(file.text, m_text);
            m_sources.restore(file);
        });
    }

    SourceSet& m_sources;
    std::string m_path, m_text;
};

} // namespace

bool applyRestoration(const Restoration& restoration, Document& document, const QString& title)
{
    // By their texts, since a workspace that was edited here may hold the same in another form.
    const bool isSameWorkspace = printWorkspace(restoration.workspace) == printWorkspace(document.workspace());
    if (restoration.files.empty() && isSameWorkspace)
        return restoration.hasRewritten;
    for (const auto& file : restoration.files)
        document.sources().open(file.first);
    QUndoStack& undo = document.undoStack();
    undo.beginMacro(title);
    for (const auto& [path, text] : restoration.files)
        undo.push(new TextSwap(document.sources(), path, *text));
    if (!isSameWorkspace)
        document.edit(title, [&](Workspace& workspace) { workspace = restoration.workspace; });
    undo.endMacro();
    return true;
}

} // namespace kiln
