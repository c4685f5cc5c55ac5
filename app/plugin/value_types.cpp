#include "app/plugin/value_types.h"

#include <bit>

namespace kiln::plugin {
namespace {

using Form = plugin_api::ValueType::Form;

plugin_api::ValueType numberType(const llvm::DIType& type, unsigned encoding)
{
    const std::uint64_t size = type.getSizeInBits() / 8;
    if (!std::has_single_bit(size) || size > 8)
        return {Form::Opaque, type.getName().str(), size};
    const int rank = std::countr_zero(size);
    const bool isSigned = encoding == llvm::dwarf::DW_ATE_signed || encoding == llvm::dwarf::DW_ATE_signed_char;
    const auto scalar =
        static_cast<Scalar>(encoding == llvm::dwarf::DW_ATE_float ? static_cast<int>(Scalar::Half) + rank - 1
                                                                  : 2 * rank + (isSigned ? 0 : 1));
    return {Form::Number, type.getName().str(), size, scalar};
}

plugin_api::ValueType arrayType(const llvm::DICompositeType& composite, int depth)
{
    plugin_api::ValueType type = valueTypeOf(composite.getBaseType(), depth);
    const std::string base = type.name;
    std::string extents;
    for (unsigned axis = composite.getElements().size(); axis-- > 0;) {
        const auto* range = llvm::cast<llvm::DISubrange>(composite.getElements()[axis]);
        const auto* count = range->getCount().dyn_cast<llvm::ConstantInt*>();
        const std::uint64_t length = count && !count->isNegative() ? count->getZExtValue() : 0;
        extents.insert(0, composite.isVector() ? std::to_string(length) : "[" + std::to_string(length) + "]");
        plugin_api::ValueType outer{composite.isVector() ? Form::Vector : Form::Array, base + extents,
                                    composite.isVector() ? composite.getSizeInBits() / 8 : length * type.size};
        outer.length = length;
        outer.parts.push_back(std::move(type));
        type = std::move(outer);
    }
    return type;
}

plugin_api::ValueType compositeType(const llvm::DICompositeType& composite, int depth)
{
    if (composite.getTag() == llvm::dwarf::DW_TAG_array_type)
        return arrayType(composite, depth);
    if (composite.getTag() == llvm::dwarf::DW_TAG_enumeration_type)
        return numberType(composite, llvm::dwarf::DW_ATE_signed);
    plugin_api::ValueType type{composite.isForwardDecl() ? Form::Opaque : Form::Record, composite.getName().str(),
                               composite.getSizeInBits() / 8};
    for (const llvm::DINode* element : composite.getElements()) {
        const auto* member = llvm::dyn_cast<llvm::DIDerivedType>(element);
        if (!member)
            continue;
        plugin_api::ValueType& field = type.parts.emplace_back(valueTypeOf(member->getBaseType(), depth));
        field.field = member->getName().str();
        field.offset = member->getOffsetInBits() / 8;
    }
    return type;
}

plugin_api::ValueType pointerType(const llvm::DIDerivedType& pointer, int depth)
{
    plugin_api::ValueType target = depth > 0 ? valueTypeOf(pointer.getBaseType(), depth - 1) : plugin_api::ValueType();
    constexpr std::string_view builtin = "opencl_"; // images, samplers and events
    if (target.form == Form::Opaque && target.name.starts_with(builtin))
        return {Form::Opaque, target.name.substr(builtin.size()), sizeof(std::uint64_t)};
    plugin_api::ValueType type{Form::Pointer, target.name + "*", sizeof(std::uint64_t)};
    type.space = spaceOf(pointer.getDWARFAddressSpace().getValueOr(0));
    if (type.space != AddressSpace::Private)
        type.name = std::string(spaceName(type.space)) + " " + type.name;
    type.parts.push_back(std::move(target));
    return type;
}

} // namespace

plugin_api::ValueType valueTypeOf(const llvm::DIType* type, int depth)
{
    if (const auto* basic = llvm::dyn_cast_or_null<llvm::DIBasicType>(type))
        return numberType(*basic, basic->getEncoding());
    if (const auto* composite = llvm::dyn_cast_or_null<llvm::DICompositeType>(type))
        return compositeType(*composite, depth);
    const auto* derived = llvm::dyn_cast_or_null<llvm::DIDerivedType>(type);
    if (!derived)
        return {Form::Opaque, "void"};
    if (derived->getTag() == llvm::dwarf::DW_TAG_pointer_type)
        return pointerType(*derived, depth);
    plugin_api::ValueType base = valueTypeOf(derived->getBaseType(), depth);
    if (derived->getTag() == llvm::dwarf::DW_TAG_typedef)
        base.name = derived->getName().str();
    return base;
}

} // namespace kiln::plugin
