#include "core/session/building/translations.h"

#include "core/formats/files.h"
#include "core/model/error.h"

namespace kiln {

void saveTranslation(const SourceFile& translation, const std::filesystem::path& path,
                     const std::vector<std::string>& inputs)
{
    if (extensionOf(path) != ".cl")
        refuse("A translation's name ends in .cl, and {} does not.", path.string());
    for (const std::string& file : inputs) {
        if (std::error_code missing; std::filesystem::equivalent(path, file, missing))
            refuse("The build reads {}, so the translation cannot replace it. Choose another name.", file);
    }
    writeText(path, {translation.text});
}

} // namespace kiln
