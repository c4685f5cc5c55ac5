#pragma once

#include "core/formats/exporting/script.h"
#include "core/model/plan.h"

namespace kiln {

class TypeWriter
{
public:
    explicit TypeWriter(Script& script)
        : m_script(script)
    {
    }

    /// A built-in type's name as a string, or the variable that holds any other's layout.
    std::string nameOf(const Type& type);
    /// The variable that holds the type's layout, even for a built-in type.
    std::string recordOf(const Type& type);
    /// Declares the variables that nameOf() and recordOf() have returned.
    void declareTypes();

private:
    Script& m_script;
    std::vector<std::pair<std::string, Type>> m_records;
};

/// The type with the slots as its numbers, which differ where they give another member of a union.
Type typeOfSlots(const Type& type, std::span<const Slot> parts);

} // namespace kiln
