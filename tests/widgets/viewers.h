#pragma once

#include "tests/widgets/workbench.h"

#include <QAbstractButton>
#include <QApplication>
#include <QComboBox>
#include <QLineEdit>
#include <QMenu>
#include <QTableView>

namespace kiln::test {

/// The window, with ways to work and read the buffer panel.
class Viewers : public Workbench
{
public:
    /// Opens a combo box and clicks an item.
    void choose(const QString& name, const QString& item)
    {
        auto* box = find<QComboBox>(name);
        QTest::mouseClick(box, Qt::LeftButton);
        QAbstractItemView* list = box->view();
        const QModelIndex index = box->model()->index(box->findText(item), 0);
        QVERIFY2(index.isValid(), qPrintable("There is no item " + item));
        list->scrollTo(index);
        QTest::mouseClick(list->viewport(), Qt::LeftButton, {}, list->visualRect(index).center());
        if (list->isVisible()) // a click so soon after opening counts as the end of the first one
            QTest::keyClick(list, Qt::Key_Return);
        activate();
    }

    void showBuffer(const QString& name) { choose("Buffer shown", name); }

    /// Clicks an entry of the menu that is open.
    void pick(const QString& title)
    {
        auto* menu = qobject_cast<QMenu*>(QApplication::activePopupWidget());
        QVERIFY(menu);
        const auto actions = menu->actions();
        const auto found =
            std::ranges::find(actions, title, [](QAction* action) { return action->text().remove('&'); });
        QVERIFY2(found != actions.end(), qPrintable("There is no entry " + title));
        // Keys choose the entry, since a Qt 6.8 menu closes on a click if the pointer has not moved since it opened.
        for (qsizetype i = 0; i < actions.size() && menu->activeAction() != *found; ++i)
            QTest::keyClick(menu, Qt::Key_Down);
        QCOMPARE(menu->activeAction(), *found);
        QTest::keyClick(menu, Qt::Key_Return);
        activate();
    }

    /// A figure of the statistics or the comparison, once it has come.
    QString figure(const QString& name)
    {
        const auto value = [&] { return find<QAbstractButton>(name)->accessibleDescription(); };
        await([&] { return !value().endsWith("…"); });
        return value();
    }

    void clickFigure(const QString& name)
    {
        figure(name);
        clickButton(name);
    }

    /// The current index as the pane shows it. It waits a while for the given one, since searches take their time.
    QString placeOnceAt(const QString& index)
    {
        const auto place = [this] { return find<QLineEdit>("Go to index")->placeholderText(); };
        await([&] { return place() == index; }, 10'000);
        return place();
    }

    /// "y[3] = 7" for the current cell, once it has come.
    QString current(const QString& table = "Buffer contents")
    {
        const auto text = [&] {
            return find<QTableView>(table)->currentIndex().data(Qt::AccessibleDescriptionRole).toString();
        };
        await([&] { return !text().endsWith("…"); });
        return text();
    }

    QString labelsOnceWith(const QString& text)
    {
        await([&] { return labels().contains(text); }, 20'000);
        return labels();
    }

    void clickCell(int row, int column, Qt::KeyboardModifiers modifiers = {})
    {
        auto* table = find<QTableView>("Buffer contents");
        QTest::mouseClick(table->viewport(), Qt::LeftButton, modifiers,
                          table->visualRect(table->model()->index(row, column)).center());
    }

    QString viewName() const { return find<QComboBox>("View")->currentText(); }
};

} // namespace kiln::test
