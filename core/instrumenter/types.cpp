#include "core/instrumenter/types.h"

#include "core/model/cuda.h"
#include "core/model/text.h"

#include <clang/AST/Attr.h>
#include <fmt/format.h>

namespace kiln::instrument {
namespace {

std::string scalarName(const ::clang::BuiltinType& type, const ::clang::ASTContext& context)
{
    if (!type.isInteger() || type.isBooleanType())
        return type.getName(context.getPrintingPolicy()).str();
    const std::uint64_t bits = context.getTypeSize(&type);
    return fmt::format("{}{}", type.isSignedInteger() ? "" : "u",
                       bits == 8    ? "char"
                       : bits == 16 ? "short"
                       : bits == 32 ? "int"
                                    : "long");
}

} // namespace

std::optional<AddressSpace> spaceOf(QualType type)
{
    switch (type.getAddressSpace()) {
    case ::clang::LangAS::opencl_global: return AddressSpace::Global;
    case ::clang::LangAS::opencl_local: return AddressSpace::Local;
    case ::clang::LangAS::opencl_constant: return AddressSpace::Constant;
    case ::clang::LangAS::opencl_generic: return {};
    default: return AddressSpace::Private;
    }
}

QualType laneType(QualType type)
{
    const auto* vector = type->getAs<::clang::VectorType>();
    return vector ? vector->getElementType() : type;
}

unsigned laneCount(QualType type)
{
    const auto* vector = type->getAs<::clang::VectorType>();
    return vector ? vector->getNumElements() : 1;
}

bool isHandle(QualType type)
{
    return type->isImageType() || type->isSamplerT() || type->isPipeType();
}

std::string Types::declare(QualType type, const std::string& name)
{
    return declarator(type, name, false);
}

std::string Types::declarator(QualType type, const std::string& inner, bool isQualified)
{
    const ::clang::ASTContext& context = m_source.context();
    if (const auto* array = context.getAsConstantArrayType(type))
        return declarator(array->getElementType(), fmt::format("({})[{}]", inner, array->getSize().getZExtValue()),
                          isQualified);
    if (const auto* array = context.getAsArrayType(type))
        return declarator(array->getElementType(), fmt::format("({})[]", inner), isQualified);
    std::string qualifiers;
    if (isQualified) {
        const std::optional<AddressSpace> space = spaceOf(type);
        qualifiers = fmt::format("{}{}{}", type.isConstQualified() ? "const " : "",
                                 type.isVolatileQualified() ? "volatile " : "",
                                 space ? fmt::format("__{} ", spaceName(*space)) : "");
    }
    if (type->isPointerType())
        return declarator(type->getPointeeType(), "*" + qualifiers + inner, true);
    return fmt::format("{}{} {}", qualifiers, baseName(type), inner);
}

std::string Types::baseName(QualType type)
{
    // A typedef is kept only where it says more than what it stands for.
    for (const auto* alias = type->getAs<::clang::TypedefType>(); alias;
         alias = alias->desugar()->getAs<::clang::TypedefType>()) {
        const ::clang::TypedefNameDecl* declaration = alias->getDecl();
        const bool isOpaque = !m_source.isUsers(declaration->getLocation()) && !type->isVectorType()
                           && (!type->isArithmeticType() || type->isEnumeralType());
        if (isOpaque || declaration->hasAttr<::clang::AlignedAttr>())
            return declaration->getNameAsString();
    }
    if (const auto* atomic = type->getAs<::clang::AtomicType>())
        return "atomic_" + baseName(atomic->getValueType().getCanonicalType());
    if (type->isVectorType())
        return baseName(laneType(type).getCanonicalType()) + std::to_string(laneCount(type));
    if (const auto* enumeration = type->getAs<::clang::EnumType>())
        return baseName(enumeration->getDecl()->getIntegerType());
    if (const ::clang::RecordDecl* record = type->getAsRecordDecl()) {
        std::string tag = record->getNameAsString();
        if (tag.empty()) {
            const std::size_t brace = m_source.tokenAt(record->getBraceRange().getBegin());
            tag = fmt::format("kiln_tag{}", brace);
            if (m_tagged.insert(record).second)
                m_source.prefix(brace, tag + " ");
        }
        return fmt::format("{} {}", record->isUnion() ? "union" : "struct", tag);
    }
    if (const auto* builtin = type->getAs<::clang::BuiltinType>())
        return scalarName(*builtin, m_source.context());
    return type.getUnqualifiedType().getAsString(m_source.context().getPrintingPolicy());
}

std::string Types::zero(QualType type)
{
    const QualType element = m_source.context().getBaseElementType(type);
    if (element->isOpenCLSpecificType() || element->isAtomicType() || type->isVoidType())
        return {};
    return type->isRecordType() || type->isArrayType() ? "{}" : "0";
}

std::string Types::bitsOf(QualType type) const
{
    const std::uint64_t size = sizeOf(laneType(type));
    return fmt::format("{}{}",
                       size == 1   ? "char"
                       : size == 2 ? "short"
                       : size == 4 ? "int"
                                   : "long",
                       type->isVectorType() ? std::to_string(laneCount(type)) : "");
}

Type Types::describe(QualType type) const
{
    const ::clang::ASTContext& context = m_source.context();
    ::clang::Qualifiers dropped;
    const QualType bare = const_cast<::clang::ASTContext&>(context).getUnqualifiedArrayType(type, dropped);
    const std::string name =
        replaced(replaced(replaced(bare.getAsString(context.getPrintingPolicy()), "__private ", ""), "__", ""),
                 renamedPrefix, "");
    std::vector<Member> members;
    if (const auto* array = context.getAsConstantArrayType(type))
        return aggregateType(Type::Kind::Array, name, sizeOf(type), {{"", 0, describe(array->getElementType())}});
    if (const ::clang::RecordDecl* record = type->getAsRecordDecl(); record && !type->isIncompleteType()) {
        if (std::optional<Type> number = narrowFloatNamed(record->getName()))
            return std::move(*number);
        for (const ::clang::FieldDecl* field : record->fields())
            members.push_back(
                {withoutRenaming(field->getName()), context.getFieldOffset(field) / 8, describe(field->getType())});
        return aggregateType(record->isUnion() ? Type::Kind::Union : Type::Kind::Struct, name, sizeOf(type),
                             std::move(members));
    }
    const QualType lane = laneType(type.getAtomicUnqualifiedType());
    if (!lane->isArithmeticType() && !lane->isPointerType())
        return {name};
    const int rank = std::countr_zero(sizeOf(lane));
    const Scalar scalar = lane->isRealFloatingType() ? Scalar(static_cast<int>(Scalar::Half) + rank - 1)
                                                     : Scalar(2 * rank + !lane->isSignedIntegerOrEnumerationType());
    Type described = vectorType(scalar, laneCount(type));
    if (lane->isBooleanType() || lane->isPointerType() || lane->isEnumeralType())
        described.name = name;
    if (const auto* enumeration = lane->getAs<::clang::EnumType>()) {
        for (const ::clang::EnumConstantDecl* entry : enumeration->getDecl()->enumerators())
            described.enumerators.push_back({entry->getNameAsString(), entry->getInitVal().getExtValue()});
    }
    return described;
}

std::uint64_t Types::sizeOf(QualType type) const
{
    return type->isIncompleteType() ? 1 : m_source.context().getTypeSizeInChars(type).getQuantity();
}

std::uint64_t Types::alignmentOf(QualType type) const
{
    return type->isIncompleteType() ? 1 : m_source.context().getTypeAlignInChars(type).getQuantity();
}

std::uint64_t Types::smallestScalar(QualType type) const
{
    type = laneType(m_source.context().getBaseElementType(type));
    std::uint64_t smallest = std::max<std::uint64_t>(std::min(sizeOf(type), alignmentOf(type)), 1);
    if (const ::clang::RecordDecl* record = type->getAsRecordDecl()) {
        for (const ::clang::FieldDecl* field : record->fields())
            smallest = std::min(smallest, smallestScalar(field->getType()));
    }
    return smallest;
}

std::uint32_t Types::fieldBits(QualType type, std::uint64_t offset, std::uint64_t step) const
{
    const ::clang::ASTContext& context = m_source.context();
    std::uint32_t bits = 0;
    if (const auto* array = context.getAsConstantArrayType(type)) {
        for (std::uint64_t i = 0; i < array->getSize().getZExtValue(); ++i)
            bits |= fieldBits(array->getElementType(), offset + i * sizeOf(array->getElementType()), step);
    } else if (const ::clang::RecordDecl* record = type->getAsRecordDecl()) {
        for (const ::clang::FieldDecl* field : record->fields()) // which member of a union is meant is not known
            bits |=
                record->isUnion() ? 0 : fieldBits(field->getType(), offset + context.getFieldOffset(field) / 8, step);
    } else if (offset / step < 32) {
        bits = lowBits(laneCount(type) * sizeOf(laneType(type)) / step) << offset / step;
    }
    return bits;
}

MaskShape Types::maskShape(QualType type) const
{
    const bool isAggregate = type->isRecordType() || type->isArrayType();
    MaskShape shape{sizeOf(type), isAggregate ? smallestScalar(type) : sizeOf(laneType(type))};
    shape.fields = shape.count() > 0 ? fieldBits(type, 0, shape.step) : 0;
    return shape;
}

} // namespace kiln::instrument
