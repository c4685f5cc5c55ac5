#include "widgets/common/buffer_dialog.h"

#include "core/model/overloaded.h"
#include "core/model/text.h"
#include "core/model/types.h"
#include "core/model/workspace_text.h"
#include "core/session/live/document.h"
#include "widgets/common/labels.h"

#include <QComboBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLineEdit>

namespace kiln {
namespace {

using Form = decltype(Init::form);
using Texts = std::array<std::string, 3>;

struct FormLook
{
    const char* title;
    std::array<const char*, 3> fields;
    Texts defaults;
};

// In the order of Init::form.
const std::array<FormLook, 7> looks{{
    {"Zeros", {}, {}},
    {"One value", {"Value"}, {"1"}},
    {"Range", {"Start", "Step"}, {"0", "1"}},
    {"Random", {"From", "Up to, excluded", "Seed"}, {"0", "1", "1"}},
    {"Values, repeated", {"Values"}, {"1, 2, 3"}},
    {"Expression of i, x, y, z", {"Expression"}, {"i"}},
    {"File (.npy, .bin, .raw)", {"Path"}, {}},
}};

std::string listText(const Value::List& values)
{
    std::vector<std::string> parts;
    for (const Value& value : values)
        parts.push_back(value.list() ? "(" + describe(value) + ")" : describe(value));
    return joinFormulas(parts);
}

Value::List parseList(const std::string& text)
{
    Value::List values;
    for (const std::string& part : splitFormulas(text)) {
        const Value lanes =
            part.starts_with('(') && part.ends_with(')') ? parseValue(part.substr(1, part.size() - 2)) : Value();
        values.push_back(lanes.list() ? lanes : Value{part});
    }
    return values;
}

Texts textsOf(const Form& form)
{
    const Overloaded texts{
        [](const Init::Fill& fill) { return Texts{describe(fill.value)}; },
        [](const Init::Range& range) {
            return Texts{range.start, range.step};
        },
        [](const Init::Random& random) {
            return Texts{random.low, random.high, random.seed};
        },
        [](const Init::Values& values) { return Texts{listText(values.values)}; },
        [](const Init::Expr& expression) { return Texts{describe(expression.formula)}; },
        [](const Init::File& file) { return Texts{file.path}; },
        [](const auto&) { return Texts(); },
    };
    return std::visit(texts, form);
}

Form formOf(std::size_t index, const Texts& texts)
{
    const std::array<Form, looks.size()> forms{std::monostate(),
                                               Init::Fill{parseValue(texts[0])},
                                               Init::Range{texts[0], texts[1]},
                                               Init::Random{texts[0], texts[1], texts[2]},
                                               Init::Values{parseList(texts[0]), true},
                                               Init::Expr{parseValue(texts[0])},
                                               Init::File{texts[0]}};
    return forms.at(index);
}

class BufferDialog : public QDialog
{
public:
    BufferDialog(const BufferSpec& buffer, QWidget* parent)
        : QDialog(parent)
        , m_buffer(buffer)
    {
        setWindowTitle(tr("Buffer %1").arg(qt(buffer.name)));
        setMinimumWidth(420);
        m_type->setEditable(true);
        for (const std::string& name : builtinTypeNames())
            m_type->addItem(qt(name));
        m_type->setCurrentText(qt(buffer.type));
        m_shape->setText(qt(joinFormulas(buffer.shape)));
        m_shape->setPlaceholderText(tr("slowest axis first, as H, W"));
        for (const FormLook& look : looks)
            m_form->addItem(look.title);

        m_layout->addRow(tr("&Type"), m_type);
        m_layout->addRow(tr("&Shape"), m_shape);
        m_layout->addRow(tr("Starts &as"), m_form);
        for (QLineEdit*& field : m_fields) {
            field = new QLineEdit;
            field->setMaxLength(std::numeric_limits<int>::max());
            m_layout->addRow(new QLabel, field);
        }
        auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
        m_layout->addRow(buttons);
        connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
        connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
        m_form->setCurrentIndex(buffer.init.form.index() < looks.size() ? static_cast<int>(buffer.init.form.index())
                                                                        : 0);
        connect(m_form, &QComboBox::currentIndexChanged, this, [this] { showForm(); });
        showForm();
    }

    BufferSpec edited() const
    {
        BufferSpec buffer = m_buffer;
        buffer.type = m_type->currentText().trimmed().toStdString();
        buffer.shape = splitFormulas(m_shape->text().toStdString());
        Texts texts;
        for (std::size_t i = 0; i < texts.size(); ++i)
            texts[i] = m_fields[i]->text().trimmed().toStdString();
        if (formIndex() != buffer.init.form.index() || texts != textsOf(buffer.init.form))
            buffer.init.form = formOf(formIndex(), texts);
        buffer.guessed = buffer.guessed && buffer == m_buffer;
        return buffer;
    }

private:
    std::size_t formIndex() const { return static_cast<std::size_t>(m_form->currentIndex()); }

    void showForm()
    {
        const FormLook& look = looks.at(formIndex());
        const Texts texts = formIndex() == m_buffer.init.form.index() ? textsOf(m_buffer.init.form) : look.defaults;
        for (std::size_t i = 0; i < m_fields.size(); ++i) {
            static_cast<QLabel*>(m_layout->labelForField(m_fields[i]))->setText(look.fields[i]);
            m_fields[i]->setAccessibleName(look.fields[i]);
            m_fields[i]->setText(qt(texts[i]));
            m_layout->setRowVisible(m_fields[i], look.fields[i] != nullptr);
        }
    }

    BufferSpec m_buffer;
    QFormLayout* m_layout = new QFormLayout(this);
    QComboBox* m_type = new QComboBox;
    QLineEdit* m_shape = new QLineEdit;
    QComboBox* m_form = new QComboBox;
    std::array<QLineEdit*, 3> m_fields{};
};

} // namespace

void editBuffer(Document& document, const std::string& name, QWidget* parent)
{
    const BufferSpec* buffer = findNamed(document.workspace().buffers, name);
    if (!buffer)
        return;
    auto* dialog = new BufferDialog(*buffer, parent);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    QObject::connect(dialog, &QDialog::accepted, &document, [&document, dialog, name] {
        document.edit(QObject::tr("Edit Buffer"), [&](Workspace& workspace) {
            if (BufferSpec* target = findNamed(workspace.buffers, name))
                *target = dialog->edited();
        });
    });
    dialog->open();
}

} // namespace kiln
