#include "core/language/cuda/function_writer.h"
#include "core/language/cuda/literals.h"

#include <utility>

namespace kiln::cuda {
namespace {

// CUDA code often reads an array as vectors, and counts on its compiler to have aligned it for that.
constexpr int vectorAlignment = 16;

enum class StorageKind : std::uint8_t {
    Function,
    Shared,
    DynamicShared, ///< an argument of the kernel
    Program, ///< a constant
    ConstantArgument,
    DeviceArgument,
};

bool isAllZero(const Node& value)
{
    if (const auto literal = literalFor(value.cursor))
        return literal->text.find_first_not_of("0.ulf") == std::string::npos;
    return value.inner().kind() == CXCursor_InitListExpr && std::ranges::all_of(value.inner().children, isAllZero);
}

StorageKind storageOf(CXCursor variable)
{
    if (hasChild(variable, CXCursor_CUDASharedAttr))
        return canonicalTypeOf(variable).kind == CXType_IncompleteArray ? StorageKind::DynamicShared
                                                                        : StorageKind::Shared;
    if (clang_Cursor_hasVarDeclGlobalStorage(variable) != 1)
        return StorageKind::Function;
    const std::optional<Node> value = initialiserOf(variable);
    if (value && (clang_isConstQualifiedType(canonicalTypeOf(variable)) || !isAllZero(*value)))
        return StorageKind::Program;
    return hasChild(variable, CXCursor_CUDAConstantAttr) ? StorageKind::ConstantArgument : StorageKind::DeviceArgument;
}

bool isDynamic(CXCursor variable)
{
    return storageOf(variable) == StorageKind::DynamicShared;
}

int alignmentOf(CXCursor variable)
{
    const int asked = alignmentAskedBy(variable);
    const bool isShared = hasChild(variable, CXCursor_CUDASharedAttr);
    if (isShared && asked > widestAlignment)
        refuseAt(variable, "{} asks for an alignment of {} bytes, and OpenCL aligns local memory to {} at most.",
                 nameOf(variable), asked, widestAlignment);
    const CXType type = canonicalTypeOf(variable);
    const bool isWide = asked > 0 || (isArray(type) && storageOf(variable) != StorageKind::Function);
    return isWide ? std::max({asked, vectorAlignment, static_cast<int>(clang_Type_getAlignOf(type))}) : 0;
}

std::string alignmentAttribute(CXCursor variable)
{
    const int alignment = alignmentOf(variable);
    return alignment > 0 ? fmt::format(" __attribute__((aligned({})))", alignment) : "";
}

/// Whether the call can be evaluated at compile time without losing a side effect.
bool takesOnlyConstants(const Node& call)
{
    return std::all_of(call.children.begin() + (call.children.empty() ? 0 : 1), call.children.end(),
                       [](const Node& argument) { return !hasEffects(argument) && literalFor(argument.cursor); });
}

} // namespace

const FunctionWriter::Variable& FunctionWriter::addVariable(CXCursor declaration, const Spaces& spaces)
{
    const bool isParameter = declaration.kind == CXCursor_ParmDecl;
    const CXType type = canonicalTypeOf(declaration);
    const std::string wanted = nameOf(declaration).empty() ? "unnamed" : nameOf(declaration);
    // Locals may share a name, since their scopes are the source's.
    const std::string name = isParameter ? m_outerNames.claim(wanted) : m_outerNames.unused(wanted);
    m_innerNames.add(name);
    return m_variables[declaration] = {name, &m_spaces.try_emplace(declaration, spaces).first->second,
                                       isReference(type), isParameter && isArray(type)};
}

std::string FunctionWriter::localDeclaration(CXCursor declaration)
{
    if (declaration.kind == CXCursor_UnexposedDecl)
        unsupported(declaration, "A structured binding");
    if (declaration.kind != CXCursor_VarDecl || storageOf(declaration) != StorageKind::Function)
        return {};
    const CXType type = canonicalTypeOf(declaration);
    const Variable& variable = addVariable(declaration, spacesFor(type, Space::Private, Space::Unknown));
    std::string value;
    if (const std::optional<Node> given = initialiserOf(declaration)) {
        // A constexpr function may do what no device function can, such as call itself.
        const bool isComputed = given->inner().kind() == CXCursor_CallExpr && isNumber(type)
                             && takesOnlyConstants(given->inner()) && literalFor(given->cursor);
        const Code code = isComputed        ? constantIn(*given)
                        : isReference(type) ? bound(*given, type)
                                            : initialiser(*given, type);
        if (code.isCopy && isReference(type))
            unsupported(declaration, "A reference to what may lie in one kind of memory or another");
        flow(code, {.spaces = *variable.spaces, .variable = variable.spaces}, declaration);
        value = " = " + code.text;
    } else if (std::span<const Node> none; holdsDim3(type)) {
        value = " = " + braced(none, type, declaration);
    }
    return fmt::format("{}{}{}", m_types.declare(type, *variable.spaces, variable.name, declaration),
                       alignmentAttribute(declaration), value);
}

Code FunctionWriter::nameUsed(const Node& reference)
{
    CXCursor declaration = clang_getCursorReferenced(reference.cursor);
    if (declaration.kind == CXCursor_FunctionDecl || declaration.kind == CXCursor_FunctionTemplate)
        unsupported(reference.cursor, "A pointer to a function");
    if (m_variables.contains(declaration) && !m_isConstant)
        return variableUsed(declaration, reference.cursor);
    if (declaration.kind != CXCursor_VarDecl) { // an enumerator, or a template's argument
        if (declaration.kind == CXCursor_EnumConstantDecl)
            m_program.unit().requireSound(clang_getCursorSemanticParent(declaration));
        return constantIn(reference);
    }
    if (const std::string query = annotationOf(declaration); !query.empty())
        return {
            fmt::format("({0}){{{1}(0), {1}(1), {1}(2)}}", m_types.nameOf(reference.type(), reference.cursor), query)};
    m_program.unit().requireSound(declaration);
    if (const auto literal =
            clang_isConstQualifiedType(canonicalTypeOf(declaration)) ? literalFor(reference.cursor) : std::nullopt)
        return constantIn(reference);
    if (const CXCursor definition = clang_getCursorDefinition(declaration); !clang_Cursor_isNull(definition))
        declaration = definition;
    return variableUsed(declaration, reference.cursor);
}

Code FunctionWriter::variableUsed(CXCursor declaration, CXCursor use)
{
    CXType type = canonicalTypeOf(declaration);
    if (!m_variables.contains(declaration) && storageOf(declaration) == StorageKind::Program) {
        if (holdsPointer(type))
            unsupported(declaration, "A pointer outside a function");
        return placed({m_program.constantFor(declaration), Code::Binding::Postfix, {Space::Constant}, true}, type);
    }
    const Variable& variable =
        m_variables.contains(declaration) ? m_variables.at(declaration) : capture(declaration, use);
    Code code{.text = variable.name, .spaces = *variable.spaces, .isPlace = true, .variable = variable.spaces};
    if (!variable.isIndirect)
        return variable.isDecayed ? code : placed(std::move(code), type);
    code = pointee(code, "*" + variable.name, Code::Binding::Prefix,
                   isReference(type) ? clang_getPointeeType(type) : type);
    code.address = variable.name;
    return code;
}

const FunctionWriter::Variable& FunctionWriter::capture(CXCursor declaration, CXCursor use)
{
    const StorageKind storage = storageOf(declaration);
    const CXType type = canonicalTypeOf(declaration);
    if (m_isConstant || storage == StorageKind::Function)
        refuseAt(use, "{} cannot be used here in OpenCL.", nameOf(declaration));
    if (storage == StorageKind::DeviceArgument && !hasChild(declaration, CXCursor_CUDADeviceAttr))
        unsupported(declaration, "The static variable " + nameOf(declaration));
    if (holdsPointer(type))
        refuseAt(declaration, "{} holds a pointer, which is translated only inside a function.", nameOf(declaration));
    if (std::ranges::none_of(m_function.captures, std::bind_front(CursorIdentity(), declaration))) {
        m_function.captures.push_back(declaration);
        std::ranges::stable_sort(m_function.captures, {}, [](CXCursor captured) {
            const Place place = placeOf(captured);
            return std::tuple(isDynamic(captured), place.file, place.line, place.column);
        });
        m_hasLearnt = true;
    }
    if (storage == StorageKind::DeviceArgument
        || (storage == StorageKind::ConstantArgument && initialiserOf(declaration)))
        m_program.noteZeroed(nameOf(declaration));
    const bool isByValue = storage == StorageKind::ConstantArgument && !isArray(type);
    const Space space = isByValue                                ? Space::Private
                      : storage == StorageKind::ConstantArgument ? Space::Constant
                      : storage == StorageKind::DeviceArgument   ? Space::Global
                                                                 : Space::Local;
    const bool isIndirect = !isArray(type) && !(m_function.isKernel && (isByValue || storage == StorageKind::Shared));
    Spaces& spaces = m_spaces[declaration] = isIndirect ? Spaces{Space::Private, space} : Spaces{space};
    return m_variables[declaration] = {m_outerNames.claim(nameOf(declaration), &m_innerNames), &spaces, isIndirect};
}

std::string FunctionWriter::declareCapture(CXCursor declaration, std::string& local)
{
    const Variable& variable = capture(declaration, declaration);
    const CXType type = canonicalTypeOf(declaration);
    const Space space = variable.spaces->back();
    // All dynamic shared arrays are the same memory.
    const auto first = std::ranges::find_if(m_function.captures, isDynamic);
    const bool isAlias = m_function.isKernel && isDynamic(declaration) && !clang_equalCursors(*first, declaration);
    const auto declared = [&](CXType as, const std::string& name) {
        return (m_types.*(m_function.isKernel && !isAlias ? &TypeWriter::declarePlainly : &TypeWriter::declare))(
            as, {&space, 1}, name, declaration);
    };
    if (m_function.isKernel && storageOf(declaration) == StorageKind::Shared) {
        local += fmt::format("{}{};\n", declared(type, variable.name), alignmentAttribute(declaration));
        return {};
    }
    if (!isArray(type))
        return declared(type, (variable.isIndirect ? "*" : "") + variable.name);
    // The array's own type has the qualifiers.
    const auto pointerNamed = [&](const std::string& name) {
        const CXType element = clang_getArrayElementType(type);
        const std::string text = declared(element, isArray(element) ? "(*" + name + ")" : "*" + name);
        return std::string(clang_isVolatileQualifiedType(type) ? "volatile " : "") + text;
    };
    if (m_function.isKernel && isDynamic(declaration) && !isAlias) {
        const std::span dynamic(first, m_function.captures.end());
        const int alignment = alignmentOf(std::ranges::max(dynamic, {}, alignmentOf));
        if (m_program.packsLocalArguments()) {
            const std::string given =
                std::exchange(m_variables.at(declaration).name, m_outerNames.claim("own_" + nameOf(declaration)));
            local += fmt::format("{} = ({}){};\n", pointerNamed(variable.name), pointerNamed(""), given);
            return fmt::format("local {} *{}",
                               m_types.alignedFor(clang_getArrayElementType(type), alignment, declaration), given);
        }
    }
    if (!isAlias)
        return pointerNamed(variable.name);
    m_types.notePun();
    local += fmt::format("{} = ({}){};\n", pointerNamed(variable.name), pointerNamed(""), m_variables.at(*first).name);
    return {};
}

std::string FunctionWriter::writeConstant(CXCursor variable, const std::string& name)
{
    m_isConstant = true;
    const CXType type = canonicalTypeOf(variable);
    const std::string value = initialiser(initialiserOf(variable).value(), type).text;
    return fmt::format("{}{} = {};", m_types.declare(type, std::array{Space::Constant}, name, variable),
                       alignmentAttribute(variable), value);
}

} // namespace kiln::cuda
