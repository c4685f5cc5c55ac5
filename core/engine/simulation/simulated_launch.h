#pragma once

#include "core/engine/simulation/plugin_api.h"
#include "core/model/plan.h"
#include "core/model/program.h"

namespace kiln {

struct SimulatedLaunch
{
    struct Argument
    {
        std::string parameter;
        BufferLayout layout; ///< under the name that the buffer has now
        std::uint64_t address = 0; ///< 0 for an image
    };

    StepInstance instance;
    std::string kernel;
    LaunchValues values;
    std::vector<Argument> buffers;
    const BuildUnits* units = nullptr;
    plugin_api::PluginApi* plugin = nullptr; ///< null without the plugin

    /// Converts a site to the user's path and to the launch's number of dimensions.
    Site forUser(Site site) const;
    Shape forUser(Shape id) const;
};

} // namespace kiln
