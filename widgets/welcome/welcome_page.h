#pragma once

#include "core/sources/shipped.h"

#include <QScrollArea>

class QBoxLayout;
class QButtonGroup;

namespace kiln {

class WelcomeCard;
class Document;

/// Where to start: templates, recent files and the gallery of examples.
class WelcomePage : public QScrollArea
{
    Q_OBJECT

public:
    explicit WelcomePage(const Document& document);

    /// Makes the page anew, and gives the focus to its first choice.
    void refresh();

signals:
    void browsingRequested();
    void recordingRequested();
    void fileRequested(const QString& path);
    void templateRequested(const kiln::Sample& sample);
    void exampleRequested(const kiln::Sample& sample);
    /// The user goes back to the open document.
    void dismissed();

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    template<typename Action>
    WelcomeCard* enlist(WelcomeCard* card, Action action);
    void addStart(QBoxLayout& column);
    void addRecent(QBoxLayout& column);
    void addGallery(QBoxLayout& column, Sample::Kind kind, const QString& title, const QString& hint);

    const Document& m_document;
    QButtonGroup* m_cards; ///< so that the arrow keys move among them by their places
};

} // namespace kiln
