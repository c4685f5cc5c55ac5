#include "widgets/common/navigation.h"

#include "core/session/document.h"

namespace kiln {

Navigation::Navigation(Document& document)
    : QObject(&document)
{
    connect(&document, &Document::opened, this, [this] { m_currentLaunch = 0; });
}

void Navigation::selectLaunch(std::size_t number)
{
    if (std::exchange(m_currentLaunch, number) != number)
        emit currentLaunchChanged();
}

void Navigation::moveCaret(const std::string& path, int line)
{
    if (std::exchange(m_caret, {path, line}) != m_caret)
        emit caretMoved();
}

} // namespace kiln
