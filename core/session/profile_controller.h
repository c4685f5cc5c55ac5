#pragma once

#include "core/session/run_controller.h"
#include "core/tools/profiling/profiler.h"

namespace kiln {

/// The window's profile, the one that it is compared with, and what the user has chosen of it.
class ProfileController : public QObject
{
    Q_OBJECT

public:
    /// The result of a further run, which is made only when it is asked for.
    template<typename Value>
    struct Detail
    {
        std::optional<Value> value;
        std::string problem;
    };

    struct State
    {
        std::optional<Profile> profile;
        std::optional<Profile> baseline; ///< the pinned profile, or else the one before
        bool isPinned = false;
        bool isUnderWay = false;
        Outcome outcome; ///< of the last attempt; the profile is an earlier one's if that made none
        std::string device; ///< the id of the profile's
        std::uint64_t revision = 0; ///< of the document
        std::vector<std::string> buffers; ///< whose touches can be mapped
        Detail<TouchMap> touches;
        Detail<std::vector<GroupTimeline>> timelines;
    };

    ProfileController(Document& document, DeviceList& devices, RunController& runs);

    void profile();
    /// One of gpuArchitectureNames, or empty for the device's own. It profiles again if there is a profile.
    void setArchitecture(std::string name);
    void setPinned(bool isPinned);
    /// These need a current profile.
    void mapTouches(const std::string& buffer);
    void timeGroups();
    void measureCeilings();

    const State& state() const { return m_state; }
    const std::string& architecture() const { return m_architecture; }
    /// Whether there is a profile, and it is of the document as it is now.
    bool isCurrent() const { return m_state.profile && m_state.revision == m_document.revision(); }
    /// The baseline, unless it is modelled for another architecture.
    const Profile* baseline() const;

    /// The editor's margin shows this one of lineFigures(), or nothing.
    std::optional<std::size_t> marginFigure() const { return m_marginFigure; }
    void setMarginFigure(std::optional<std::size_t> figure);

signals:
    void began();
    void changed();
    void detailChanged();
    void marginChanged();
    /// The user has clicked on an access in the source.
    void accessChosen(const kiln::CountedAccess& access);

private:
    void take(ProfileReport& result, std::uint64_t revision);
    void abandon();
    void recallCeilings();
    template<typename Value, typename Work>
    void observe(Detail<Value>& detail, Work work);

    Document& m_document;
    DeviceList& m_devices;
    RunController& m_runs;
    State m_state;
    std::optional<Target> m_target; ///< the profile's
    std::string m_architecture;
    std::optional<std::size_t> m_marginFigure = 0;
};

} // namespace kiln
