#pragma once

#include "core/model/text.h"
#include "core/model/workspace_text.h"
#include "tests/widgets/workbench.h"

#include <QAbstractItemView>
#include <QApplication>
#include <QComboBox>
#include <QDialog>
#include <QDropEvent>
#include <QLabel>
#include <QLineEdit>
#include <QMimeData>
#include <QTimer>

#include <cstring>

namespace kiln::test {

/// A workbench for tests that fill in forms and dialogs.
class FormBench : public Workbench
{
public:
    using Workbench::Workbench;

    const Workspace& workspace() const { return session->document.workspace(); }
    std::string argument(const char* name) const
    {
        return describe(*launchesOf(workspace())[0].launch->args.field(name));
    }
    std::string buffers() const { return joinFormulas(namesOf(workspace().buffers)); }

    std::string buffer(const char* name) const
    {
        const BufferSpec* found = findNamed(workspace().buffers, name);
        return found ? describe(*found) : "none";
    }

    bool shows(const QString& text)
    {
        const auto hasIt = [&](const QLabel* label) {
            return label->isVisible() && label->text().contains(text)
                && label->height() >= label->fontMetrics().height();
        };
        return await([&] { return std::ranges::any_of(window->findChildren<QLabel*>(), hasIt); }, 30'000);
    }

    /// Opens the list and goes to an item with the arrow keys.
    void choose(const QString& name, const QString& text)
    {
        auto* box = find<QComboBox>(name);
        QVERIFY2(box->findText(text) >= 0, qPrintable("There is no choice " + text));
        QTest::keyClick(box, Qt::Key_F4);
        QTest::keyClick(box->view(), Qt::Key_Home);
        for (int left = box->findText(text); left > 0; --left)
            QTest::keyClick(box->view(), Qt::Key_Down);
        QTest::keyClick(box->view(), Qt::Key_Return);
        if (!QApplication::activeModalWidget())
            activate();
    }

    /// Types over a field of a dialog.
    void enter(const QString& name, const QString& text)
    {
        QTest::keySequence(find<QWidget>(name), QKeySequence::SelectAll);
        QTest::keyClicks(find<QWidget>(name), text);
    }

    void leaveDialog(Qt::Key key)
    {
        QVERIFY(QApplication::activeModalWidget());
        QTest::keyClick(QApplication::activeModalWidget(), key);
        QVERIFY(await([&] { return !window->findChild<QDialog*>(); }, 5'000));
        activate();
    }

    /// Through the window, which finds the widget under the pointer as it does for a real drag.
    void drop(const std::filesystem::path& file, const QWidget* target)
    {
        QMimeData data;
        data.setUrls({QUrl::fromLocalFile(file.c_str())});
        const QPoint point = target->mapTo(window.get(), target->rect().center());
        QDragEnterEvent enter(point, Qt::CopyAction | Qt::MoveAction, &data, Qt::LeftButton, {});
        QApplication::sendEvent(window->windowHandle(), &enter);
        QVERIFY(enter.isAccepted());
        QDropEvent release(point, Qt::CopyAction | Qt::MoveAction, &data, Qt::LeftButton, {});
        QApplication::sendEvent(window->windowHandle(), &release);
        QCoreApplication::processEvents();
    }

    std::vector<float> floats(const std::string& name, std::size_t elements)
    {
        Bytes bytes;
        const auto done = [&](query::Elements::Answer answer) { bytes = std::move(answer.bytes); };
        const Task task = session->data.ask(query::Elements{{name}, 0, elements}, {done});
        await([&] { return !bytes.empty(); });
        std::vector<float> numbers(bytes.size() / sizeof(float));
        std::memcpy(numbers.data(), bytes.data(), bytes.size());
        return numbers;
    }
};

/// Types a line into the modal dialog that the next key or click opens over `present`.
inline void answerNextDialog(const QString& text, const QWidget* present = nullptr)
{
    QTimer::singleShot(0, [=] {
        QWidget* dialog = QApplication::activeModalWidget();
        if (!dialog || dialog == present)
            return answerNextDialog(text, present);
        QTest::keyClicks(dialog->focusWidget(), text);
        QTest::keyClick(dialog->focusWidget(), Qt::Key_Return);
    });
}

} // namespace kiln::test
