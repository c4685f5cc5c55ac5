#pragma once

#include "core/model/expression.h"
#include "core/model/workspace.h"

#include <QWidget>

class QComboBox;

namespace kiln {

class SamplerField : public QWidget
{
public:
    SamplerField(const QString& name, const std::function<void(const Value&)>& edited);

    void display(const Value* value, const Scope& scope);

private:
    Value::Fields m_fields;
    std::array<QComboBox*, 3> m_choosers{};
};

} // namespace kiln
