#pragma once

#include "core/model/error.h"
#include "core/model/workspace.h"

#include <QCoreApplication>

class QCheckBox;
class QComboBox;
class QLabel;
class QLineEdit;
class QPushButton;
class QScrollArea;
class QWidget;

namespace kiln {

class DraftDialog;
class FieldTree;

/// A dialog's rows for a buffer's initial contents, or for what a check expects.
class InitFields
{
    Q_DECLARE_TR_FUNCTIONS(InitFields)

public:
    /// `key` is "init" or "expect". Only the latter can be one of the `others`.
    InitFields(DraftDialog& dialog, const QString& label, std::string key, Init init, const QStringList& others = {});

    /// Returns untouched fields as they were given. Throws an Error if no workspace could hold the result.
    Init init() const;
    /// The file's path if the init is a file, and otherwise empty.
    std::string path() const;

    void setElementType(const Type& type);
    void setZerosTitle(const QString& title);
    /// Returns what is left for the dialog to show: nothing, if the problem lies in one of the value's fields.
    Outcome takeProblem(const Outcome& problem);

private:
    std::size_t formIndex() const;
    void showForm();
    void showRows();
    void browse();

    DraftDialog& m_dialog;
    std::string m_key;
    Init m_given;
    Value m_fill;
    QComboBox* m_form;
    QComboBox* m_other;
    QComboBox* m_variant;
    std::array<QLineEdit*, 3> m_fields{};
    std::array<QWidget*, 3> m_rows{}; ///< the first holds its field and a button
    std::array<QLabel*, 3> m_labels{};
    QPushButton* m_browse;
    QCheckBox* m_cycle;
    QWidget* m_fillRow;
    QScrollArea* m_fillParts;
    FieldTree* m_tree = nullptr;
};

} // namespace kiln
