#pragma once

#include "core/model/error.h"
#include "core/model/signature.h"
#include "core/model/workspace.h"
#include "widgets/common/controllers.h"

#include <QWidget>

class QGridLayout;
class QLineEdit;
class QPushButton;

namespace kiln {

class BufferField;
class ElidedLabel;
class FieldTree;
class Message;
class SamplerField;
struct Turns;

/// A row for each of a kernel's parameters and for the launch's sizes. Every keystroke edits the document.
class LaunchForm : public QWidget
{
    Q_OBJECT

public:
    using Context = Controllers<Document, DeviceList, InspectionController, RunController, Navigation>;

    LaunchForm(const Context& context, std::size_t launch, KernelInfo kernel);

    bool isFor(std::size_t launch, const KernelInfo& kernel) const;

    /// Returns whether one of the rows shows the problem.
    bool refresh(const LaunchEntry& entry, const Turns& turns, const Outcome& problem);

    /// The position of the pointer or image parameter whose row holds this point.
    std::optional<std::size_t> bufferArgumentAt(QPoint point) const;
    void markDropTarget(std::optional<std::size_t> position);

private:
    struct Row
    {
        std::string place; ///< within the launch: "global", "args.n"
        // Exactly one of these four is set.
        QLineEdit* text = nullptr;
        BufferField* buffer = nullptr;
        SamplerField* sampler = nullptr;
        FieldTree* tree = nullptr;
        ElidedLabel* value = nullptr;
        QWidget* guessMark = nullptr;
        Message* problem = nullptr;
    };

    Row& addRow(std::string place, const QString& name, const QString& type, QWidget* field, QWidget* button = nullptr);
    void addArgument(std::size_t position);
    void addTree(std::size_t position);
    void addSize(const std::string& field, const QString& placeholder);
    const Value* argument(std::size_t position) const;
    /// Consecutive edits of the same `place` are undone together.
    void edit(const std::string& place, const std::function<void(LaunchSpec&)>& change);
    /// `key` is that of the field to set, if the argument is an object around its value.
    void editArgument(std::size_t position, const std::string& place, const std::string& key, Value value);
    void showArgument(const Row& row, const Parameter& parameter, const Value* value, const Turns& turns) const;
    void roundUp();

    Context m_context;
    std::size_t m_launch;
    KernelInfo m_kernel;
    QGridLayout* m_grid;
    std::vector<Row> m_rows; ///< the parameters, then the sizes
    Message* m_groups;
    QPushButton* m_roundUp;
    std::vector<Formula> m_rounded; ///< the global size that it would set
};

} // namespace kiln
