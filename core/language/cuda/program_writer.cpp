#include "core/language/cuda/program_writer.h"

#include "core/language/cuda/function_writer.h"
#include "core/model/cuda.h"
#include "core/model/text.h"

namespace kiln::cuda {
namespace {

constexpr std::size_t mostFunctions = 5000;

/// "_float_256"
std::string templateTagOf(CXCursor function)
{
    std::string tag;
    for (int i = 0; i < clang_Cursor_getNumTemplateArguments(function); ++i) {
        const bool isType = clang_Cursor_getTemplateArgumentKind(function, i) == CXTemplateArgumentKind_Type;
        tag += " "
             + (isType ? take(clang_getTypeSpelling(clang_Cursor_getTemplateArgumentType(function, i)))
                       : std::to_string(clang_Cursor_getTemplateArgumentValue(function, i)));
    }
    return tag.empty() ? "" : "_" + identifierFrom(tag);
}

/// "pair_global", "square_int", "operator_2"
std::string helperName(const Specialisation& helper, const Names& names)
{
    std::string name = identifierFrom(nameOf(helper.function));
    name = name.substr(name.find_first_not_of('_')) + templateTagOf(helper.function);
    for (const Spaces& spaces : helper.parameters) {
        if (spaces.size() > 1)
            name += spaces[1] == Space::Private ? "_private" : fmt::format("_{}", trimmed(keywordOf(spaces[1])));
    }
    // A driver may know more built-ins than Kiln does, so no helper keeps a plain name.
    const bool isPlain = name == nameOf(helper.function);
    std::string numbered = isPlain ? name + "_1" : name;
    for (int number = 2; names.has(numbered); ++number)
        numbered = fmt::format("{}_{}", name, number);
    return numbered;
}

} // namespace

ProgramWriter::ProgramWriter(const CudaUnit& unit, const Dialect& dialect, bool isChecked, bool mayAlias)
    : m_unit(unit)
    , m_types(unit, m_names, contains(dialect.extensions, "cl_khr_fp64"), mayAlias)
    , m_isNvidia(contains(dialect.extensions, "cl_nv_compiler_options"))
    , m_packsLocalArguments(m_isNvidia || contains(dialect.extensions, "cl_amd_device_attribute_query"))
    , m_isChecked(isChecked)
{
    // Kernels are named first, since a workspace refers to them by name.
    for (const CXCursor kernel : unit.kernels()) {
        const bool hasNamesake = std::ranges::count(unit.kernels(), nameOf(kernel), nameOf) > 1;
        std::string name = nameOf(kernel) + (hasNamesake ? templateTagOf(kernel) : "");
        for (int number = 2; m_names.has(name); ++number)
            name = fmt::format("{}_{}", nameOf(kernel), number);
        m_kernelNames[kernel] = m_names.claim(name);
        m_names.add(name);
    }
}

void ProgramWriter::write(Specialisation& specialisation)
{
    m_unit.requireSound(specialisation.function);
    const std::string text = FunctionWriter(*this, specialisation).write();
    m_text += text + "\n";
    specialisation.isDone = true;
}

void ProgramWriter::addKernel(CXCursor kernel)
{
    std::erase_if(m_functions, [](const Specialisation& other) { return !other.isDone; }); // left by a refusal
    Specialisation specialisation{.function = kernel, .name = m_kernelNames.at(kernel), .isKernel = true};
    m_unit.requireSound(kernel);
    for (int i = 0; i < clang_Cursor_getNumArguments(kernel); ++i) {
        const CXCursor parameter = clang_Cursor_getArgument(kernel, i);
        const CXType type = canonicalTypeOf(parameter);
        const bool isPointer = type.kind == CXType_Pointer || isArray(type);
        if (holdsPointer(type.kind == CXType_Pointer ? clang_getPointeeType(type) : type))
            refuseAt(
                parameter,
                "{} holds a pointer, which an OpenCL 1.2 host cannot give. Make each pointer a parameter of its own.",
                nameOf(parameter));
        specialisation.parameters.push_back(isPointer ? Spaces{Space::Private, Space::Global} : Spaces{Space::Private});
    }
    write(specialisation);
}

const Specialisation& ProgramWriter::specialise(CXCursor function, const std::vector<Spaces>& parameters, CXCursor call)
{
    for (const Specialisation& known : m_functions) {
        if (!clang_equalCursors(known.function, function))
            continue;
        if (!known.isDone)
            refuseAt(call, "{} calls itself, and OpenCL has no recursion.", nameOf(function));
        if (known.parameters == parameters)
            return known;
    }
    if (m_functions.size() == mostFunctions)
        refuseAt(call, "The kernels need more than {} functions.", formatCount(mostFunctions));
    Specialisation& helper = m_functions.emplace_back(function, parameters);
    helper.name = m_names.claim(helperName(helper, m_names));
    try {
        write(helper);
    } catch (const Refusal& refusal) {
        throw isInLibrary(function) ? Refusal(placeOf(call), refusal.what()) : refusal;
    }
    return helper;
}

std::string ProgramWriter::constantFor(CXCursor variable)
{
    if (!m_constantNames.contains(variable)) {
        Specialisation none;
        const std::string name = m_constantNames[variable] = m_names.claim(nameOf(variable));
        const std::string text = FunctionWriter(*this, none).writeConstant(variable, name);
        m_constants += text + "\n\n";
    }
    return m_constantNames.at(variable);
}

std::string ProgramWriter::finish()
{
    m_types.addAliases();
    std::string head = "// Translated from CUDA by Kiln.\n// To divide as CUDA does, build with "
                       "-cl-fp32-correctly-rounded-divide-sqrt.\n\n";
    if (m_types.usesDoubles())
        head += "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n\n";
    if (m_hasLongAtomics)
        head += "#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable\n"
                "#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable\n\n";
    return head + m_types.definitions() + m_constants + m_text;
}

} // namespace kiln::cuda
