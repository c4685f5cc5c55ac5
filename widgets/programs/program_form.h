#pragma once

#include "widgets/programs/program_drafts.h"

#include <QWidget>

class QCheckBox;
class QComboBox;
class QFormLayout;
class QLineEdit;
class QListWidget;
class QPlainTextEdit;

namespace kiln {

class Message;

/// The fields of one program. Each writes to its draft as it is edited, so a field that is left alone changes nothing.
class ProgramForm : public QWidget
{
    Q_OBJECT

public:
    explicit ProgramForm(ProgramDrafts& drafts);

    void load(std::size_t index);
    /// Shows a message under one field, and none under the others.
    void showProblem(const std::string& field, const QString& message);
    void focusName();

signals:
    void edited();

private:
    enum Kind { Sources, Spirv, Binary };

    void addField(const std::string& key, const QString& label, QWidget* field, QWidget* button = nullptr);
    QWidget* browseButton(const QString& name, QPlainTextEdit* field);
    void browse(QPlainTextEdit* field);
    void connectFields();
    void change(const std::function<void(ProgramSpec&)>& apply);
    void takeFiles(ProgramSpec& spec) const;
    void takeLinks(ProgramSpec& spec) const;
    void loadLinks();
    void showRows();

    struct Row
    {
        QWidget* box;
        Message* problem;
    };

    ProgramDrafts& m_drafts;
    std::size_t m_index = 0;
    bool m_isLoading = false;

    QFormLayout* m_layout;
    std::map<std::string, Row> m_rows;
    QLineEdit* m_name;
    QComboBox* m_kind;
    QPlainTextEdit *m_files, *m_defines, *m_typedefs, *m_include;
    QCheckBox* m_template;
    QLineEdit* m_options;
    QListWidget* m_links;
    Message* m_dropped;
    int m_shownKind = Sources;
    std::map<int, QString> m_filesByKind; ///< the file for each kind, restored when the user switches back
};

} // namespace kiln
