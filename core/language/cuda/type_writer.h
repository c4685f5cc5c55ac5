#pragma once

#include "core/language/cuda/code.h"
#include "core/language/cuda/names.h"
#include "core/language/cuda/parsing.h"

#include <span>

namespace kiln::cuda {

/// Spells types in OpenCL C, and defines each struct when it is first needed. Types are canonical, and `use` is where
/// a refusal points.
class TypeWriter
{
public:
    TypeWriter(const CudaUnit& unit, Names& names, bool hasDoubles, bool mayAlias);

    /// The OpenCL name of a number, a vector, a struct or void.
    std::string nameOf(CXType type, CXCursor use);
    /// With an empty `name`, the result can be used in a cast.
    std::string declare(CXType type, std::span<const Space> spaces, std::string name, CXCursor use);

    /// Like declare(), but for a kernel's parameter, which keeps its plain type.
    std::string declarePlainly(CXType type, std::span<const Space> spaces, std::string name, CXCursor use);
    /// Notes that the code reads memory as another type, which CUDA tolerates. The translation is then written again
    /// with `mayAlias`, since not every driver accepts -fno-strict-aliasing.
    void notePun() { m_hasPuns = true; }
    bool hasPuns() const { return m_hasPuns; }

    /// The name of a type that stands for `element` in a kernel's parameter, and has the driver align the argument.
    std::string alignedFor(CXType element, int alignment, CXCursor use);

    /// Gives the source's typedefs their names too, so that a workspace can use them.
    void addAliases();
    const std::string& definitions() const { return m_definitions; }
    bool usesDoubles() const { return m_usesDoubles; }

private:
    std::string pointeeNamed(CXType type, CXCursor use);
    std::string structNamed(CXType type, CXCursor use);
    std::string fieldsText(CXType type);

    const CudaUnit& m_unit;
    Names& m_names;
    bool m_hasDoubles, m_mayAlias;
    bool m_usesDoubles = false, m_hasPuns = false;
    ByCursor<std::string> m_structs;
    std::string m_definitions;
};

std::string fieldName(CXCursor field);
/// Whether it becomes one of OpenCL's own vectors.
bool isNativeVector(CXType type);
bool holdsPointer(CXType type);
/// Whether the type is a dim3 or an array of them, whose fields start at 1 rather than 0.
bool holdsDim3(CXType type);
/// "global ", or nothing for private memory.
std::string_view keywordOf(Space space);

} // namespace kiln::cuda
