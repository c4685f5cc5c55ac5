#include "tests/widgets/workbench.h"

#include "core/sources/shipped.h"
#include "widgets/common/style/theme.h"
#include "widgets/editor/editor_panel.h"

#include <QAbstractButton>
#include <QApplication>
#include <QComboBox>
#include <QDockWidget>
#include <QLabel>
#include <QLineEdit>
#include <QSettings>
#include <QSignalSpy>
#include <QTabBar>
#include <QTableView>
#include <QTimer>
#include <QTreeWidget>

namespace kiln::test {

namespace {

/// The offscreen platform warns about each window feature that it lacks.
void silencePlatform()
{
    static const QtMessageHandler usual =
        qInstallMessageHandler([](QtMsgType type, const QMessageLogContext& context, const QString& text) {
            if (!text.startsWith("This plugin does not support"))
                usual(type, context, text);
        });
}

} // namespace

Workbench::Workbench(const std::filesystem::path& home, Start start)
{
    silencePlatform();
    const std::filesystem::path files = home.empty() ? path() : home;
    qputenv("XDG_DATA_HOME", (files / "data").c_str());
    qputenv("XDG_CONFIG_HOME", (files / "config").c_str());
    QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, (files / "config").c_str());
    QApplication::setOrganizationName("kiln");
    applyTheme(false);
    session = std::make_unique<Session>();
    window = std::make_unique<MainWindow>(*session);
    window->setWindowState(Qt::WindowNoState);
    window->resize(1366, 768);
    window->show();
    activate();
    await([&] { return start == Start::AtOnce || !session->devices.isScanning(); });
}

void Workbench::activate()
{
    QCoreApplication::processEvents();
    window->activateWindow();
    await([this] { return QApplication::focusWindow() == window->windowHandle(); });
}

bool Workbench::await(const std::function<bool()>& condition, int milliseconds)
{
    // Sleeps until the next event instead of polling, which would blur the benchmarks.
    QTimer limit;
    limit.setSingleShot(true);
    limit.start(milliseconds);
    QTimer wake;
    wake.start(20);
    while (!condition() && limit.isActive())
        QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
    return condition();
}

void Workbench::open(const std::filesystem::path& path)
{
    const QSignalSpy inspected(&session->inspection, &InspectionController::inspected);
    window->open(QString::fromStdString(path));
    await([&] { return !inspected.isEmpty(); });
    QCoreApplication::processEvents();
}

void Workbench::openExample(const QString& name)
{
    const QSignalSpy inspected(&session->inspection, &InspectionController::inspected);
    press(Qt::ALT | Qt::Key_Home);
    for (const Sample& example : shippedExamples()) {
        if (QString::fromStdString(example.file.stem()) == name)
            clickButton(QString::fromStdString(example.title));
    }
    QCoreApplication::processEvents();
    QCOMPARE(QString::fromStdString(session->document.path().stem()), name);
    await([&] { return !inspected.isEmpty(); });
    activate();
}

void Workbench::press(const QKeySequence& keys)
{
    QTest::keySequence(window->focusWidget() ? window->focusWidget() : window.get(), keys);
}

void Workbench::type(const QString& text)
{
    for (const QChar character : text) {
        if (character == '\n')
            press(Qt::Key_Return);
        else
            QTest::keyClicks(window->focusWidget(), character);
    }
}

void Workbench::fill(const QString& field, const QString& text)
{
    QTest::mouseClick(find<QLineEdit>(field), Qt::LeftButton);
    press(QKeySequence::SelectAll);
    type(text);
}

void Workbench::replaceInEditor(std::string_view old, const QString& text)
{
    const std::string before = editor()->bytes().substr(0, editor()->bytes().find(old));
    editor()->setFocus();
    press(Qt::CTRL | Qt::Key_Home);
    for (auto lines = std::ranges::count(before, '\n'); lines > 0; --lines)
        press(Qt::Key_Down);
    for (std::size_t column = before.rfind('\n') + 1; column < before.size(); ++column)
        press(Qt::Key_Right);
    for (std::size_t i = 0; i < old.size(); ++i)
        press(Qt::SHIFT | Qt::Key_Right);
    type(text);
}

void Workbench::clickInEditor(std::string_view text)
{
    SourceEditor* source = editor();
    const auto position = static_cast<long>(source->bytes().find(text)) + 1;
    source->send(SourceEditor::SCI_SCROLLRANGE, position, position);
    QTest::mouseClick(source->viewport(), Qt::LeftButton, {},
                      QPoint(static_cast<int>(source->send(SourceEditor::SCI_POINTXFROMPOSITION, 0, position)) + 2,
                             static_cast<int>(source->send(SourceEditor::SCI_POINTYFROMPOSITION, 0, position)) + 5));
}

void Workbench::clickRow(const QString& tree, const QString& text, bool twice)
{
    QCoreApplication::processEvents();
    auto* view = find<QTreeWidget>(tree);
    QTreeWidgetItem* row =
        view->findItems(text, Qt::MatchStartsWith | Qt::MatchCaseSensitive | Qt::MatchRecursive).value(0);
    QVERIFY2(row, qPrintable("There is no row " + text));
    view->scrollToItem(row);
    const QPoint middle = view->visualItemRect(row).center();
    QTest::mouseClick(view->viewport(), Qt::LeftButton, {}, middle);
    if (twice)
        QTest::mouseDClick(view->viewport(), Qt::LeftButton, {}, middle);
}

void Workbench::clickButton(const QString& text)
{
    const QWidget* dialog = QApplication::activeModalWidget(); // it keeps clicks from the window
    const auto buttons = (dialog ? dialog : window.get())->findChildren<QAbstractButton*>();
    const auto found = std::ranges::find_if(buttons, [&](const QAbstractButton* button) {
        return button->isVisible() && (button->text().remove('&') == text || button->accessibleName() == text);
    });
    QVERIFY2(found != buttons.end(), qPrintable("There is no button " + text));
    QTest::mouseClick(*found, Qt::LeftButton);
}

QString Workbench::run()
{
    press(Qt::Key_F5);
    return awaitOutcome();
}

QString Workbench::awaitOutcome()
{
    if (!await([this] { return !session->runs.isBusy(); }) || !session->runs.report())
        return "no outcome";
    const Outcome& outcome = session->runs.report()->outcome;
    return outcome.ok() ? "ok" : QString::fromStdString(outcome.text());
}

QString Workbench::cell(int row, int column)
{
    if (auto* tabs = find<QTabBar>("Views"); tabs->isVisible() && tabs->currentIndex() != 0)
        QTest::mouseClick(tabs, Qt::LeftButton, {}, tabs->tabRect(0).center());
    else if (auto* list = find<QComboBox>("View"); list->isVisible() && list->currentIndex() != 0)
        QTest::keyClick(list, Qt::Key_Home);
    if (!find<QWidget>("Buffer pane")->isVisible())
        return "the table is hidden";
    const auto* table = find<QTableView>("Buffer contents");
    const auto text = [&] { return table->model()->index(row, column).data().toString(); };
    await([&] { return text() != "…"; });
    return text();
}

QString Workbench::labels() const
{
    QStringList texts;
    for (const QLabel* label : window->findChildren<QLabel*>()) {
        if (label->isVisible())
            texts << label->text();
    }
    return texts.join('\n');
}

QDockWidget* Workbench::dock(const QString& name) const
{
    return window->findChild<QDockWidget*>(name);
}

SourceEditor* Workbench::editor() const
{
    return window->findChild<EditorPanel*>()->currentEditor();
}

} // namespace kiln::test
