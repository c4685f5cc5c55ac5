#include "core/formats/importing/capture_folder.h"
#include "core/formats/importing/python.h"
#include "core/formats/importing/sim_reader.h"
#include "core/formats/importing/t1_file.h"
#include "core/model/expression.h"
#include "core/model/limits.h"
#include "core/model/text.h"
#include "tests/fuzz/harness.h"

// Other tools' files. The first character tells which: { for T1, > for one of its Python expressions, a form feed for
// a captured launch, and any other for a .sim file.

namespace kiln::fuzz {
namespace {

/// Each letter of the kernel's name stands for a parameter.
Parameter parameterFor(char letter)
{
    using Kind = Parameter::Kind;
    switch (letter) {
    case 'v': return {"v", "int2", Kind::Value};
    case 'l': return {"l", "float*", Kind::Pointer, AddressSpace::Local};
    case 's': return {"s", "Body*", Kind::Pointer, AddressSpace::Constant};
    case 'i': return {"i", "image2d_t", Kind::Image};
    default: return {"g", "float*", Kind::Pointer, AddressSpace::Global};
    }
}

void readSimFile(std::string_view input)
{
    SimReader reader(input);
    const SimLaunch launch = reader.launch();
    for (const char letter : launch.kernel) {
        const SimArgument argument = reader.argument(parameterFor(letter));
        if (argument.size <= limits::MiB / 16) // a few characters may rightly ask for more
            expect(argument.bytes().size() == argument.size, "An argument has another size than it says.");
    }
    reader.finish();
}

/// Each file is a form feed, its name on a line, and its contents.
void readCaptureFolder(std::string_view input)
{
    const InputFolder folder;
    for (const std::string& file : split(input, '\f')) {
        const std::size_t end = file.find('\n');
        const std::string name = file.substr(0, end);
        const std::size_t slash = name.starts_with("Pre/") || name.starts_with("Post/") ? name.find('/') + 1 : 0;
        const std::string plain = replaced(name.substr(slash), ".", "");
        if (end < 200 && isIdentifier(plain) && plain != "Pre" && plain != "Post")
            folder.write(name, file.substr(end + 1));
    }
    readCapture(folder.path());
}

void translateExpression(std::string_view input)
{
    const PythonNames names{{"a", {.text = "a", .isUnsigned = true}},
                            {"b", {.text = "b"}},
                            {"r", {PythonValue::Kind::Real, "r"}},
                            {"t", {PythonValue::Kind::TextParam, "t"}}};
    if (const PythonValue value = translatePython(input, names); value.isNumber())
        evaluate(value.text, {.numbers = {{"a", 6}, {"b", -4}, {"r", 0.5}}});
}

} // namespace

void feedImporter(std::string_view input)
{
    if (input.starts_with('{'))
        parseT1(input);
    else if (input.starts_with('>'))
        translateExpression(input.substr(1));
    else if (input.starts_with('\f'))
        readCaptureFolder(input);
    else
        readSimFile(input);
}

} // namespace kiln::fuzz
