#pragma once

#include "core/session/session.h"
#include "tests/support/scratch.h"
#include "widgets/common/navigation.h"
#include "widgets/editor/source_editor.h"
#include "widgets/window/main_window.h"

#include <QTest>

class QDockWidget;
class QTableView;

namespace kiln::test {

/// Kiln's window with settings and files of its own, worked by keys and clicks as a user would.
class Workbench : public Scratch
{
public:
    enum class Start { WithAllDrivers, AtOnce };

    /// A second window can take over the first one's settings and files.
    explicit Workbench(const std::filesystem::path& home = {}, Start start = Start::WithAllDrivers);

    /// These wait until the signatures have been read.
    void open(const std::filesystem::path& path);
    void openExample(const QString& name);

    /// Takes the focus back after a menu or dialog, as a window manager would give it.
    void activate();
    /// Presses a shortcut in whichever widget has the focus.
    void press(const QKeySequence& keys);
    void type(const QString& text);
    /// Clicks into a field and types over its text.
    void fill(const QString& field, const QString& text);
    /// Puts the caret before the first occurrence of `old`, selects it with the keyboard and types over it.
    void replaceInEditor(std::string_view old, const QString& text);
    /// Clicks on the first occurrence of a text in the editor.
    void clickInEditor(std::string_view text);
    /// Clicks the middle of a row of a tree, by its text.
    void clickRow(const QString& tree, const QString& text, bool twice = false);
    /// Clicks a visible button, by its text.
    void clickButton(const QString& text);

    /// Presses F5 and waits for the end. Returns "ok" or the message.
    QString run();
    QString awaitOutcome();
    static bool await(const std::function<bool()>& condition, int milliseconds = 60'000);

    /// The buffer table's text at a row and column, once it has come. Chooses the table if a chart is shown.
    QString cell(int row, int column);
    /// All visible labels' texts, a line each.
    QString labels() const;
    SourceEditor* editor() const;
    QDockWidget* dock(const QString& name) const;

    /// A visible widget, or else any, by its accessible name. It waits for one, since most are made when first needed.
    template<typename Widget>
    Widget* find(const QString& name) const
    {
        Widget* found = nullptr;
        await([&] {
            for (Widget* widget : window->findChildren<Widget*>()) {
                if (widget->accessibleName() == name && (!found || widget->isVisible()))
                    found = widget;
            }
            return found != nullptr;
        });
        if (!found)
            qFatal("There is no widget named %s", qPrintable(name));
        return found;
    }

    std::unique_ptr<Session> session;
    std::unique_ptr<MainWindow> window;
};

} // namespace kiln::test
