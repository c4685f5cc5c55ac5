#pragma once

namespace kiln {

template<typename Type>
struct ControllerRef;

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are declared, not evaluated.
#define KILN_CONTROLLER(Type, name)                                                                                    \
    class Type;                                                                                                        \
    template<>                                                                                                         \
    struct ControllerRef<Type>                                                                                         \
    {                                                                                                                  \
        Type& name;                                                                                                    \
    }
// NOLINTEND(bugprone-macro-parentheses)

KILN_CONTROLLER(Document, document);
KILN_CONTROLLER(DeviceList, devices);
KILN_CONTROLLER(InspectionController, inspection);
KILN_CONTROLLER(RunController, runs);
KILN_CONTROLLER(ReplayController, replay);
KILN_CONTROLLER(DataController, data);
KILN_CONTROLLER(CheckController, checks);
KILN_CONTROLLER(ProfileController, profiles);
KILN_CONTROLLER(DebugController, debugger);
KILN_CONTROLLER(TuningController, tuning);
KILN_CONTROLLER(VariantController, variants);
KILN_CONTROLLER(HistoryController, history);
KILN_CONTROLLER(RecordingController, recordings);
KILN_CONTROLLER(Navigation, navigation);

#undef KILN_CONTROLLER

/// References to the controllers that a widget needs: `Controllers<Document, RunController>` has the members `document`
/// and `runs`. It converts from any larger set, so a panel passes its own to its parts, and a missing one does not
/// compile.
template<typename... Types>
struct Controllers : ControllerRef<Types>...
{
    Controllers(Types&... controllers)
        : ControllerRef<Types>{controllers}...
    {
    }

    template<typename... More>
    Controllers(const Controllers<More...>& more)
        : ControllerRef<Types>(static_cast<const ControllerRef<Types>&>(more))...
    {
    }
};

} // namespace kiln
