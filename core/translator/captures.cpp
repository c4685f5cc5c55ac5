#include "core/model/text.h"
#include "core/translator/function_writer.h"

#include <utility>

// OpenCL 1.2 has shared memory, images and changeable globals only as a kernel's own. So they are handed down as extra
// arguments to the helpers that use them.

namespace kiln::cuda {
namespace {

// CUDA code often reads an array as vectors, and counts on its compiler to have aligned it for that.
constexpr int vectorAlignment = 16;
/// The alignment of double16 in bytes, which is the most that a device guarantees for its local memory.
constexpr int widestAlignment = 128;

bool isAllZero(const APValue& value)
{
    bool isZero = value.isInt()   ? value.getInt().isZero()
                : value.isFloat() ? value.getFloat().isPosZero()
                                  : !value.isLValue();
    for (unsigned i = 0; value.isArray() && i < value.getArrayInitializedElts(); ++i)
        isZero = isZero && isAllZero(value.getArrayInitializedElt(i));
    for (unsigned i = 0; value.isStruct() && i < value.getStructNumBases(); ++i)
        isZero = isZero && isAllZero(value.getStructBase(i));
    for (unsigned i = 0; value.isStruct() && i < value.getStructNumFields(); ++i)
        isZero = isZero && isAllZero(value.getStructField(i));
    return isZero && (!value.isUnion() || isAllZero(value.getUnionValue()))
        && (!value.isArray() || !value.hasArrayFiller() || isAllZero(value.getArrayFiller()));
}

/// A class's default constructor counts only if it gives a constant that is not all zeros.
bool hasFirstValue(const VarDecl* variable)
{
    const auto* construction = variable->getInit() ? dyn_cast<CXXConstructExpr>(bare(variable->getInit())) : nullptr;
    if (!construction || construction->getNumArgs() > 0)
        return variable->getInit();
    return constructionIn(construction) && variable->evaluateValue() && !isAllZero(*variable->evaluateValue());
}

bool isDynamic(const VarDecl* variable)
{
    return storageOf(variable) == Storage::DynamicShared;
}

int alignmentOf(const VarDecl* variable)
{
    const ASTContext& context = variable->getASTContext();
    const int asked = static_cast<int>(variable->getMaxAlignment() / 8);
    if (variable->hasAttr<CUDASharedAttr>() && asked > widestAlignment)
        refuseAt(variable, "{} asks for an alignment of {} bytes, and OpenCL aligns local memory to {} at most.",
                 nameOf(variable), asked, widestAlignment);
    const QualType type = variable->getType();
    const bool isWide = asked > 0 || (type->isArrayType() && storageOf(variable) != Storage::Function);
    return isWide ? std::max(
               {asked, vectorAlignment, static_cast<int>(context.getTypeAlign(context.getBaseElementType(type)) / 8)})
                  : 0;
}

} // namespace

Storage storageOf(const VarDecl* variable)
{
    if (variable->hasAttr<CUDASharedAttr>())
        return variable->getType()->isIncompleteArrayType() ? Storage::DynamicShared : Storage::Shared;
    if (variable->hasLocalStorage())
        return Storage::Function;
    const bool isConstant = variable->getASTContext().getBaseElementType(variable->getType()).isConstQualified();
    if (hasFirstValue(variable) && (isConstant || !variable->evaluateValue() || !isAllZero(*variable->evaluateValue())))
        return Storage::Program;
    if (isConstant && isEmptyClass(variable->getType()))
        return Storage::Program;
    return variable->hasAttr<CUDAConstantAttr>() ? Storage::ConstantArgument : Storage::DeviceArgument;
}

std::string alignmentAttribute(const VarDecl* variable)
{
    const int alignment = alignmentOf(variable);
    return alignment > 0 ? fmt::format(" __attribute__((aligned({})))", alignment) : "";
}

void FunctionWriter::capture(const VarDecl* variable, Where use)
{
    if (contains(m_function.captures, variable))
        return;
    const Storage storage = storageOf(variable);
    if (!isa<ParmVarDecl>(variable) || !isHandle(variable->getType())) {
        if (storage == Storage::Function)
            refuseAt(use, "{} cannot be used here in OpenCL.", nameOf(variable));
        if (storage == Storage::DeviceArgument && !variable->hasAttr<CUDADeviceAttr>())
            unsupported(variable, "The static variable " + nameOf(variable));
        if (m_types.holdsPointer(variable->getType()))
            refuseAt(variable, "{} holds a pointer or a texture, which is translated only inside a function.",
                     nameOf(variable));
    }
    m_function.captures.push_back(variable);
    std::ranges::stable_sort(m_function.captures, {}, [this](const VarDecl* captured) {
        const Diagnostic place = m_program.unit().diagnosticAt(captured->getLocation());
        return std::tuple(isDynamic(captured), place.file, place.line, place.column);
    });
    m_hasLearnt = true;
    if (storage == Storage::DeviceArgument || (storage == Storage::ConstantArgument && hasFirstValue(variable)))
        m_program.noteZeroed(nameOf(variable));
}

std::string FunctionWriter::declareImage(const VarDecl* parameter)
{
    const ImageUse& use = m_program.imageFor(parameter);
    return fmt::format("{} {} {}", use.access == "any" ? "read_only" : use.access,
                       use.type.empty() ? "image2d_t" : use.type, m_images.at(parameter).image);
}

const FunctionWriter::ImageNames& FunctionWriter::imageUsed(const VarDecl* parameter, Where use)
{
    m_root->capture(parameter, use);
    return m_root->m_images[parameter];
}

std::string FunctionWriter::captureArguments(const VarDecl* variable, Where use)
{
    if (isa<ParmVarDecl>(variable)) {
        const ImageNames& names = imageUsed(variable, use);
        return names.image + (names.sampler.empty() ? "" : ", " + names.sampler);
    }
    const Code captured = variableUsed(variable, use);
    return variable->getType()->isArrayType() ? captured.text : addressOf(captured).text;
}

std::string FunctionWriter::declareCapture(const VarDecl* variable, std::string& locals)
{
    const bool isKernel = m_function.isKernel();
    if (isa<ParmVarDecl>(variable)) {
        ImageNames& names = m_images[variable];
        if (!isKernel)
            names.image = m_outerNames.claim(nameOf(variable) + "_image");
        if (!m_program.imageFor(variable).hasSampler)
            return isKernel ? "" : declareImage(variable);
        names.sampler = m_outerNames.claim(nameOf(variable) + "_sampler");
        return fmt::format("{}sampler_t {}", isKernel ? "" : declareImage(variable) + ", ", names.sampler);
    }
    const Storage storage = storageOf(variable);
    const QualType type = variable->getType();
    const bool isByValue = storage == Storage::ConstantArgument && !type->isArrayType();
    const Space space = isByValue                            ? Space::Private
                      : storage == Storage::ConstantArgument ? Space::Constant
                      : storage == Storage::DeviceArgument   ? Space::Global
                                                             : Space::Local;
    // All dynamic shared arrays are the same memory.
    const auto first = std::ranges::find_if(m_function.captures, isDynamic);
    const bool isAlias = isKernel && isDynamic(variable) && *first != variable;
    const auto declared = [&](QualType as, const std::string& name) {
        return (m_types.*(isKernel && !isAlias ? &TypeWriter::declarePlainly : &TypeWriter::declare))(as, {&space, 1},
                                                                                                      name, variable);
    };
    Code& own = m_variables[variable] = {
        m_outerNames.claim(nameOf(variable), &m_innerNames), Binding::Postfix, {fixedCell(space)}};
    const std::string name = own.text;
    if (isKernel && storage == Storage::Shared) {
        locals += fmt::format("{}{};\n", declared(type, name), alignmentAttribute(variable));
        return {};
    }
    if (isKernel && isByValue)
        return declared(type, name);
    if (!type->isArrayType()) {
        own = pointee({name, Binding::Postfix, {fixedCell(Space::Private), fixedCell(space)}});
        return declared(type, "*" + name);
    }
    const QualType element = m_context.getAsArrayType(type)->getElementType();
    const auto pointerNamed = [&](const std::string& pointer) {
        return declared(element, element->isArrayType() ? "(*" + pointer + ")" : "*" + pointer);
    };
    int alignment = 0;
    for (const VarDecl* dynamic : std::span(first, m_function.captures.end()))
        alignment = std::max(alignment, alignmentOf(dynamic));
    if (isKernel && isDynamic(variable) && !isAlias && m_program.abilities().packsLocalArguments) {
        own.text = m_outerNames.claim("own_" + nameOf(variable));
        own.address = fmt::format("({}){}", declared(type, "(*)"), own.text);
        locals += fmt::format("{} = ({}){};\n", pointerNamed(own.text), pointerNamed(""), name);
        return fmt::format("local {} *{}", m_types.alignedFor(element, alignment, variable), name);
    }
    own.address = fmt::format("({}){}", declared(type, "(*)"), name);
    if (!isAlias)
        return pointerNamed(name);
    m_types.notePun();
    locals += fmt::format("{} = ({}){};\n", pointerNamed(name), pointerNamed(""), m_variables.at(*first).text);
    return {};
}

} // namespace kiln::cuda
