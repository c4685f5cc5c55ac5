#include "widgets/common/copying.h"

#include "core/formats/files.h"
#include "core/model/error.h"
#include "widgets/common/labels.h"
#include "widgets/common/panel_parts.h"
#include "widgets/common/save_dialog.h"

#include <QApplication>
#include <QBuffer>
#include <QClipboard>
#include <QContextMenuEvent>
#include <QDockWidget>
#include <QHeaderView>
#include <QMenu>
#include <QMessageBox>
#include <QMimeData>
#include <QPointer>
#include <QRegularExpression>
#include <QTableView>

namespace kiln {
namespace {

constexpr qsizetype mostCopiedRows = 100'000;

/// A tab's page, a dock's panel, or a window's middle.
QWidget* viewAround(QWidget* widget)
{
    for (; widget && !widget->isWindow(); widget = widget->parentWidget()) {
        const auto* dock = qobject_cast<QDockWidget*>(widget->parentWidget());
        if (qobject_cast<QStackedWidget*>(widget->parentWidget()) || (dock && dock->widget() == widget))
            return widget;
    }
    return qobject_cast<QDialog*>(widget);
}

/// A table that pages its data in has a copy of its own, and says so with the property "copiesItself".
QAbstractItemView* tableAround(QWidget* widget)
{
    for (; widget; widget = widget->parentWidget()) {
        if (qobject_cast<QTreeView*>(widget) || qobject_cast<QTableView*>(widget))
            return widget->property("copiesItself").toBool() ? nullptr : static_cast<QAbstractItemView*>(widget);
    }
    return nullptr;
}

/// The headings and the rows that are shown or, if several are selected, those.
QList<QStringList> cellsOf(const QAbstractItemView& view)
{
    const QAbstractItemModel& model = *view.model();
    const auto* tree = qobject_cast<const QTreeView*>(&view);
    const auto* table = qobject_cast<const QTableView*>(&view);
    const QHeaderView& header = tree ? *tree->header() : *table->horizontalHeader();
    const bool hasRowTitles = table && !table->verticalHeader()->isHidden();
    const auto rowOf = [&](const QString& title, const auto& cell) {
        QStringList cells = hasRowTitles ? QStringList{title} : QStringList();
        for (int position = 0; position < header.count(); ++position) {
            if (const int column = header.logicalIndex(position); !header.isSectionHidden(column))
                cells << cell(column).toString();
        }
        return cells;
    };
    QList<QStringList> rows;
    if (!header.isHidden())
        rows << rowOf({}, [&](int column) { return model.headerData(column, Qt::Horizontal); });
    const bool isPart = view.selectionModel()->selectedRows().size() > 1;
    QModelIndex index = model.index(0, 0);
    if (tree && tree->isRowHidden(0, {})) {
        for (int row = 1; index.isValid() && tree->isRowHidden(index.row(), {}); ++row)
            index = model.index(row, 0);
    }
    for (; index.isValid() && rows.size() <= mostCopiedRows;
         index = tree ? tree->indexBelow(index) : index.siblingAtRow(index.row() + 1)) {
        if (!isPart || view.selectionModel()->isSelected(index))
            rows << rowOf(model.headerData(index.row(), Qt::Vertical).toString(),
                          [&](int column) { return index.siblingAtColumn(column).data(); });
    }
    return rows;
}

void copyTable(QAbstractItemView& view)
{
    static const QRegularExpression formula(R"(^(?![-+]?\d[\d.,]*(e[-+]?\d+)?( ?[%\p{L}]*)$)[-+=@"].)");
    const QList<QStringList> rows = cellsOf(view);
    if (rows.size() > mostCopiedRows) {
        QMessageBox::information(&view, QObject::tr("Copy Table"),
                                 QObject::tr("The table has over %L1 rows. Select fewer.").arg(mostCopiedRows));
        return;
    }
    QString text, html = "<meta charset=\"utf-8\"><table>";
    for (QStringList row : rows) {
        html += "<tr>";
        for (QString& cell : row) {
            cell = cell.simplified();
            if (formula.match(cell).hasMatch()) // A spreadsheet would evaluate it.
                cell.prepend('\'');
            html += "<td>" + cell.toHtmlEscaped() + "</td>";
        }
        html += "</tr>";
        text += row.join('\t') + '\n';
    }
    auto* data = new QMimeData;
    data->setText(text);
    data->setHtml(html + "</table>");
    QApplication::clipboard()->setMimeData(data);
}

void savePicture(QWidget& view)
{
    QBuffer png;
    view.grab().save(&png, "PNG");
    QFileDialog* dialog =
        makeSaveDialog(view.window(), QObject::tr("Save Picture"), {}, {QObject::tr("PNG picture (*.png)")});
    QObject::connect(dialog, &QFileDialog::fileSelected, view.window(),
                     [window = view.window(), bytes = png.data().toStdString()](const QString& path) {
                         if (const Outcome outcome = attempt([&] { writeText(path.toStdString(), {bytes}); });
                             !outcome.ok()) {
                             QMessageBox box(QMessageBox::Warning, QObject::tr("Save Picture"), qt(outcome.text()),
                                             QMessageBox::Ok, window);
                             box.setTextFormat(Qt::PlainText);
                             box.exec();
                         }
                     });
    dialog->open();
}

QList<QAction*> actionsFor(const std::function<QWidget*()>& subject, QObject* owner)
{
    const auto make = [&](const QString& title, auto find, auto work) {
        return makeAction(owner, title, {}, [=] {
            if (auto* found = find(subject()))
                work(*found);
        });
    };
    return {make(QObject::tr("Copy Ta&ble"), tableAround, copyTable),
            make(QObject::tr("Copy as Pictur&e"), viewAround,
                 [](QWidget& view) { QApplication::clipboard()->setPixmap(view.grab()); }),
            make(QObject::tr("Save as Picture…"), viewAround, savePicture)};
}

/// A context menu event reaches a window only if no widget inside it has taken it.
class DefaultMenus : public QObject
{
public:
    using QObject::QObject;

protected:
    bool eventFilter(QObject* watched, QEvent* event) override
    {
        auto* window = event->type() == QEvent::ContextMenu ? qobject_cast<QWidget*>(watched) : nullptr;
        if (!window || !(window->isWindow() || qobject_cast<QDockWidget*>(window)))
            return false;
        const auto* request = static_cast<QContextMenuEvent*>(event);
        QWidget* widget = window->childAt(window->mapFromGlobal(request->globalPos()));
        if (!viewAround(widget))
            return false;
        popUpWithCopying({}, widget, request->globalPos());
        event->accept();
        return true;
    }
};

} // namespace

QList<QAction*> makeCopyActions(QWidget* widget, QObject* owner)
{
    QList<QAction*> actions = actionsFor([subject = QPointer(widget)] { return subject.data(); }, owner);
    actions.front()->setVisible(tableAround(widget));
    return actions;
}

void popUpWithCopying(const QList<QAction*>& own, QWidget* widget, QPoint position)
{
    auto* menu = new QMenu(widget);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    menu->addActions(own);
    menu->addSeparator();
    menu->addActions(makeCopyActions(widget, menu));
    menu->popup(position);
}

void offerCopying(QWidget& window, QMenu& menu)
{
    const QList<QAction*> actions = actionsFor(
        [&window] { return QApplication::focusWidget() ? QApplication::focusWidget() : window.focusWidget(); },
        &window);
    actions[0]->setShortcut(Qt::CTRL | Qt::SHIFT | Qt::Key_C);
    actions[1]->setShortcut(Qt::CTRL | Qt::ALT | Qt::SHIFT | Qt::Key_C);
    menu.addActions(actions);
    qApp->installEventFilter(new DefaultMenus(&window));
}

} // namespace kiln
