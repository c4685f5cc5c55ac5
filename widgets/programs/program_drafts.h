#pragma once

#include "core/model/error.h"
#include "core/sources/job.h"

namespace kiln {

/// A workspace's programs while they are being edited. Each has a key that outlasts any renaming, and links hold keys.
class ProgramDrafts
{
public:
    struct Draft
    {
        std::string key;
        ProgramSpec spec;
    };

    struct Problem
    {
        std::size_t index = 0;
        std::string field; ///< the workspace's key, or "name"
        std::string message;
    };

    explicit ProgramDrafts(Job job);

    const Job& job() const { return m_job; }
    const std::vector<Draft>& all() const { return m_drafts; }
    ProgramSpec& at(std::size_t index) { return m_drafts.at(index).spec; }

    void add();
    void remove(std::size_t index);

    /// The first thing that would stop a build on any device.
    std::optional<Problem> firstProblem() const;
    /// Replaces the programs. Launches follow one that was renamed.
    void applyTo(Workspace& workspace) const;

private:
    const Draft* find(const std::string& key) const;
    void check(const Workspace& workspace, const ProgramSpec& program) const;

    Job m_job;
    std::vector<Draft> m_drafts;
    int m_added = 0;
};

} // namespace kiln
