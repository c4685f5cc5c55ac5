#pragma once

#include "core/model/workspace.h"
#include "core/session/delay.h"

#include <QWidget>

class QGridLayout;
class QLineEdit;

namespace kiln {

class Document;
class Message;

/// Edits the workspace's `tune` entry: values for any param, conditions, and the tolerance.
class SpaceForm : public QWidget
{
    Q_OBJECT

public:
    explicit SpaceForm(Document& document);

signals:
    /// The size of the space, or what is wrong with it.
    void measured(const QString& text, bool isProblem);
    void startWanted();

protected:
    void showEvent(QShowEvent* event) override;

private:
    struct Row
    {
        std::string key; ///< the place within the `tune` entry
        QLineEdit* field;
        Message* problem;
    };

    void follow();
    void rebuild(const std::vector<std::string>& keys);
    QLineEdit* addRow(const QString& label, const std::string& key);
    void take(const std::string& key, const std::string& text);
    void measure();

    Document& m_document;
    QWidget* m_content = nullptr;
    QGridLayout* m_grid = nullptr;
    std::vector<Row> m_rows;
    std::vector<std::string> m_keys;
    Delay m_pause{150};
};

} // namespace kiln
