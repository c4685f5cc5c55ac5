#include "widgets/help/manual.h"

#include "core/sources/shipped.h"
#include "widgets/common/labels.h"
#include "widgets/common/layouts.h"
#include "widgets/common/panel_parts.h"
#include "widgets/common/style/theme.h"

#include <QDialog>
#include <QImageReader>
#include <QLineEdit>
#include <QRegularExpression>
#include <QTextBlock>
#include <QTextBrowser>
#include <QTextTable>

namespace kiln {
namespace {

QUrl manualContents()
{
    return QUrl::fromLocalFile(qt((shippedFolder() / "manual/README.md").string()));
}

/// Qt's Markdown has no anchors, leaves pictures at their own size, and sets everything tight.
class ManualPages : public QTextBrowser
{
protected:
    void doSetSource(const QUrl& url, QTextDocument::ResourceType type) override
    {
        QTextBrowser::doSetSource(url, type);
        QTextCursor edits(document());
        edits.beginEditBlock();
        for (QTextBlock block = document()->begin(); block.isValid(); block = block.next()) {
            if (block.blockFormat().headingLevel() > 0)
                markHeading(block);
            fitPictures(block);
        }
        for (QTextFrame* frame : document()->rootFrame()->childFrames()) {
            if (auto* table = qobject_cast<QTextTable*>(frame))
                loosen(*table);
        }
        edits.endEditBlock();
        scrollToAnchor(url.fragment());
    }

private:
    static void markHeading(const QTextBlock& block)
    {
        QTextCharFormat anchor;
        anchor.setAnchor(true);
        anchor.setAnchorNames({block.text().toLower().remove(QRegularExpression("[^\\w -]")).replace(' ', '-')});
        QTextBlockFormat room;
        room.setTopMargin(16);
        room.setBottomMargin(8);
        QTextCursor cursor(block);
        cursor.mergeBlockFormat(room);
        cursor.movePosition(QTextCursor::EndOfBlock, QTextCursor::KeepAnchor);
        cursor.mergeCharFormat(anchor);
    }

    void fitPictures(const QTextBlock& block)
    {
        for (const QTextLayout::FormatRange& part : block.textFormats()) {
            QTextImageFormat picture = part.format.toImageFormat();
            if (!picture.isValid())
                continue;
            const int width = QImageReader(source().resolved(picture.name()).toLocalFile()).size().width();
            picture.setWidth(std::min(width, viewport()->width() - 50));
            QTextCursor cursor(block);
            cursor.setPosition(block.position() + part.start);
            cursor.setPosition(cursor.position() + part.length, QTextCursor::KeepAnchor);
            cursor.setCharFormat(picture);
        }
    }

    static void loosen(QTextTable& table)
    {
        QTextTableFormat format = table.format();
        format.setCellPadding(4);
        format.setBorder(1);
        format.setBorderCollapse(true);
        format.setBorderBrush(colors().border);
        format.setTopMargin(8);
        format.setBottomMargin(8);
        table.setFormat(format);
        // After a block of code, Qt starts the first heading on a second line, and not in bold.
        QTextCursor first = table.cellAt(0, 0).firstCursorPosition();
        if (first.atBlockEnd() && first != table.cellAt(0, 0).lastCursorPosition())
            first.deleteChar();
        first.movePosition(QTextCursor::EndOfBlock, QTextCursor::KeepAnchor);
        QTextCharFormat bold;
        bold.setFontWeight(QFont::Bold);
        first.mergeCharFormat(bold);
    }
};

class ManualWindow : public QDialog
{
    Q_OBJECT

public:
    explicit ManualWindow(QWidget& parent)
        : QDialog(&parent)
    {
        setWindowTitle(tr("Kiln Manual"));
        m_pages->setAccessibleName(tr("Manual page"));
        m_pages->setOpenExternalLinks(true);
        m_pages->document()->setDocumentMargin(16);
        auto* back = makeAction(this, tr("Back"), Qt::ALT | Qt::Key_Left, [this] { m_pages->backward(); });
        back->setEnabled(false);
        connect(m_pages, &QTextBrowser::backwardAvailable, back, &QAction::setEnabled);
        auto* contents =
            makeAction(this, tr("Contents"), Qt::ALT | Qt::Key_Home, [this] { m_pages->setSource(manualContents()); });

        auto* head =
            makeRow(nullptr, {makeActionButton(back), makeActionButton(contents), {}, makeSearch()}, {8, 3, 8, 3});
        fillPanel(this, makeHeaded(head, m_pages));
        resize(QSize(920, 900).boundedTo(parent.size()));
        m_pages->setFocus();
        m_pages->setPlaceholderText(tr("The manual is not installed at %1.").arg(manualContents().toLocalFile()));
        contents->trigger();
        followTheme(this, [this] { m_pages->reload(); });
    }

private:
    QWidget* makeSearch()
    {
        auto* field = new QLineEdit;
        field->setAccessibleName(tr("Find in this page"));
        field->setPlaceholderText(tr("Find in this page (Ctrl+F)"));
        field->setFixedWidth(fontMetrics().averageCharWidth() * 32);
        addAction(QString(), QKeySequence::Find, field, [field] {
            field->setFocus();
            field->selectAll();
        });
        connect(field, &QLineEdit::returnPressed, this, [this, field] {
            if (m_pages->find(field->text()))
                return setTone(field, Tone::Plain);
            m_pages->moveCursor(QTextCursor::Start);
            setTone(field, m_pages->find(field->text()) ? Tone::Plain : Tone::Error);
        });
        return field;
    }

    ManualPages* m_pages = new ManualPages;
};

} // namespace

void showManual(QWidget& parent)
{
    auto* manual = parent.findChild<ManualWindow*>();
    if (!manual)
        manual = new ManualWindow(parent);
    manual->show();
    manual->raise();
    manual->activateWindow();
}

} // namespace kiln

#include "manual.moc"
