#include "widgets/editor/editor_panel.h"

#include "core/session/document.h"
#include "widgets/common/banner.h"
#include "widgets/common/labels.h"
#include "widgets/common/layouts.h"
#include "widgets/common/style/theme.h"
#include "widgets/editor/find_bar.h"
#include "widgets/editor/source_editor.h"

#include <QSettings>
#include <QTabBar>
#include <QTabWidget>
#include <QToolButton>

namespace kiln {

EditorPanel::EditorPanel(Document& document)
    : m_document(document)
    , m_banner(new Banner)
    , m_tabs(new QTabWidget)
    , m_stack(new HintStack(m_tabs))
{
    m_tabs->setDocumentMode(true);
    m_tabs->setMovable(true);
    makeColumn(this, {m_banner, {m_stack, 1}});

    connect(&document.sources(), &SourceSet::opened, this, &EditorPanel::addTab);
    connect(&document.sources(), &SourceSet::closing, this, [this](const std::string& path) {
        const std::unique_ptr<SourceEditor> editor(editorOf(path));
        m_tabs->removeTab(m_tabs->indexOf(editor.get())); // while it is whole, for those who follow the current editor
    });
    connect(&document.sources(), &SourceSet::replaced, this, [this](const std::string& path) {
        editorOf(path)->changeTo(std::string(m_document.sources().text(path)));
    });
    connect(&document, &Document::stateChanged, this, &EditorPanel::updateTabs);
    connect(&document, &Document::opened, this, [this] {
        m_banner->hide();
        updateTabs();
        if (SourceEditor* editor = currentEditor())
            editor->setFocus();
    });
    connect(m_tabs, &QTabWidget::currentChanged, this, &EditorPanel::currentEditorChanged);
    updateTabs();
}

SourceEditor* EditorPanel::currentEditor() const
{
    return editorAt(m_tabs->currentIndex());
}

std::vector<SourceEditor*> EditorPanel::editors() const
{
    std::vector<SourceEditor*> all;
    for (int tab = 0; tab < m_tabs->count(); ++tab)
        all.push_back(editorAt(tab));
    return all;
}

FindBar& EditorPanel::findBar()
{
    if (!m_findBar) {
        layout()->addWidget(m_findBar = new FindBar);
        m_findBar->setEditor(currentEditor());
        connect(this, &EditorPanel::currentEditorChanged, this, [this] { m_findBar->setEditor(currentEditor()); });
    }
    return *m_findBar;
}

void EditorPanel::setCornerWidget(QWidget* widget)
{
    m_tabs->setCornerWidget(widget);
}

SourceEditor* EditorPanel::editorAt(int tab) const
{
    return static_cast<SourceEditor*>(m_tabs->widget(tab));
}

SourceEditor* EditorPanel::editorOf(const std::string& path) const
{
    for (int tab = 0; tab < m_tabs->count(); ++tab) {
        if (editorAt(tab)->path() == path)
            return editorAt(tab);
    }
    return nullptr;
}

void EditorPanel::addTab(const std::string& path)
{
    SourceSet& sources = m_document.sources();
    auto* editor = new SourceEditor(path, sources.text(path));
    connect(editor, &SourceEditor::textChanged, this,
            [&sources, editor] { sources.setText(editor->path(), editor->bytes()); });
    editor->zoomTo(QSettings().value("editorZoom").toInt());
    connect(editor, &SourceEditor::SCN_ZOOM, this, [this, editor] {
        const auto zoom = static_cast<int>(editor->send(SourceEditor::SCI_GETZOOM));
        QSettings().setValue("editorZoom", zoom);
        for (SourceEditor* other : editors()) {
            if (other->send(SourceEditor::SCI_GETZOOM) != zoom)
                other->zoomTo(zoom);
        }
    });
    connect(editor, &SourceEditor::escapePressed, this, [this] {
        if (m_findBar)
            m_findBar->dismiss();
    });
    const int tab = m_tabs->addTab(editor, {});
    m_tabs->setTabToolTip(tab, toolTipOf(qt(path)));

    auto* close = new QToolButton;
    close->setIcon(themedIcon("close", &Colors::muted));
    close->setIconSize({12, 12});
    close->setToolTip(tr("Close"));
    close->setFocusPolicy(Qt::NoFocus);
    connect(
        close, &QToolButton::clicked, this, [this, path] { closeTab(path); }, Qt::QueuedConnection);
    m_tabs->tabBar()->setTabButton(tab, QTabBar::RightSide, close);
    updateTabs();
    emit editorAdded(editor);
}

void EditorPanel::cycle(int tabs)
{
    m_tabs->setCurrentIndex((m_tabs->currentIndex() + m_tabs->count() + tabs) % m_tabs->count());
    currentEditor()->setFocus();
}

void EditorPanel::closeTab(const std::string& path)
{
    SourceSet& sources = m_document.sources();
    if (!editorOf(path))
        return;
    if (!sources.isModified(path))
        return sources.close(path);
    const auto save = [this, &sources, path] {
        const Outcome outcome = editorOf(path) ? attempt([&] { sources.save(path); }) : Outcome();
        if (outcome.ok())
            sources.close(path);
        else
            m_banner->display(qt(outcome.message));
    };
    m_banner->display(tr("%1 has unsaved changes.").arg(fileNameOf(path)),
                      {{tr("Save and Close"), save},
                       {tr("Discard"), [&sources, path] { sources.close(path); }},
                       {tr("Cancel"), [] {}}});
}

void EditorPanel::updateTabs()
{
    for (int tab = 0; tab < m_tabs->count(); ++tab) {
        const std::string& path = editorAt(tab)->path();
        const QString title = withoutMnemonics(fileNameOf(path)) + (m_document.sources().isModified(path) ? " ●" : "");
        if (m_tabs->tabText(tab) != title)
            m_tabs->setTabText(tab, title);
    }
    m_stack->setHint(m_tabs->count() > 0 ? QString() : tr("Click a source in the Workspace panel to edit it."));
}

void EditorPanel::reveal(const std::string& path, int line, int column)
{
    const Outcome outcome = attempt([&] { m_document.sources().open(path); });
    if (!outcome.ok())
        return m_banner->display(qt(outcome.message));
    SourceEditor* editor = editorOf(path);
    m_tabs->setCurrentWidget(editor);
    if (line > 0)
        editor->goTo(line, column);
    editor->setFocus();
}

} // namespace kiln
