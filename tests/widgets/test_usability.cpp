#include "core/sources/shipped.h"
#include "tests/support/simulator.h"
#include "tests/support/verify.h"
#include "tests/widgets/workbench.h"
#include "widgets/common/panel_parts.h"
#include "widgets/common/style/theme.h"
#include "widgets/settings/preferences.h"

#include <QAccessible>
#include <QDialog>
#include <QDir>
#include <QDockWidget>
#include <QPushButton>
#include <QRegularExpression>
#include <QSpinBox>
#include <QTextBlock>
#include <QTextBrowser>
#include <QToolButton>

using namespace kiln;
using namespace kiln::test;

namespace {

void typeOver(QWidget* field, const QString& text)
{
    field->activateWindow();
    field->setFocus();
    QTRY_VERIFY(field->hasFocus());
    QTest::keySequence(field, QKeySequence::SelectAll);
    QTest::keyClicks(field, text + "\t");
}

int editorSize(const Workbench& kiln)
{
    return static_cast<int>(kiln.editor()->send(SourceEditor::SCI_STYLEGETSIZE, 0));
}

/// The controls that a screen reader would announce with no name, each by its class and its surroundings.
QStringList namelessIn(const QWidget& window)
{
    QStringList nameless;
    for (QWidget* widget : window.findChildren<QWidget*>()) {
        const QWidget* parent = widget->parentWidget();
        const bool isControl = (widget->focusPolicy() & Qt::TabFocus) || qobject_cast<QToolButton*>(widget);
        const bool isPart = widget->focusProxy() || widget->objectName().startsWith("qt_")
                         || widget->inherits("QTabBar") || parent->inherits("QTabBar")
                         || parent->inherits("QComboBoxPrivateContainer") || parent->inherits("QLineEdit")
                         || widget->inherits("QTableCornerButton");
        if (!isControl || isPart)
            continue;
        // A combo box is announced by its value, unless it is given a name.
        const QString name = widget->inherits("QComboBox") || widget->inherits("QAbstractScrollArea")
                               ? widget->accessibleName()
                               : QAccessible::queryAccessibleInterface(widget)->text(QAccessible::Name);
        // Some are named only once they have a job.
        const bool isUnused = (widget->inherits("QAbstractButton") || widget->inherits("QLineEdit"))
                           && (widget->isHidden() || parent->isHidden());
        if (!name.isEmpty() || isUnused)
            continue;
        QString where = widget->metaObject()->className();
        for (; parent; parent = parent->parentWidget()) {
            if (QString(parent->metaObject()->className()).startsWith("kiln") || parent->isWindow()) {
                where += QString(" in %1 %2 %3")
                             .arg(parent->metaObject()->className(), parent->windowTitle(), widget->toolTip());
                break;
            }
        }
        nameless << where;
    }
    return nameless;
}

/// The buttons that Tab never comes to.
QStringList skippedIn(QWidget& dialog)
{
    QSet<const QWidget*> visited;
    for (int i = 0; i < 100; ++i) {
        QTest::keyClick(dialog.windowHandle(), Qt::Key_Tab);
        visited << dialog.focusWidget();
    }
    QStringList skipped;
    for (const QPushButton* button : dialog.findChildren<QPushButton*>()) {
        if (button->isVisible() && button->isEnabled() && !visited.contains(button))
            skipped << dialog.windowTitle() + ": " + button->text();
    }
    return skipped;
}

} // namespace

/// Settings, help, and what assistive tools are told.
class TestUsability : public QObject
{
    Q_OBJECT

private slots:
    void theLookShowsAtOnceAndCancelTakesItBack()
    {
        Workbench kiln;
        kiln.openExample("saxpy");
        const int usual = editorSize(kiln);
        for (const char* button : {"Cancel", "OK"}) {
            QVERIFY(!isDarkTheme() && editorSize(kiln) == usual);
            kiln.press(Qt::CTRL | Qt::Key_Comma);
            QTest::keyClick(kiln.find<QComboBox>("Theme"), Qt::Key_End);
            typeOver(kiln.find<QSpinBox>("Font size"), "17");
            QVERIFY(isDarkTheme() && editorSize(kiln) == 17);
            kiln.clickButton(button);
            kiln.activate();
        }
        applyTheme(false);
        Preferences::load().applyLook(); // as the next start does
        QVERIFY(isDarkTheme() && editorSize(kiln) == 17);
    }

    void theTimeLimitEndsARunInTheNextWindowToo()
    {
        Workbench kiln;
        const auto file = kiln.write("k.cl", "kernel void slow(global float *out) { float v = out[get_global_id(0)];\n"
                                             "for (int i = 0; i < 2000000000; i++) v = v * 0.5f + 1;\n"
                                             "out[get_global_id(0)] = v; }\n");
        kiln.open(file);
        kiln.press(Qt::CTRL | Qt::Key_Comma);
        typeOver(kiln.find<QSpinBox>("Time limit"), "1");
        kiln.clickButton("OK");
        kiln.activate();
        VERIFY_CONTAINS(kiln.run(), "1 s");
        QCOMPARE(kiln.session->runs.report()->outcome.status, Status::Timeout);
        Workbench next(kiln.path());
        next.open(file);
        VERIFY_CONTAINS(next.run(), "1 s");
    }

    void theShortcutListHasEveryKeyOnceAndRunsACommand()
    {
        Workbench kiln;
        kiln.openExample("saxpy");
        kiln.press(Qt::CTRL | Qt::Key_F1);
        const auto* list = kiln.find<QTreeWidget>("Commands");
        QStringList windowWide;
        for (const QAction* action : kiln.window->findChildren<QAction*>()) {
            const QString keys = action->shortcut().toString(QKeySequence::NativeText);
            if (keys.isEmpty())
                continue;
            QVERIFY2(!list->findItems(keys, Qt::MatchStartsWith, 2).isEmpty(), qPrintable(keys));
            if (action->shortcutContext() == Qt::WindowShortcut) {
                QVERIFY2(!windowWide.contains(keys), qPrintable(keys));
                windowWide << keys;
            }
        }
        QVERIFY(windowWide.size() > 50);
        auto* search = kiln.find<QLineEdit>("Search the commands");
        QTest::keyClicks(search, "run");
        QCOMPARE(list->currentItem()->text(2), "F5");
        QTest::keyClick(search, Qt::Key_Return);
        QVERIFY(kiln.await([&] { return kiln.session->runs.lastRun() != nullptr; }));
    }

    void theEditorLeavesTheWindowItsKeys()
    {
        Workbench kiln;
        kiln.openExample("saxpy");
        const auto keeps = [&](QKeyCombination keys) {
            QKeyEvent offer(QEvent::ShortcutOverride, keys.key(), keys.keyboardModifiers());
            offer.ignore();
            QApplication::sendEvent(kiln.editor(), &offer);
            return offer.isAccepted();
        };
        QVERIFY(keeps(Qt::CTRL | Qt::Key_Home));
        for (const QAction* action : kiln.window->findChildren<QAction*>()) {
            if (!action->shortcut().isEmpty() && action->shortcutContext() == Qt::WindowShortcut)
                QVERIFY2(!keeps(action->shortcut()[0]), qPrintable(action->shortcut().toString()));
        }
    }

    void tabGoesThroughWhatIsInViewInReadingOrder()
    {
        Workbench kiln;
        kiln.openExample("saxpy");
        QCOMPARE(kiln.run(), "ok");
        kiln.press(Qt::CTRL | Qt::Key_4);
        const QWidget* chart = kiln.find<QWidget>("Histogram bars");
        kiln.press(Qt::ALT | Qt::Key_9);
        QTRY_VERIFY(kiln.find<QWidget>("Timings")->isVisible());
        kiln.press(Qt::ALT | Qt::Key_8);
        QWidgetList visited;
        while (QApplication::focusWidget() != kiln.editor() && visited.size() < 100) {
            visited << QApplication::focusWidget();
            QVERIFY(isInView(visited.last()) && !kiln.dock("timeline")->isAncestorOf(visited.last()));
            kiln.press(Qt::Key_Tab);
        }
        QList<qsizetype> places;
        for (const char* name : {"Buffer shown", "Bins", "Histogram bars", "Runs", "Timings", "Devices"})
            places << visited.indexOf(kiln.find<QWidget>(name));
        QVERIFY2(places.first() >= 0 && std::ranges::is_sorted(places), qPrintable(QDebug::toString(places)));

        visited.last()->setFocus();
        for (; visited.last() != chart; visited.removeLast()) {
            QCOMPARE(QApplication::focusWidget(), visited.last());
            kiln.press(Qt::SHIFT | Qt::Key_Backtab);
        }
    }

    void tabFinishesOneGroupBeforeTheNext()
    {
        Workbench kiln;
        const auto next = [&] {
            kiln.press(Qt::Key_Tab);
            return QApplication::focusWidget();
        };
        const int left = QApplication::focusWidget()->mapToGlobal(QPoint()).x();
        for (int templates = 0; templates < 3; ++templates)
            QCOMPARE(next()->mapToGlobal(QPoint()).x(), left);

        kiln.openExample("saxpy");
        kiln.press(QKeySequence::Find);
        QCOMPARE(QApplication::focusWidget()->accessibleName(), "Find");
        QCOMPARE(next()->accessibleName(), "Match case");
    }

    void aPanelsKeyTakesTheFocusThere()
    {
        Workbench kiln;
        kiln.openExample("saxpy");
        kiln.dock("launch")->setFloating(true);
        kiln.activate();
        const std::map<QString, QKeyCombination> keys{{"launch", Qt::ALT | Qt::Key_3},
                                                      {"buildLog", Qt::ALT | Qt::Key_5},
                                                      {"output", Qt::ALT | Qt::Key_6},
                                                      {"findings", Qt::CTRL | Qt::ALT | Qt::Key_1},
                                                      {"tune", Qt::CTRL | Qt::ALT | Qt::Key_4}};
        for (const auto& [name, key] : keys) {
            kiln.press(key);
            QTRY_VERIFY2(kiln.dock(name)->isAncestorOf(QApplication::focusWidget()), qPrintable(name));
            kiln.press(Qt::ALT | Qt::Key_0);
            QTRY_VERIFY(kiln.editor()->hasFocus());
        }
    }

    void everyLinkInTheManualLeadsSomewhere()
    {
        Workbench kiln;
        kiln.press(Qt::Key_F1);
        auto* pages = kiln.find<QTextBrowser>("Manual page");
        QTest::keyClick(pages, Qt::Key_Tab);
        QTest::keyClick(pages, Qt::Key_Return);
        QCOMPARE(pages->source().fileName(), "tutorial.md");

        QSet<QString> places;
        QSet<QString> targets{"README.md"};
        const QDir folder(QString::fromStdString(shippedFolder() / "manual"));
        for (const QString& page : folder.entryList({"*.md"})) {
            pages->setSource(QUrl::fromLocalFile(folder.filePath(page)));
            places << page;
            for (QTextBlock block = pages->document()->begin(); block.isValid(); block = block.next()) {
                for (const QTextLayout::FormatRange& part : block.textFormats()) {
                    for (const QString& name : part.format.anchorNames())
                        places << page + "#" + name;
                    if (const QString link = part.format.anchorHref(); !link.isEmpty() && QUrl(link).isRelative())
                        targets << (link.startsWith('#') ? page + link : link);
                    if (const QTextImageFormat picture = part.format.toImageFormat(); picture.isValid())
                        QVERIFY2(folder.exists(picture.name()), qPrintable(picture.name()));
                }
            }
        }
        QCOMPARE(QStringList((targets - places).values()).join(' '), "");
        QCOMPARE(QStringList((places - targets).values()).filter(QRegularExpression("md$")).join(' '), "");
    }

    void theManualFindsAWord()
    {
        Workbench kiln;
        kiln.press(Qt::Key_F1);
        auto* pages = kiln.find<QTextBrowser>("Manual page");
        pages->activateWindow();
        QTRY_VERIFY(pages->hasFocus());
        QTest::keySequence(pages, QKeySequence::Find);
        QTest::keyClicks(QApplication::focusWidget(), "tutorial");
        QTest::keyClick(QApplication::focusWidget(), Qt::Key_Return);
        QCOMPARE(pages->textCursor().selectedText(), "Tutorial");
    }

    void aStrangersKernelGetsHintsAndShowsItsResult()
    {
        Workbench kiln;
        kiln.open(kiln.write("k.cl", "kernel void k(global REAL *force, global int *list)\n"
                                     "{ force[get_global_id(0)] = list[get_global_id(0) + 1]; }\n"));
        kiln.run();
        VERIFY_CONTAINS(kiln.labels(), "Define REAL as");
        kiln.replaceInEditor("REAL", "float");
        QCOMPARE(kiln.run(), "ok");
        QCOMPARE(kiln.find<QComboBox>("Buffer shown")->currentText(), "force");
        kiln.press(Qt::CTRL | Qt::Key_K);
        QVERIFY(kiln.await([&] { return kiln.labels().contains("Guessed buffers grow"); }));
    }

    void tabComesToEveryButtonOfADialog()
    {
        Workbench kiln;
        kiln.openExample("saxpy");
        for (const char* keys : {"Ctrl+,", "Ctrl+Shift+N", "Ctrl+Shift+M", "Ctrl+Shift+K", "Ctrl+Shift+P", "Alt+Q",
                                 "Ctrl+M", "Ctrl+Alt+Shift+K"}) {
            QStringList skipped{"It did not open."};
            QTimer::singleShot(0, kiln.window.get(), [&] {
                if (QWidget* dialog = QApplication::activeModalWidget();
                    dialog && QTest::qWaitFor([&] { return QApplication::activeWindow() == dialog; })) {
                    skipped = skippedIn(*dialog);
                    dialog->close();
                }
            });
            kiln.press(QKeySequence(keys));
            kiln.activate();
            QVERIFY2(skipped.isEmpty(), qPrintable(keys + (" " + skipped.join('\n'))));
        }
    }

    void tabGoesFromTheReplacementToItsButtons()
    {
        Workbench kiln;
        kiln.open(kiln.write("k.cl", "kernel void k(int old) { old += old; }"));
        kiln.press(Qt::CTRL | Qt::Key_H);
        kiln.fill("Find", "old");
        kiln.type("\tnew\t\t ");
        QCOMPARE(kiln.editor()->bytes(), "kernel void k(int new) { new += new; }");
    }

    void everyControlHasAName()
    {
        Workbench kiln;
        QStringList nameless = namelessIn(*kiln.window);
        for (const char* example : {"image_blur", "nbody", "matmul"}) {
            kiln.openExample(example);
            QCOMPARE(kiln.run(), "ok");
            nameless += namelessIn(*kiln.window);
        }
        // Panels are made when they are first seen.
        for (const char* keys :
             {"Alt+5", "Alt+6", "Alt+7", "Alt+9", "Ctrl+Alt+1", "Ctrl+Alt+2", "Ctrl+Alt+3", "Ctrl+Alt+4"}) {
            kiln.press(QKeySequence(keys));
            kiln.activate();
            nameless += namelessIn(*kiln.window);
        }
        // Those that open a dialog.
        for (const char* keys : {"Ctrl+,", "Ctrl+F1", "F1", "F4", "Ctrl+Shift+N", "Ctrl+Shift+M", "Ctrl+Shift+K",
                                 "Ctrl+Shift+P", "Alt+Q", "Ctrl+M"}) {
            bool hasOpened = false;
            QTimer::singleShot(0, kiln.window.get(), [&] {
                for (QWidget* dialog : QApplication::topLevelWidgets()) {
                    if (dialog != kiln.window.get() && dialog->isVisible()) {
                        nameless += namelessIn(*dialog);
                        hasOpened = dialog->close();
                    }
                }
            });
            kiln.press(QKeySequence(keys));
            kiln.activate();
            QVERIFY2(hasOpened, keys);
        }
        nameless.removeDuplicates();
        QVERIFY2(nameless.isEmpty(), qPrintable(nameless.join('\n')));
    }
};

QTEST_MAIN(TestUsability)
#include "test_usability.moc"
