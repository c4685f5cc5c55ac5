#include "widgets/common/forms/init_fields.h"

#include "core/edits/data_edits.h"
#include "core/edits/value_edits.h"
#include "core/formats/data/data_file.h"
#include "core/model/overloaded.h"
#include "core/model/text.h"
#include "core/model/workspace_text.h"
#include "core/session/document.h"
#include "widgets/common/forms/data_files.h"
#include "widgets/common/forms/draft_dialog.h"
#include "widgets/common/forms/field_tree.h"
#include "widgets/common/forms/fields.h"
#include "widgets/common/labels.h"

#include <QAbstractButton>
#include <QBoxLayout>
#include <QCheckBox>
#include <QComboBox>
#include <QLineEdit>
#include <QPushButton>
#include <QScrollArea>

namespace kiln {
namespace {

using Form = decltype(Init::form);
using FormTexts = std::array<std::string, 3>;

enum FormIndex : std::size_t {
    ZerosForm,
    FillForm,
    RangeForm,
    RandomForm,
    ValuesForm,
    ExprForm,
    FileForm,
    PythonForm,
    OtherForm,
    VariantForm
}; // as in Init::form

struct FormLook
{
    const char* title;
    std::array<const char*, 3> fields;
    FormTexts defaults;
    std::array<const char*, 3> hints;
};

const std::array<FormLook, std::variant_size_v<Form>> looks{{
    {"Zeros"},
    {"One value"},
    {"Range", {"Start", "Step"}, {"0", "1"}},
    {"Random", {"From", "Up to, excluded", "Seed"}, {"0", "1", "1"}, {"", "", "0"}},
    {"List of values", {"Values"}, {"1, 2, 3"}, {"1, 2, 3 or (1, 2), (3, 4) or {id: 1, mass: 2}"}},
    {"Expression of i, x, y, z", {"Expression"}, {"i"}, {"x * y or x, y or {id: i, mass: 2}"}},
    {"File",
     {"Path", "Scale", "Array"},
     {},
     {"relative to the workspace; may hold ${NAME}", "none; multiplies each number, as 1 / 255",
      "which one, if the archive has several"}},
    {"Python function", {"Python file", "Function"}, {"reference.py", "reference"}, {"made if it does not exist"}},
    {"Another buffer"},
    {"A variant's result"},
}};

FormTexts textsOf(const Form& form)
{
    const Overloaded texts{
        [](const Init::Range& range) {
            return FormTexts{range.start, range.step};
        },
        [](const Init::Random& random) {
            return FormTexts{random.low, random.high, random.seed};
        },
        [](const Init::Values& values) { return FormTexts{describe(Value{values.values})}; },
        [](const Init::Expr& expression) { return FormTexts{describe(expression.formula)}; },
        [](const Init::File& file) {
            return FormTexts{file.path, file.scale, file.array};
        },
        [](const Init::Python& python) {
            return FormTexts{python.path, python.function};
        },
        [](const auto&) { return FormTexts(); },
    };
    return std::visit(texts, form);
}

Value::List parseValues(const std::string& text)
{
    Value::List values;
    for (const Formula& item : splitFormulas(text))
        values.push_back(parseValue(item));
    return values;
}

QWidget* rowOf(std::initializer_list<QWidget*> widgets)
{
    auto* row = new QWidget;
    auto* layout = new QHBoxLayout(row);
    layout->setContentsMargins({});
    for (QWidget* widget : widgets)
        layout->addWidget(widget);
    return row;
}

} // namespace

InitFields::InitFields(DraftDialog& dialog, const QString& label, std::string key, Init init, const QStringList& others)
    : m_dialog(dialog)
    , m_key(std::move(key))
    , m_given(std::move(init))
    , m_fill(m_given.form.index() == FillForm ? std::get<FillForm>(m_given.form).value : Value{"1"})
    , m_form(makeChooser({}))
    , m_other(makeChooser(tr("Other buffer")))
    , m_variant(makeChooser(tr("Variant")))
    , m_browse(new QPushButton(tr("&Browse…")))
    , m_cycle(new QCheckBox(tr("Repeat them to the end")))
    , m_fillRow(rowOf({}))
    , m_fillParts(new QScrollArea)
{
    const auto revise = [&dialog] { dialog.revise(); };
    for (const VariantSpec& variant : dialog.context().document.workspace().variants)
        m_variant->addItem(qt(variant.name));
    if (const auto* variant = std::get_if<VariantForm>(&m_given.form))
        m_variant->setCurrentText(qt(variant->name));
    for (const FormLook& look : std::span(looks).first(others.isEmpty()          ? OtherForm
                                                       : m_variant->count() == 0 ? VariantForm
                                                                                 : looks.size()))
        m_form->addItem(look.title);
    m_form->setCurrentIndex(std::min(static_cast<int>(m_given.form.index()), m_form->count() - 1));
    dialog.addField(label, m_form);
    dialog.addField(tr("Value"), m_fillRow);
    dialog.addField({}, m_fillParts);
    m_fillParts->setWidgetResizable(true);
    m_fillParts->setFocusPolicy(Qt::NoFocus);
    m_fillParts->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    for (std::size_t i = 0; i < m_fields.size(); ++i) {
        m_fields[i] = new QLineEdit;
        m_fields[i]->setMaxLength(std::numeric_limits<int>::max());
        m_rows[i] = i == 0 ? rowOf({m_fields[i], m_browse}) : m_fields[i];
        m_labels[i] = dialog.addField({}, m_rows[i]);
        QObject::connect(m_fields[i], &QLineEdit::textEdited, &dialog, revise);
    }
    m_browse->setAutoDefault(false);
    m_cycle->setAccessibleName(m_cycle->text());
    m_cycle->setChecked(m_given.form.index() != ValuesForm || std::get<ValuesForm>(m_given.form).cycle);
    dialog.addField({}, m_cycle);
    m_other->addItems(others);
    if (const auto* other = std::get_if<OtherForm>(&m_given.form))
        m_other->setCurrentIndex(m_other->findText(qt(other->name)));
    dialog.addField(tr("Variant"), m_variant);
    dialog.addField(tr("Other buffer"), m_other, m_key); // the last row, so problems appear below them all

    QObject::connect(m_form, &QComboBox::currentIndexChanged, &dialog, [this] {
        showForm();
        m_dialog.revise();
    });
    QObject::connect(m_other, &QComboBox::activated, &dialog, revise);
    QObject::connect(m_variant, &QComboBox::activated, &dialog, revise);
    QObject::connect(m_fields[0], &QLineEdit::textChanged, &dialog, [this] { showRows(); });
    QObject::connect(m_cycle, &QCheckBox::toggled, &dialog, revise);
    QObject::connect(m_browse, &QPushButton::clicked, &dialog, [this] { browse(); });
    showForm();
}

std::size_t InitFields::formIndex() const
{
    return static_cast<std::size_t>(m_form->currentIndex());
}

std::string InitFields::path() const
{
    return formIndex() == FileForm ? textOf(m_fields[0]) : std::string();
}

Init InitFields::init() const
{
    FormTexts texts;
    std::ranges::transform(m_fields, texts.begin(), textOf);
    const bool isTouched = formIndex() != m_given.form.index() || texts != textsOf(m_given.form);
    Init init{.note = m_given.note};
    switch (formIndex()) {
    case FillForm: init.form = Init::Fill{m_fill}; break;
    case RangeForm: init.form = Init::Range{texts[0], texts[1]}; break;
    case RandomForm: init.form = Init::Random{texts[0], texts[1], texts[2]}; break;
    case ValuesForm:
        init.form = Init::Values{isTouched ? parseValues(texts[0]) : std::get<ValuesForm>(m_given.form).values,
                                 m_cycle->isChecked()};
        break;
    case ExprForm: init.form = isTouched ? Init::Expr{parseValue(texts[0])} : m_given.form; break;
    case FileForm: init.form = Init::File{texts[0], texts[1], isArchive(texts[0]) ? texts[2] : ""}; break;
    case PythonForm: init.form = Init::Python{texts[0], texts[1]}; break;
    case VariantForm: init.form = Init::Variant{m_variant->currentText().toStdString()}; break;
    case OtherForm: init.form = Init::Buffer{m_other->currentText().toStdString()}; break;
    default: break;
    }
    if (formIndex() == FileForm && texts[0].empty())
        at(m_key, [] { refuse("Give the file's path, or browse for it."); });
    if (formIndex() == PythonForm && (texts[0].empty() || !isIdentifier(texts[1])))
        at(m_key, [] { refuse("Give the file's path and the function's name."); });
    return init;
}

void InitFields::setZerosTitle(const QString& title)
{
    m_form->setItemText(ZerosForm, title.isEmpty() ? looks[ZerosForm].title : title);
}

void InitFields::setElementType(const Type& type)
{
    if (m_tree && m_tree->type() == type)
        return;
    if (type.isAggregate())
        m_fill = fitted(m_fill, type);
    qDeleteAll(m_fillRow->findChildren<QWidget*>(Qt::FindDirectChildrenOnly));
    m_tree = new FieldTree(tr("Value"), type, [this](const Value& value, const std::string&) {
        m_fill = value;
        m_tree->display(&m_fill, m_dialog.scope(), {});
        m_dialog.revise();
    });
    m_fillParts->setWidget(m_tree);
    m_fillRow->layout()->addWidget(m_tree->field());
    if (auto* toggle = static_cast<QAbstractButton*>(m_tree->toggle())) {
        m_fillRow->layout()->addWidget(toggle);
        QObject::connect(toggle, &QAbstractButton::toggled, m_tree, [this] {
            showRows();
            m_dialog.revise();
        });
    }
    tabThrough(m_form, m_fillRow);
    m_tree->display(&m_fill, m_dialog.scope(), {});
    m_fillParts->setMinimumHeight(type.isAggregate() ? 200 : 110);
    showRows();
}

Outcome InitFields::takeProblem(const Outcome& problem)
{
    const auto inner = m_fillParts->isHidden() ? std::nullopt : placeWithin(problem.place, m_key);
    if (m_tree)
        m_tree->display(&m_fill, m_dialog.scope(),
                        inner ? Outcome{problem.status, problem.message, *inner} : Outcome());
    return inner ? Outcome() : problem;
}

void InitFields::showForm()
{
    const FormLook& look = looks.at(formIndex());
    const FormTexts texts = formIndex() == m_given.form.index() ? textsOf(m_given.form) : look.defaults;
    for (std::size_t i = 0; i < m_fields.size(); ++i) {
        m_labels[i]->setText(look.fields[i]);
        m_fields[i]->setAccessibleName(look.fields[i]);
        m_fields[i]->setPlaceholderText(look.hints[i]);
        m_fields[i]->setText(qt(texts[i]));
    }
    showRows();
}

void InitFields::showRows()
{
    for (std::size_t i = 0; i < m_fields.size(); ++i)
        m_dialog.setShown(m_rows[i],
                          looks.at(formIndex()).fields[i] && (formIndex() != FileForm || i < 2 || isArchive(path())));
    const auto* toggle = m_tree ? static_cast<QAbstractButton*>(m_tree->toggle()) : nullptr;
    m_dialog.setShown(m_fillRow, formIndex() == FillForm);
    m_dialog.setShown(m_fillParts, formIndex() == FillForm && toggle && toggle->isChecked());
    m_dialog.setShown(m_cycle, formIndex() == ValuesForm);
    m_dialog.setShown(m_other, formIndex() == OtherForm);
    m_dialog.setShown(m_variant, formIndex() == VariantForm);
    m_browse->setVisible(formIndex() == FileForm);
}

void InitFields::browse()
{
    const QString path = chooseDataFile(m_dialog.context().document, &m_dialog);
    if (path.isEmpty())
        return;
    m_fields[0]->setText(qt(pathInWorkspace(m_dialog.context().document.snapshot().files, path.toStdString())));
    m_dialog.revise();
}

} // namespace kiln
