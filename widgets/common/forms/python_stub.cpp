#include "widgets/common/forms/python_stub.h"

#include "core/formats/files.h"
#include "core/model/text.h"
#include "core/session/document.h"
#include "widgets/common/navigation.h"

namespace kiln {

void openPythonOf(const Controllers<Document, Navigation>& context, const Init& init, const std::string& buffer)
{
    const auto* python = std::get_if<Init::Python>(&init.form);
    if (!python)
        return;
    const Document& document = context.document;
    const Workspace& workspace = document.workspace();
    const BufferSpec* own = findNamed(workspace.buffers, buffer);
    const bool isInput = own && own->init == init;
    std::vector<std::string> parameters = isInput ? namesOf(workspace.params) : std::vector<std::string>();
    for (const BufferSpec& other : workspace.buffers) {
        if (!isInput && other.init != Init() && isIdentifier(other.name))
            parameters.push_back(other.name == "in" ? "in_" : other.name);
    }
    const std::string path = document.resolve(python->path);
    attempt([&] { // Validating the workspace reports a file that could not be made.
        if (!std::filesystem::exists(path))
            writeText(path, {fmt::format(R"(import numpy as np


# A parameter gets the first contents of the buffer with its name, or the value of the param.
def {}({}):
    raise NotImplementedError("Return the buffer's contents as an array.")
)",
                                         python->function, fmt::join(parameters, ", "))});
        emit context.navigation.sourceRequested(path, 0, 0);
    });
}

} // namespace kiln
