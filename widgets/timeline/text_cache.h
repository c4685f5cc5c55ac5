#pragma once

#include <QFont>
#include <QStaticText>

#include <string>
#include <unordered_map>

class QPainter;

namespace kiln {

/// Labels that are laid out once. Shaping a text costs several times as much as drawing it, and a frame has hundreds.
class TextCache
{
public:
    /// Call this before each frame.
    void begin(const QFont& font);

    int widthOf(const std::string& text) { return entry(text).width; }
    /// Centres it between the top and the bottom of `row`.
    void draw(QPainter& painter, int x, const QRect& row, const std::string& text);
    /// Returns as much of a text as fits, with an ellipsis, or an empty string if too little fits to be useful.
    const std::string& elided(const std::string& text, int width);

private:
    struct Entry
    {
        QStaticText text;
        int width = 0;
        std::unordered_map<int, std::string> shorter; ///< by the room for them
    };

    Entry& entry(const std::string& text);

    QFont m_font;
    int m_height = 0;
    std::unordered_map<std::string, Entry> m_entries;
};

} // namespace kiln
