#include "widgets/common/forms/fields.h"

#include "core/model/error.h"
#include "core/model/results.h"
#include "core/model/workspace_text.h"
#include "widgets/common/labels.h"

#include <QComboBox>
#include <QDialogButtonBox>
#include <QLayout>
#include <QLineEdit>
#include <QWheelEvent>

namespace kiln {
namespace {

/// Scrolling through a form must not change the lists that pass under the pointer.
class Chooser : public QComboBox
{
protected:
    void wheelEvent(QWheelEvent* event) override { event->ignore(); }
};

} // namespace

std::string valuesText(const std::vector<Formula>& formulas, const Scope& scope)
{
    std::vector<std::string> texts;
    const auto evaluateAll = [&] {
        for (const Formula& formula : formulas)
            texts.push_back(formatFigure(evaluate(formula, scope)));
    };
    return attempt(evaluateAll).ok() ? joinFormulas(texts) : std::string();
}

QString resultOf(const std::vector<Formula>& formulas, const Scope& scope)
{
    const std::string values = valuesText(formulas, scope);
    return values.empty() || values == joinFormulas(formulas) ? QString() : qt("= " + values);
}

void showText(QLineEdit* field, const std::string& text)
{
    const std::string typed = textOf(field);
    const bool isJustCleared = field->hasFocus() && field->isModified() && typed.empty();
    if (!isJustCleared && splitFormulas(typed) != splitFormulas(text) && parseValue(typed) != parseValue(text)) {
        field->setText(qt(text));
        field->setCursorPosition(0);
    }
}

std::string textOf(const QLineEdit* field)
{
    return field->text().trimmed().toStdString();
}

QComboBox* makeChooser(const QString& accessibleName, bool isEditable)
{
    auto* chooser = new Chooser;
    chooser->setFocusPolicy(Qt::StrongFocus);
    chooser->setAccessibleName(accessibleName);
    chooser->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    chooser->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    chooser->setMaxVisibleItems(20);
    if (isEditable) {
        chooser->setEditable(true);
        chooser->setInsertPolicy(QComboBox::NoInsert);
        chooser->setCompleter(nullptr);
    }
    return chooser;
}

void tabThrough(QWidget* previous, const QWidget* container)
{
    for (QWidget* field : container->findChildren<QWidget*>()) {
        if ((field->focusPolicy() & Qt::TabFocus) && !field->focusProxy() && field->window() == previous->window())
            QWidget::setTabOrder(std::exchange(previous, field), field);
    }
}

void tabThroughButtons(QWidget* previous, QDialogButtonBox& buttons)
{
    buttons.setFocusProxy(nullptr);
    for (int i = 0; i < buttons.layout()->count(); ++i) {
        if (QWidget* button = buttons.layout()->itemAt(i)->widget())
            QWidget::setTabOrder(std::exchange(previous, button), button);
    }
}

std::optional<std::string> placeWithin(std::string_view place, std::string_view outer)
{
    if (!place.starts_with(outer))
        return std::nullopt;
    place.remove_prefix(outer.size());
    if (place.starts_with('.'))
        return std::string(place.substr(1));
    return place.empty() || place.starts_with('[') ? std::optional<std::string>(place) : std::nullopt;
}

} // namespace kiln
