#include "widgets/common/forms/field_tree.h"

#include "core/edits/value_edits.h"
#include "core/model/text.h"
#include "core/model/workspace_text.h"
#include "widgets/common/forms/fields.h"
#include "widgets/common/labels.h"
#include "widgets/common/layouts.h"
#include "widgets/common/style/theme.h"

#include <QComboBox>
#include <QLineEdit>
#include <QToolButton>

namespace kiln {
namespace {

using Fault = std::optional<std::span<const std::size_t>>; ///< the rest of the way to the part that is wrong

constexpr std::size_t mostItems = 16; // of an array, in one branch or one line
constexpr int indentStep = 10, toggleWidth = 16;

/// An anonymous member is titled by its fields.
std::string memberTitle(const std::string& name, const Type& type)
{
    if (!name.empty())
        return name;
    std::vector<std::string> names;
    for (const Member& member : type.members)
        names.push_back(memberTitle(member.name, member.type));
    return fmt::format("{{{}}}", fmt::join(names, type.kind == Type::Kind::Union ? " | " : ", "));
}

bool isShort(const Value& value)
{
    const auto isWord = [](const Value& item) { return item.word() != nullptr; };
    return value.word()
        || (value.list() && value.list()->size() <= mostItems && std::ranges::all_of(*value.list(), isWord));
}

} // namespace

/// A part, or a range of an array's items, with the branch below it.
class FieldTree::Node : public QWidget
{
public:
    struct Spot
    {
        const Type* type = nullptr;
        std::string place; ///< from the tree's name on
        PartPath path;
        std::size_t offset = 0;
        std::size_t first = 0, end = 0; ///< the parts below it
        int depth = 0;
        int nameLength = 0; ///< the longest among its siblings, whose fields line up
        bool isRange = false;
    };

    Node(FieldTree& tree, Spot spot, const std::string& title)
        : m_tree(tree)
        , m_spot(std::move(spot))
        , m_type(*m_spot.type)
    {
        auto* layout = makeColumn(this, {}, {}, 3);
        const QString name = qt(m_spot.isRange || title.starts_with('{') ? m_spot.place + " " + title : m_spot.place);
        if (m_spot.end > 0 && !m_type.isOpaque())
            makeToggle(name);
        if (!m_spot.isRange)
            makeField(name);
        if (m_spot.depth > 0)
            addHead(qt(title), *layout);
        layout->addWidget(m_problem);
    }

    QWidget* field() const { return m_chooser ? static_cast<QWidget*>(m_chooser) : m_text; }
    QToolButton* toggle() const { return m_toggle; }

    void refresh(const Value* value, Fault fault)
    {
        if (m_type.kind == Type::Kind::Union && m_chooser)
            choose(chosenMember(value, m_type));
        else if (m_text)
            showValue(value);
        const bool isOpen = m_toggle && m_toggle->isChecked();
        if (isOpen && m_children.empty())
            grow();
        for (Node* child : m_children) {
            child->setVisible(isOpen);
            if (!isOpen)
                continue;
            const Spot& spot = child->m_spot;
            const std::size_t first = spot.isRange ? spot.first : spot.path.back();
            const std::size_t end = spot.isRange ? spot.end : first + 1;
            const bool isAtFault = fault && !fault->empty() && fault->front() >= first && fault->front() < end;
            child->refresh(spot.isRange ? value : partValue(value, m_type, first),
                           isAtFault ? Fault(fault->subspan(spot.isRange ? 0 : 1)) : std::nullopt);
            if (isAtFault)
                fault.reset();
        }
        const Outcome& problem = m_tree.m_problem;
        m_problem->display(!fault ? QString() : qt(fault->empty() ? problem.message : problem.text()), Tone::Error);
        if (field())
            setTone(field(), fault ? Tone::Error : Tone::Plain);
    }

private:
    void makeToggle(const QString& name)
    {
        m_toggle = new QToolButton;
        setExpander(m_toggle);
        m_toggle->setCheckable(true);
        m_toggle->setAccessibleName(tr("Parts of %1").arg(name));
        m_toggle->setToolTip(tr("Show or hide the parts"));
        if (m_spot.depth > 0) {
            m_toggle->setFixedWidth(toggleWidth);
            m_toggle->setIconSize({12, 12});
        }
        const auto showState = [this] {
            m_toggle->setIcon(themedIcon(m_toggle->isChecked() ? "branch-open" : "branch-closed", &Colors::muted));
        };
        const bool isAnonymous = m_spot.depth > 0 && name.endsWith('}');
        m_toggle->setChecked(m_type.kind == Type::Kind::Union
                             || (m_type.kind == Type::Kind::Struct && (m_spot.depth == 0 || isAnonymous)));
        showState();
        connect(m_toggle, &QToolButton::toggled, this, [this, showState] {
            showState();
            m_tree.refresh();
        });
    }

    void makeField(const QString& name)
    {
        if (m_type.kind == Type::Kind::Union && !m_type.isOpaque()) {
            m_chooser = makeChooser(name);
            for (const Member& member : m_type.members)
                m_chooser->addItem(qt(memberTitle(member.name, member.type)));
            connect(m_chooser, &QComboBox::activated, this, [this](int index) {
                if (static_cast<std::size_t>(index) != m_spot.first)
                    edit({"0"}, static_cast<std::size_t>(index));
            });
            return;
        }
        if (m_type.enumerators.empty()) {
            m_text = new QLineEdit;
            m_text->setAccessibleName(name);
            m_text->setEnabled(m_spot.depth == 0 || !m_type.isOpaque());
        } else {
            m_chooser = makeChooser(name, true);
            for (const Enumerator& enumerator : m_type.enumerators)
                m_chooser->addItem(qt(enumerator.name));
            m_text = m_chooser->lineEdit();
            connect(m_chooser, &QComboBox::textActivated, this,
                    [this](const QString& text) { edit({text.toStdString()}); });
        }
        connect(m_text, &QLineEdit::textEdited, this, [this] { edit(parseValue(textOf(m_text))); });
    }

    void addHead(const QString& title, QBoxLayout& layout)
    {
        auto* head = new QHBoxLayout;
        layout.addLayout(head);
        head->setSpacing(0);
        const int indent = (m_spot.depth - 1) * indentStep;
        head->addSpacing(indent + (m_toggle ? 0 : toggleWidth));
        if (m_toggle)
            head->addWidget(m_toggle);
        auto* label = new ElidedLabel(m_spot.isRange ? Tone::Muted : Tone::Plain);
        label->setText(title);
        label->setFont(codeFont());
        head->addWidget(label);
        if (!field())
            return;
        const int letter = label->fontMetrics().averageCharWidth();
        label->setFixedWidth(std::max(11 * letter - indent, std::clamp(m_spot.nameLength, 4, 16) * letter + 6));
        field()->setToolTip(toolTipOf(qt(fmt::format("{} {}\n{} at offset {}", typeName(), m_spot.place,
                                                     plural(m_type.size, "byte"), m_spot.offset))));
        field()->setMinimumWidth(60);
        head->addWidget(field(), 1);
        head->addSpacing(6);
        m_note = new ElidedLabel(Tone::Muted);
        m_note->setText(qt(typeName()));
        m_note->setFixedWidth(fontMetrics().averageCharWidth() * 12);
        head->addWidget(m_note);
    }

    std::string typeName() const { return m_type.enumerators.empty() ? m_type.name : "enum"; }

    void showValue(const Value* value)
    {
        const bool isShown = value && !value->isNull() && (!m_type.isAggregate() || isShort(*value));
        const std::string text = isShown ? describe(*value) : "";
        if (m_chooser && m_chooser->currentIndex() != m_chooser->findText(qt(text)) && textOf(m_text) != text)
            m_chooser->setCurrentIndex(m_chooser->findText(qt(text)));
        if (!value || parseValue(textOf(m_text)) != *value) {
            m_text->setModified(m_text->isModified() && isShown);
            showText(m_text, text);
        }
        if (m_type.isAggregate())
            m_text->setPlaceholderText(qt(plural(m_spot.end, m_type.kind == Type::Kind::Array ? "item" : "field")));
        if (m_note) {
            const QString result = resultOf(splitFormulas(text), m_tree.m_scope);
            m_note->setText(qt(typeName()) + (result.isEmpty() ? "" : " ") + result);
        }
    }

    void choose(std::size_t member)
    {
        m_chooser->setCurrentIndex(static_cast<int>(member));
        if (member != m_spot.first) {
            for (Node* child : std::exchange(m_children, {})) {
                child->hide();
                child->deleteLater();
            }
        }
        m_spot.first = member;
        m_spot.end = member + 1;
    }

    void grow()
    {
        std::size_t step = 1;
        while (m_type.kind == Type::Kind::Array && m_spot.end - m_spot.first > step * mostItems)
            step *= 10;
        int nameLength = m_type.kind == Type::Kind::Array ? static_cast<int>(indexPlace(m_spot.end).size()) : 0;
        for (const Member& member : m_type.members)
            nameLength = std::max(nameLength, static_cast<int>(member.name.size()));
        auto* branch = static_cast<QBoxLayout*>(layout());
        for (std::size_t i = m_spot.first; i < m_spot.end; i += step) {
            Spot spot = m_spot;
            ++spot.depth;
            spot.nameLength = nameLength;
            spot.isRange = step > 1;
            std::string title;
            if (spot.isRange) {
                spot.first = i;
                spot.end = std::min(i + step, m_spot.end);
                title = fmt::format("[{} … {}]", i, spot.end - 1);
            } else {
                const Part part = partOf(m_type, i);
                spot.type = part.type;
                spot.place = joinPlace(spot.place, part.name);
                spot.path.push_back(i);
                spot.offset += part.offset;
                spot.first = 0;
                spot.end = partCount(*part.type);
                title = memberTitle(part.name, *part.type);
            }
            branch->addWidget(m_children.emplace_back(new Node(m_tree, std::move(spot), title)));
        }
        tabThrough(m_toggle, this);
    }

    void edit(Value part, std::optional<std::size_t> member = {})
    {
        PartPath path = m_spot.path;
        if (member)
            path.push_back(*member);
        setPart(m_tree.m_value, m_tree.m_type, path, std::move(part));
        m_tree.m_edited(Value(m_tree.m_value), m_spot.place + (member ? " member" : ""));
    }

    FieldTree& m_tree;
    Spot m_spot;
    const Type& m_type;
    QToolButton* m_toggle = nullptr;
    QLineEdit* m_text = nullptr;
    QComboBox* m_chooser = nullptr; ///< of a union's members, or around `m_text` for an enum
    ElidedLabel* m_note = nullptr;
    Message* m_problem = new Message;
    std::vector<Node*> m_children;
};

FieldTree::FieldTree(const QString& name, Type type, Edited edited)
    : m_type(std::move(type))
    , m_edited(std::move(edited))
    , m_root(new Node(*this, {.type = &m_type, .place = name.toStdString(), .end = partCount(m_type)}, {}))
{
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setAlignment(Qt::AlignTop);
    layout->addWidget(m_root);
}

QWidget* FieldTree::field() const
{
    return m_root->field();
}

QWidget* FieldTree::toggle() const
{
    return m_root->toggle();
}

void FieldTree::display(const Value* value, Scope scope, Outcome problem)
{
    m_value = value ? *value : Value();
    m_scope = std::move(scope);
    m_problem = std::move(problem);
    refresh();
}

void FieldTree::refresh()
{
    const PartPath fault = pathOfPlace(m_type, m_problem.place);
    setHidden(m_problem.ok() && !(m_root->toggle() && m_root->toggle()->isChecked())); // or it takes a row's spacing
    m_root->refresh(m_value.isNull() ? nullptr : &m_value, m_problem.ok() ? std::nullopt : Fault(fault));
}

} // namespace kiln
