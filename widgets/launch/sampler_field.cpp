#include "widgets/launch/sampler_field.h"

#include "core/model/error.h"
#include "core/model/text.h"
#include "core/model/workspace_text.h"
#include "widgets/common/forms/fields.h"
#include "widgets/common/labels.h"
#include "widgets/common/layouts.h"

#include <QComboBox>

namespace kiln {
namespace {

constexpr std::array keys{"normalized", "address", "filter"};

/// The position of a key's value among its choices. An Error if it is none of them.
int choiceOf(std::size_t key, const Value* value, const Scope& scope)
{
    const Sampler usual;
    const std::string word = value ? describe(*value) : "";
    switch (key) {
    case 0: return (value ? evaluate(word, scope).toInteger() != 0 : usual.normalized) ? 1 : 0;
    case 1: return static_cast<int>(value ? samplerAddressNamed(word) : usual.address);
    default: return static_cast<int>(value ? samplerFilterNamed(word) : usual.filter);
    }
}

} // namespace

SamplerField::SamplerField(const QString& name, const std::function<void(const Value&)>& edited)
{
    const std::array<std::vector<std::string>, 3> words{
        {{"false", "true"}, samplerAddressNames(), samplerFilterNames()}};
    const std::array tips{tr("Whether coordinates count pixels or run from 0 to 1"),
                          tr("What is read outside the image"), tr("What is read between pixels")};
    auto* layout = makeColumn(this, {}, {}, 3);
    for (std::size_t key = 0; key < keys.size(); ++key) {
        QComboBox* chooser = m_choosers[key] = makeChooser(name + "." + keys[key]);
        for (const std::string& word : words[key])
            chooser->addItem(key > 0 ? qt(word) : word == "true" ? tr("normalised") : tr("in pixels"));
        chooser->setToolTip(tips[key]);
        layout->addWidget(chooser);
        connect(chooser, &QComboBox::activated, this, [=, this](int index) {
            Value::Fields fields = m_fields;
            if (!findNamed(fields, keys[key]))
                fields.push_back({keys[key]});
            findNamed(fields, keys[key])->value = {words[key].at(static_cast<std::size_t>(index))};
            edited({std::move(fields)});
        });
    }
}

void SamplerField::display(const Value* value, const Scope& scope)
{
    m_fields = value && value->fields() ? *value->fields() : Value::Fields();
    std::erase_if(m_fields, [](const Field& field) { return !contains(keys, field.name) && field.name != "note"; });
    for (std::size_t key = 0; key < keys.size(); ++key) {
        int choice = -1;
        attempt([&] { choice = choiceOf(key, value ? value->field(keys[key]) : nullptr, scope); });
        m_choosers[key]->setCurrentIndex(choice);
    }
}

} // namespace kiln
