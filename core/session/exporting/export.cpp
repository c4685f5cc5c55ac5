#include "core/session/exporting/export.h"
namespace kiln {
Exchanged exportWorkspace(const ExportRequest&, Pipeline&, const Job&, const Target*, const Control&)
{
    refuse("todo");
}
} // namespace kiln
