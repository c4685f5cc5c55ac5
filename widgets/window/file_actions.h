#pragma once

#include <QObject>

class QMenu;
class QWidget;

namespace kiln {

class Document;
struct Sample;

/// Opening and saving, with the dialogs that they need.
class FileActions : public QObject
{
    Q_OBJECT

public:
    FileActions(Document& document, QWidget* window);

    /// Each of these first asks about unsaved changes.
    void open(const QString& path);
    void chooseAndOpen();
    void createKernel(const Sample& pattern);
    void openExample(const Sample& example);

    /// Makes an empty file for the open document to use, and returns its path; empty if there is none.
    std::string createSource();

    /// These return whether all is saved now.
    bool save();
    bool saveWorkspaceAs();
    /// Whether the document may go: it is saved, or the user lets it go.
    bool confirmLeaving();

    void attachRecent(QMenu* menu);
    void attachTemplates(QMenu* menu);

    QString chooseNewFile(const QString& title, const QString& suggestion, const QString& filter,
                          const QString& suffix);
    QString folder() const;

    /// Does work with files, and reports how it went.
    bool tryTo(const std::function<void()>& work);

signals:
    void succeeded();
    void failed(const QString& message);

private:
    void load(const QString& path);

    Document& m_document;
    QWidget* m_window;
};

} // namespace kiln
