#include "core/building/translations.h"

#include "core/formats/files.h"
#include "core/formats/outputs/saved_files.h"
#include "core/model/error.h"

namespace kiln {

void checkTranslationName(const std::filesystem::path& path)
{
    if (extensionOf(path) != ".cl")
        refuse("A translation's name ends in .cl, and {} does not.", path.string());
}

void saveTranslation(const SourceFile& translation, const std::filesystem::path& path)
{
    checkTranslationName(path);
    writeText(path, {withChecksum(translation.text)});
}

} // namespace kiln
