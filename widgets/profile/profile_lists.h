#pragma once

#include "core/tools/profiling/profile.h"

#include <QTreeWidget>

namespace kiln {

/// A row of a profile's advice or lines, which may stand for a place and for an access there.
struct ProfileRow : QTreeWidgetItem
{
    static const ProfileRow* of(const QTreeWidgetItem* item) { return dynamic_cast<const ProfileRow*>(item); }

    CodeSite site;
    std::optional<AccessProfile> access; ///< only one that was seen
    bool isAccess = false; ///< and not the line that has it
};

QTreeWidget* makeAdviceList();
/// `baseline` may be null.
void showAdvice(QTreeWidget& tree, const Profile& profile, const Profile* baseline);

QTreeWidget* makeLineList();
void showLines(QTreeWidget& tree, const Profile& profile, const Profile* baseline);

} // namespace kiln
