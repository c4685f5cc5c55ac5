#include "widgets/programs/translation_panel.h"

#include "core/building/translations.h"
#include "core/session/inspection_controller.h"
#include "widgets/common/forms/fields.h"
#include "widgets/common/labels.h"
#include "widgets/common/layouts.h"
#include "widgets/common/navigation.h"
#include "widgets/common/opencl_lexer.h"
#include "widgets/common/panel_parts.h"
#include "widgets/common/save_dialog.h"
#include "widgets/common/style/theme.h"
#include "widgets/common/text_view.h"

#include <QAction>
#include <QComboBox>

namespace kiln {

TranslationPanel::TranslationPanel(const Context& context)
    : m_context(context)
    , m_show(new QAction(tr("OpenCL &Translation"), this))
    , m_save(new QAction(themedIcon("save", &Colors::muted), tr("Save the &Translation…"), this))
{
    m_show->setCheckable(true);
    m_show->setChecked(true);
    m_show->setShortcut(Qt::CTRL | Qt::ALT | Qt::Key_5);
    m_save->setShortcut(Qt::ALT | Qt::SHIFT | Qt::Key_T);
    m_save->setIconText(tr("Save"));
    connect(m_save, &QAction::triggered, this, &TranslationPanel::askFile);
    connect(m_show, &QAction::toggled, this, &TranslationPanel::refresh);
    connect(&context.inspection, &InspectionController::inspected, this, &TranslationPanel::refresh);
    connect(&context.document, &Document::opened, this, [this] {
        if (m_view)
            m_view->setBytes({});
        refresh();
    });
    refresh();
}

void TranslationPanel::makeViews()
{
    m_sources = makeChooser(tr("Translated source"));
    m_notice = new Message;
    m_view = new TextView;
    m_notice->setContentsMargins(8, 2, 8, 2);
    m_view->setAccessibleName(tr("OpenCL translation"));
    m_view->setReadOnly(true);
    auto* lexer = new OpenClLexer(m_view);
    m_view->setLexer(lexer);
    followTheme(m_view, [lexer] { lexer->restyle(); });

    auto* title = new ElidedLabel(Tone::Muted);
    title->setText(tr("In OpenCL C"));
    auto* row = makeRow(nullptr, {{title, 1}, {m_sources, 1}, makeActionButton(m_save)}, {8, 2, 4, 2});
    auto* head = makeColumn(nullptr, {row, m_notice}, {}, styleSpacing);
    fillPanel(this, makeHeaded(head, m_view));
    connect(m_sources, &QComboBox::activated, this, &TranslationPanel::refresh);
}

void TranslationPanel::refresh()
{
    QStringList names;
    for (const SourceFile& translation : m_context.inspection.translations())
        names << fileNameOf(translation.path);
    m_show->setEnabled(!names.empty());
    if (names.empty())
        m_save->setEnabled(false);
    else
        showText(names);
    setVisible(!names.empty() && m_show->isChecked());
}

void TranslationPanel::showText(const QStringList& names)
{
    if (!m_view)
        makeViews();
    setChoices(m_sources, names);
    m_sources->setVisible(names.size() > 1);
    const std::string& text = m_context.inspection.translations().at(std::max(m_sources->currentIndex(), 0)).text;
    m_save->setEnabled(!text.empty());
    if (!text.empty() && text != m_view->bytes()) {
        const int line = m_view->firstVisibleLine();
        m_view->setBytes(text);
        m_view->setFirstVisibleLine(line);
    }
    m_notice->display(!text.empty()           ? QString()
                      : m_view->length() == 0 ? tr("The source has an error. Build (Ctrl+B) lists it.")
                                              : tr("This is from before the source had an error."),
                      Tone::Warning);
}

void TranslationPanel::askFile()
{
    const SourceFile translation = m_context.inspection.translations().at(std::max(m_sources->currentIndex(), 0));
    QFileDialog* dialog = makeSaveDialog(window(), tr("Save the Translation"), {}, {tr("Kernels (*.cl)")});
    dialog->selectFile(qt(std::filesystem::path(translation.path).replace_extension(".cl").string()));
    askResultFile(dialog, m_context.document, this, [this, translation](const QString& path, const QString&) {
        const Outcome outcome = attempt([&] { saveTranslation(translation, path.toStdString()); });
        outcome.ok() ? emit m_context.navigation.statusRequested(tr("Saved %1.").arg(path))
                     : m_notice->display(qt(outcome.message), Tone::Error);
    });
}

} // namespace kiln
