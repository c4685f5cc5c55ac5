#include "widgets/buffers/bars/search_bar.h"

#include "widgets/common/labels.h"
#include "widgets/common/layouts.h"
#include "widgets/common/style/theme.h"

#include <QKeyEvent>
#include <QLineEdit>
#include <QToolButton>

namespace kiln {

SearchBar::SearchBar()
    : m_condition(new QLineEdit)
{
    m_condition->setAccessibleName(tr("Condition"));
    m_condition->setPlaceholderText(tr("Find: > 3, nan, inf, 0, v != i"));
    m_condition->setToolTip(tr("An expression over the number v, its element's index i or x, y and z, and the params"));
    auto* layout = makeRow(this, {{m_condition, 1}}, {4, 1, 2, 1}, 2);
    const auto addButton = [&](const QString& text, const QString& name, const std::function<void()>& action) {
        auto* button = new QToolButton;
        button->setText(text);
        button->setAccessibleName(name);
        button->setToolTip(name);
        connect(button, &QToolButton::clicked, this, action);
        layout->addWidget(button);
        return button;
    };
    addButton(tr("Previous"), tr("Previous match"), [this] { emit stepRequested(true); });
    addButton(tr("Next"), tr("Next match"), [this] { emit stepRequested(false); });
    addButton({}, tr("Close the search"), [this] { dismiss(); })->setIcon(themedIcon("close"));
    hide();
}

void SearchBar::open()
{
    show();
    m_condition->setFocus();
    m_condition->selectAll();
}

std::string SearchBar::condition() const
{
    return m_condition->text().trimmed().toStdString();
}

void SearchBar::setCondition(const std::string& condition)
{
    m_condition->setText(qt(condition));
}

void SearchBar::dismiss()
{
    emit closed();
    hide();
}

void SearchBar::keyPressEvent(QKeyEvent* event)
{
    if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter)
        emit stepRequested(event->modifiers().testFlag(Qt::ShiftModifier));
    else if (event->key() == Qt::Key_Escape)
        dismiss();
    else
        event->ignore();
}

} // namespace kiln
