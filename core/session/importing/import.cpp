#include "core/session/importing/import.h"
namespace kiln {
Exchanged importWorkspace(const std::filesystem::path&, const std::filesystem::path&, bool, const Control&)
{
    refuse("todo");
}
} // namespace kiln
