#pragma once

#include "core/translator/code.h"
#include "core/translator/names.h"
#include "core/translator/unit.h"

namespace kiln::cuda {

/// A base class or a field, as a member of the OpenCL struct.
struct Part
{
    const Decl* declaration = nullptr; ///< the field, or the base's class
    QualType type;
    std::string name; ///< empty for an empty base, which has no member
    std::int64_t offset = 0;
};

/// Spells types in OpenCL C, and defines each struct when it is first needed, once for each choice of its pointers'
/// spaces. `use` is where a refusal points.
class TypeWriter
{
public:
    TypeWriter(const CudaUnit& unit, Names& names, bool hasDoubles, bool mayAlias);

    /// The OpenCL name of a number, a vector, a struct or void. `targets` are the spaces that its pointers reach.
    std::string nameOf(QualType type, Where use, std::span<const Space> targets = {});
    /// `spaces` are those of a value's Slots. With an empty `name`, the result can be used in a cast.
    std::string declare(QualType type, std::span<const Space> spaces, std::string name, Where use);
    /// Like declare(), but for a kernel's parameter, which keeps its plain type.
    std::string declarePlainly(QualType type, std::span<const Space> spaces, std::string name, Where use);
    /// An initialiser that makes all of it 0.
    std::string zeroOf(QualType type, Where use);
    /// An initialiser with a constant's value.
    std::string constantOf(const APValue& value, QualType type, Where use);

    const std::vector<Part>& partsOf(const RecordDecl* record);
    /// How many targets a value's pointers reach. Those of a struct that can reach its own kind are all global, and
    /// are not counted.
    std::size_t targetCount(QualType type);
    bool holdsPointer(QualType type);

    /// Notes that the code reads memory as another type, which CUDA tolerates. The translation is then written again
    /// with `mayAlias`, since not every driver accepts -fno-strict-aliasing.
    void notePun() { m_hasPuns = true; }
    bool hasPuns() const { return m_hasPuns; }

    /// The name of a type that stands for `element` in a kernel's parameter, and has the driver align the argument.
    std::string alignedFor(QualType element, int alignment, Where use);

    /// Gives the source's typedefs their names too, so that a workspace can use them.
    void addAliases();
    const std::string& definitions() const { return m_definitions; }
    bool usesDoubles() const { return m_usesDoubles; }
    /// Whether the last refusal was for a double.
    bool takeLackOfDoubles() { return std::exchange(m_lacksDoubles, false); }

private:
    std::string pointeeNamed(QualType type, Where use, std::span<const Space> targets);
    std::string structNamed(const RecordDecl* record, Where use, std::span<const Space> targets);
    std::string fieldsText(const RecordDecl* record, std::span<const Space> targets);
    bool reaches(QualType type, const RecordDecl* goal, std::set<const RecordDecl*>& seen);

    const CudaUnit& m_unit;
    const ASTContext& m_context;
    Names& m_names;
    bool m_hasDoubles, m_mayAlias;
    bool m_usesDoubles = false, m_lacksDoubles = false, m_hasPuns = false;
    std::map<const RecordDecl*, std::vector<Part>> m_parts;
    std::map<const RecordDecl*, std::size_t> m_targetCounts;
    std::map<std::pair<const RecordDecl*, Spaces>, std::string> m_structs;
    std::string m_definitions;
};

/// Whether it becomes one of OpenCL's own vectors.
bool isNativeVector(QualType type);
/// Whether it is a texture, a surface or a pointer to a function. Its value says nothing in OpenCL: only its space
/// does.
bool isHandle(QualType type);
bool isEmptyClass(QualType type);
/// "global ", or nothing for private memory.
std::string_view keywordOf(Space space);

} // namespace kiln::cuda
