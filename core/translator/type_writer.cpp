#include "core/translator/type_writer.h"

#include "core/model/text.h"
#include "core/translator/literals.h"

#include <clang/AST/RecordLayout.h>

namespace kiln::cuda {
namespace {

bool isPointerOrReference(QualType type)
{
    return type->isPointerType() || type->isReferenceType();
}

std::string qualifiersOf(QualType type, Space space)
{
    return fmt::format("{}{}", type.isConstQualified() && space != Space::Constant ? "const " : "",
                       type.isVolatileQualified() ? "volatile " : "");
}

std::string memberName(const FieldDecl* field)
{
    std::string name = nameOf(field);
    if (const auto* closure = dyn_cast<CXXRecordDecl>(field->getParent()); closure && closure->isLambda()) {
        const LambdaCapture& capture = closure->captures_begin()[field->getFieldIndex()];
        name = capture.capturesVariable() ? nameOf(capture.getCapturedVar()) : "self";
    }
    return name.empty() ? "unnamed" : isReservedWord(name) ? std::string(renamedPrefix) + name : name;
}

/// A destructor that does nothing can be left out. Those of its members are looked at with their own types.
void requireTranslatable(const CXXRecordDecl* record)
{
    if (record->isDynamicClass())
        unsupported(record, fmt::format("The class {}, which has a virtual method or base,", nameOf(record)));
    const CXXDestructorDecl* destructor = record->getDestructor();
    if (!destructor || !destructor->isUserProvided())
        return;
    const FunctionDecl* pattern = destructor->getTemplateInstantiationPattern();
    const auto* body = dyn_cast_or_null<CompoundStmt>((pattern ? pattern : destructor)->getBody());
    if (!body || !body->body_empty())
        unsupported(destructor, "The destructor " + nameOf(destructor));
}

} // namespace

std::string_view keywordOf(Space space)
{
    return space == Space::Private  ? ""
         : space == Space::Local    ? "local "
         : space == Space::Constant ? "constant "
                                    : "global ";
}

bool isNativeVector(QualType type)
{
    const std::string annotation = annotationOf(type->getAsRecordDecl());
    return !annotation.empty() && !annotation.starts_with('@');
}

bool isHandle(QualType type)
{
    return isPointerOrReference(type)
        && (type->getPointeeType()->isFunctionType()
            || annotationOf(type->getPointeeType()->getAsRecordDecl()) == "@handle");
}

bool isEmptyClass(QualType type)
{
    const CXXRecordDecl* record = type.getNonReferenceType()->getAsCXXRecordDecl();
    return record && record->hasDefinition() && record->isEmpty() && (!record->isLambda() || record->field_empty());
}

TypeWriter::TypeWriter(const CudaUnit& unit, Names& names, bool hasDoubles, bool mayAlias)
    : m_unit(unit)
    , m_context(unit.context())
    , m_names(names)
    , m_hasDoubles(hasDoubles)
    , m_mayAlias(mayAlias)
{
}

const std::vector<Part>& TypeWriter::partsOf(const RecordDecl* record)
{
    const auto* definition = cast_or_null<CXXRecordDecl>(record->getDefinition());
    const auto [known, isNew] = m_parts.try_emplace(definition);
    std::vector<Part>& parts = known->second;
    if (!isNew || !definition || definition->isInvalidDecl() || definition->isDynamicClass())
        return parts;
    const ASTRecordLayout& layout = m_context.getASTRecordLayout(definition);
    const auto add = [&](const Decl* declaration, QualType type, std::string name, std::int64_t offset) {
        if (!name.empty() && findNamed(parts, name))
            name += fmt::format("_{}", parts.size());
        parts.push_back({declaration, type, std::move(name), offset});
    };
    for (const CXXBaseSpecifier& base : definition->bases()) {
        const CXXRecordDecl* inner = base.getType()->getAsCXXRecordDecl();
        add(inner, base.getType(), inner->isEmpty() ? "" : "base", layout.getBaseClassOffset(inner).getQuantity());
    }
    for (const FieldDecl* field : definition->fields())
        add(field, field->getType(), memberName(field),
            static_cast<std::int64_t>(layout.getFieldOffset(field->getFieldIndex()) / 8));
    return parts;
}

bool TypeWriter::reaches(QualType type, const RecordDecl* goal, std::set<const RecordDecl*>& seen)
{
    type = m_context.getBaseElementType(type);
    if (isPointerOrReference(type))
        return reaches(type->getPointeeType(), goal, seen);
    const RecordDecl* record = type->getAsRecordDecl();
    const auto leadsThere = [&](const Part& part) { return reaches(part.type, goal, seen); };
    return record
        && (record == goal || (seen.insert(record).second && std::ranges::any_of(partsOf(record), leadsThere)));
}

std::size_t TypeWriter::targetCount(QualType type)
{
    type = m_context.getBaseElementType(type);
    if (isPointerOrReference(type))
        return 1 + targetCount(type->getPointeeType());
    const RecordDecl* record = type->getAsRecordDecl();
    if (!record)
        return 0;
    if (const auto known = m_targetCounts.find(record); known != m_targetCounts.end())
        return known->second;
    std::set<const RecordDecl*> seen;
    std::size_t count = 0;
    if (std::ranges::none_of(partsOf(record), [&](const Part& part) { return reaches(part.type, record, seen); })) {
        for (const Part& part : partsOf(record))
            count += targetCount(part.type);
    }
    return m_targetCounts[record] = count;
}

bool TypeWriter::holdsPointer(QualType type)
{
    type = m_context.getBaseElementType(type);
    const auto holds = [this](const Part& part) { return holdsPointer(part.type); };
    return isPointerOrReference(type)
        || (type->isRecordType() && std::ranges::any_of(partsOf(type->getAsRecordDecl()), holds));
}

std::string TypeWriter::nameOf(QualType type, Where use, std::span<const Space> targets)
{
    if (type->isDependentType() || type->isUndeducedType())
        refuseAt(use, "This depends on a declaration that has an error.");
    if (const auto* enumeration = type->getAs<EnumType>())
        return nameOf(enumeration->getDecl()->getIntegerType(), use);
    if (const RecordDecl* record = type->getAsRecordDecl()) {
        if (!isNativeVector(type))
            return structNamed(record, use, targets);
        nameOf(record->field_begin()->getType(), use);
        return annotationOf(record);
    }
    if (type->isVoidType())
        return "void";
    if (isHandle(type) || type->isNullPtrType())
        return "ulong";
    // OpenCL's bool has no fixed size, and cannot be an argument.
    if (type->isIntegerType() && !type->isBitIntType() && m_context.getTypeSize(type) <= 64)
        return std::string(type->isUnsignedIntegerType() ? "u" : "")
             + std::array{"char", "short", "int", "long"}.at(std::countr_zero(m_context.getTypeSize(type) / 8));
    if (type->isSpecificBuiltinType(BuiltinType::Float))
        return "float";
    if (!type->isSpecificBuiltinType(BuiltinType::Double))
        unsupported(use, "The type " + type.getUnqualifiedType().getAsString());
    m_lacksDoubles = !m_hasDoubles;
    if (m_lacksDoubles)
        refuseAt(use, "This computes in double, which the device lacks. A literal such as 0.5 is one: write 0.5f.");
    m_usesDoubles = true;
    return "double";
}

std::string TypeWriter::pointeeNamed(QualType type, Where use, std::span<const Space> targets)
{
    std::string name = nameOf(type, use, targets), alias = "any_" + name;
    if (!m_mayAlias || type->isIncompleteType() || m_context.getTypeSize(type) < 16 || isNativeVector(type)
        || !isIdentifier(name))
        return name;
    if (const std::string text = fmt::format("typedef {} __attribute__((may_alias)) {};\n\n", name, alias);
        m_definitions.find(text) == std::string::npos) {
        m_definitions += text;
        m_names.add(alias);
    }
    return alias;
}

std::string TypeWriter::declarePlainly(QualType type, std::span<const Space> spaces, std::string name, Where use)
{
    const bool mayAlias = std::exchange(m_mayAlias, false);
    std::string text = declare(type, spaces, std::move(name), use);
    m_mayAlias = mayAlias;
    return text;
}

std::string TypeWriter::declare(QualType type, std::span<const Space> spaces, std::string name, Where use)
{
    for (const ArrayType* array = nullptr; (array = m_context.getAsArrayType(type)); type = array->getElementType()) {
        if (isa<VariableArrayType>(array))
            unsupported(use, "An array whose size is no constant");
        const auto* sized = dyn_cast<ConstantArrayType>(array);
        name += sized ? fmt::format("[{}]", sized->getSize().getLimitedValue()) : "[]";
    }
    const Space own = spaces.empty() ? Space::Global : spaces.front();
    const std::span targets = spaces.subspan(spaces.empty() ? 0 : 1);
    const std::string qualifiers = std::string(keywordOf(own)) + qualifiersOf(type, own);
    if (!isPointerOrReference(type) || isHandle(type)) {
        const bool isPointee = name.starts_with('*') || name.starts_with("(*");
        return std::string(trimmed(fmt::format(
            "{}{} {}", qualifiers, isPointee ? pointeeNamed(type, use, targets) : nameOf(type, use, targets), name)));
    }
    const QualType target = type->getPointeeType();
    name = fmt::format("*{}{}{}", qualifiers, type.isRestrictQualified() ? "restrict " : "", name);
    return declare(target, targets, target->isArrayType() ? "(" + name + ")" : name, use);
}

// Both compilers put a field at the next multiple of its alignment. Where an attribute moved it further, it is padded.
std::string TypeWriter::fieldsText(const RecordDecl* record, std::span<const Space> targets)
{
    const std::int64_t alignment = m_context.getASTRecordLayout(record).getAlignment().getQuantity();
    std::string text;
    std::int64_t end = 0, widest = 1;
    for (const Part& part : partsOf(record)) {
        if (part.name.empty()) {
            requireTranslatable(cast<CXXRecordDecl>(part.declaration));
            continue;
        }
        if (const auto* field = dyn_cast<FieldDecl>(part.declaration); field && field->isBitField())
            unsupported(field, "A bit-field");
        // A constructor sets a constant field by assignment.
        Qualifiers dropped;
        QualType type =
            const_cast<ASTContext&>(m_context).getUnqualifiedArrayType(part.type.getCanonicalType(), dropped);
        type = dropped.hasVolatile() ? type.withVolatile() : type;
        const TypeInfoChars info = m_context.getTypeInfoInChars(type);
        const std::int64_t wanted = info.Align.getQuantity();
        if (part.offset % wanted != 0 || alignment < wanted)
            unsupported(part.declaration, "A packed struct");
        if (!record->isUnion() && part.offset < end)
            unsupported(part.declaration, "A member in the padding of a base class");
        if (!record->isUnion() && part.offset >= end + wanted)
            text += fmt::format("    uchar padding_{}[{}];\n", end, part.offset - end);
        end = part.offset + info.Width.getQuantity();
        widest = std::max(widest, wanted);
        const std::size_t count = std::min(targetCount(type), targets.size());
        Spaces spaces{Space::Private};
        spaces.insert(spaces.end(), targets.begin(), targets.begin() + static_cast<std::ptrdiff_t>(count));
        targets = targets.subspan(count);
        text += fmt::format("    {};\n", declare(type, spaces, part.name, part.declaration));
    }
    return fmt::format("{{\n{}}}{}", text.empty() ? "    uchar unused;\n" : text,
                       alignment > widest ? fmt::format(" __attribute__((aligned({})))", alignment) : "");
}

std::string TypeWriter::structNamed(const RecordDecl* record, Where use, std::span<const Space> targets)
{
    const QualType type = m_context.getRecordType(record);
    Spaces spaces(targets.begin(), targets.end());
    spaces.resize(targetCount(type), Space::Global);
    std::ranges::replace_if(
        spaces, [](Space space) { return space == Space::Unknown || space >= Space::FirstTarget; }, Space::Global);
    if (const auto known = m_structs.find({record, spaces}); known != m_structs.end())
        return known->second;
    m_unit.requireSound(record);
    const std::string spelling = type.getAsString(m_context.getPrintingPolicy());
    if (!record->getDefinition())
        refuseAt(use, "{} is not defined.", spelling);
    const bool isLambda = record->isLambda();
    std::string wanted = isLambda                                ? "lambda"
                       : spelling.find('(') != std::string::npos ? "unnamed"
                                                                 : identifierFrom(spelling);
    if (isInToolkit(record) && !isLambda)
        wanted = std::string(renamedPrefix)
               + (spelling.find("::") == std::string::npos ? replaced(replaced(wanted, "__nv_", ""), "__", "")
                                                           : cuda::nameOf(record));
    for (const Space space :
         std::ranges::count(spaces, Space::Global) == std::ssize(spaces) || isLambda ? Spaces() : spaces)
        wanted += fmt::format("_{}", space == Space::Private ? "private" : trimmed(keywordOf(space)));
    const char* tag = record->isUnion() ? "union" : "struct";
    const std::string name = m_names.claim(wanted);
    m_structs[{record, spaces}] = fmt::format("{} {}", tag, name); // for a field that points to its own kind
    try {
        requireTranslatable(cast<CXXRecordDecl>(record));
        const std::string fields = fieldsText(record, spaces);
        m_definitions += fmt::format("typedef {0} {1} {2} {1};\n\n", tag, name, fields);
    } catch (const Refusal& refusal) {
        m_structs.erase({record, spaces});
        throw isInLibrary(record) ? Refusal(use, refusal.what()) : refusal;
    }
    return m_structs[{record, spaces}] = name;
}

// OpenCL spreads a lone number over a vector's lanes, so no brace is left out.
std::string TypeWriter::zeroOf(QualType type, Where use)
{
    if (isNativeVector(type))
        return fmt::format("({})(0)", nameOf(type, use));
    if (const ArrayType* array = m_context.getAsArrayType(type))
        return "{" + zeroOf(array->getElementType(), use) + "}";
    if (!type->isRecordType())
        return "0";
    for (const Part& part : partsOf(type->getAsRecordDecl())) {
        if (!part.name.empty())
            return "{" + zeroOf(part.type, use) + "}";
    }
    return "{0}";
}

std::string TypeWriter::constantOf(const APValue& value, QualType type, Where use)
{
    if (value.isInt() || value.isFloat())
        return literalOf(value).text;
    if (!value.hasValue() || (value.isUnion() && !value.getUnionField()))
        return zeroOf(type, use);
    std::vector<std::string> texts;
    if (value.isArray()) {
        const QualType element = m_context.getAsArrayType(type)->getElementType();
        for (unsigned i = 0; i < value.getArrayInitializedElts(); ++i)
            texts.push_back(constantOf(value.getArrayInitializedElt(i), element, use));
        const std::string rest = value.hasArrayFiller() ? constantOf(value.getArrayFiller(), element, use) : "";
        if (rest.find_first_not_of("{}0.ulf, ") != std::string::npos)
            texts.resize(value.getArraySize(), rest);
    } else if (value.isUnion()) {
        const Part& part = partsOf(type->getAsRecordDecl()).at(value.getUnionField()->getFieldIndex());
        texts.push_back(fmt::format(".{} = {}", part.name, constantOf(value.getUnionValue(), part.type, use)));
    } else if (value.isStruct()) {
        for (unsigned i = 0; const Part& part : partsOf(type->getAsRecordDecl())) {
            const unsigned bases = value.getStructNumBases();
            if (!part.name.empty())
                texts.push_back(
                    constantOf(i < bases ? value.getStructBase(i) : value.getStructField(i - bases), part.type, use));
            ++i;
        }
    } else {
        unsupported(use, "A pointer outside a function");
    }
    return texts.empty()        ? zeroOf(type, use)
         : isNativeVector(type) ? fmt::format("({})({})", nameOf(type, use), fmt::join(texts, ", "))
                                : fmt::format("{{{}}}", fmt::join(texts, ", "));
}

// NVIDIA ignores alignment attributes on a parameter, and uses only the type that the parameter points to.
std::string TypeWriter::alignedFor(QualType element, int alignment, Where use)
{
    const std::string fields =
        fmt::format("{}; {} alignment;", declarePlainly(element, std::array{Space::Private}, "element", use),
                    alignment > 64 ? "ulong16" : fmt::format("uint{}", alignment / 4));
    std::string name = fmt::format("{}{}", alignedPrefix, identifierFrom(fields));
    if (!m_names.has(name))
        m_definitions += fmt::format("typedef union {{ {} }} {};\n\n", fields, m_names.claim(name));
    return name;
}

void TypeWriter::addAliases()
{
    for (const Decl* declaration : m_unit.outline().declarations) {
        if (!isa<TypedefNameDecl, EnumDecl>(declaration) || declaration->isInvalidDecl())
            continue;
        const QualType type = m_context.getTypeDeclType(cast<TypeDecl>(declaration));
        const std::string name = cuda::nameOf(cast<TypeDecl>(declaration));
        const bool isUsable =
            m_structs.contains({type->getAsRecordDecl(), {}}) || isNativeVector(type) || isNumber(type);
        if (!isUsable || !isIdentifier(name) || m_names.unused(name) != name)
            continue;
        try {
            const std::string meaning = nameOf(type, declaration);
            m_definitions += fmt::format("typedef {} {};\n\n", meaning, m_names.claim(name));
        } catch (const Refusal&) { // The device lacks the type, and no kernel uses it.
            m_lacksDoubles = false;
        }
    }
}

} // namespace kiln::cuda
