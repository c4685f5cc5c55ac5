#include "widgets/common/forms/buffer_dialog.h"

#include "core/edits/buffer_edits.h"
#include "core/edits/data_edits.h"
#include "core/formats/data/data_file.h"
#include "core/model/text.h"
#include "core/model/workspace_text.h"
#include "core/session/run_controller.h"
#include "widgets/common/forms/draft_dialog.h"
#include "widgets/common/forms/fields.h"
#include "widgets/common/forms/init_fields.h"
#include "widgets/common/forms/python_stub.h"
#include "widgets/common/labels.h"
#include "widgets/common/navigation.h"

#include <QComboBox>
#include <QLineEdit>

namespace kiln {
namespace {

enum KindChoice { PlainChoice, SubBufferChoice, SvmChoice, FineSvmChoice, ImageChoice, ImageArrayChoice };

KindChoice kindOf(const BufferSpec& buffer)
{
    if (buffer.image)
        return buffer.isArray ? ImageArrayChoice : ImageChoice;
    if (!buffer.parent.empty())
        return SubBufferChoice;
    return buffer.memory == MemoryKind::Buffer ? PlainChoice
         : buffer.memory == MemoryKind::Svm    ? SvmChoice
                                               : FineSvmChoice;
}

/// The programs' own types come first, since there are many built-in ones.
QStringList typeNames(const Programs& programs)
{
    QStringList names;
    for (const ProgramInfo& program : programs) {
        for (const NamedType& declared : program.types) {
            if (!declared.type.isOpaque())
                names << qt(declared.name);
        }
    }
    for (const std::string& name : builtinTypeNames())
        names << qt(name);
    names.removeDuplicates();
    return names;
}

std::string sizeOf(const BufferLayout& layout)
{
    const std::string count = plural(layout.count(), layout.image ? "pixel" : "element");
    return fmt::format("{}{} of {} = {}", layout.shape.size() > 1 ? formatShape(layout.shape) + ": " : "", count,
                       plural(layout.type.size, "byte"), formatBytes(layout.bytes()));
}

class BufferDialog : public DraftDialog
{
public:
    /// A new buffer has no `ownName`.
    BufferDialog(const BufferFormContext& context, BufferSpec buffer, std::string ownName,
                 std::optional<std::size_t> position, QWidget* parent)
        : DraftDialog(context, ownName.empty() ? tr("New Buffer") : tr("Buffer %1").arg(qt(ownName)), parent)
        , m_navigation(context.navigation)
        , m_given(std::move(buffer))
        , m_ownName(std::move(ownName))
        , m_image(m_given.image.value_or(ImageFormat{"RGBA", "float"}))
    {
        addFields();
        m_init.emplace(*this, tr("Starts &as"), "init", m_given.init);
        m_path = m_init->path();
        for (QLineEdit* field : {m_name, m_offset, m_shape})
            connect(field, &QLineEdit::textEdited, this, &BufferDialog::revise);
        for (QComboBox* chooser : {m_kind, m_parent, m_type})
            connect(chooser, &QComboBox::currentTextChanged, this, &BufferDialog::revise);
        connect(m_format, &QComboBox::textActivated, this, [this](const QString& text) {
            m_image = {text.section(' ', 0, 0).toStdString(), text.section(' ', 1).toStdString()};
            revise();
        });
        connect(this, &QDialog::accepted, this, [this, position] { apply(position); });
        if (const Target* current = context.devices.current()) {
            const auto ask = [target = *current](const TaskContext& task) {
                return target.driver->ask(ipc::GetImageFormats{target.device.index}, {task.stop()}).formats;
            };
            const auto take = [this](const ImageFormats& formats, const Outcome&) {
                m_formats = formats;
                revise();
            };
            context.runs.ask(ask, take).detach(this);
        }
        (m_ownName.empty() ? m_name : m_shape)->setFocus();
        (m_ownName.empty() ? m_name : m_shape)->selectAll();
    }

    void revise() override
    {
        const KindChoice kind = chosenKind();
        followFile();
        setShown(m_parent, kind == SubBufferChoice);
        setShown(m_offset, kind == SubBufferChoice);
        setShown(m_type, kind < ImageChoice);
        setShown(m_format, kind >= ImageChoice);
        m_type->lineEdit()->setPlaceholderText(kind == SubBufferChoice ? tr("the parent's")
                                               : m_path.empty()        ? ""
                                                                       : tr("the file's"));
        m_shape->setPlaceholderText(m_path.empty() ? tr("slowest axis first, as H, W") : tr("the file's"));
        m_init->setZerosTitle(kind == SubBufferChoice ? tr("Its parent's contents") : QString());
        m_init->setElementType(elementTypeOf(outline(), workspace(), context().inspection.programs()));

        BufferSpec buffer;
        if (const Outcome outcome = attempt([&] { buffer = draft(); }); !outcome.ok())
            return refuseDraft(outcome);
        buffer.name = m_ownName.empty() ? buffer.name : m_ownName; // by which its sub-buffers know it
        attemptTrial(trialOf({buffer}), joinPlace("buffers", buffer.name));
    }

private:
    const Workspace& workspace() const { return context().document.workspace(); }
    KindChoice chosenKind() const { return static_cast<KindChoice>(m_kind->currentIndex()); }

    void addFields()
    {
        m_name->setText(qt(m_given.name));
        m_kind->addItems({tr("Buffer"), tr("Sub-buffer"), tr("Shared virtual memory, coarse-grained"),
                          tr("Shared virtual memory, fine-grained"), tr("Image"), tr("Image array")});
        m_kind->setCurrentIndex(kindOf(m_given));
        for (const BufferSpec& other : workspace().buffers) {
            if (other.name != m_ownName && !other.image)
                m_parent->addItem(qt(other.name));
        }
        if (!m_given.parent.empty())
            m_parent->setCurrentIndex(m_parent->findText(qt(m_given.parent)));
        m_offset->setText(qt(m_given.offset));
        m_offset->setPlaceholderText(tr("0, in the parent's elements"));
        m_type->addItems(typeNames(context().inspection.programs()));
        const QString type = m_given.image ? "float" : qt(m_given.type);
        m_type->setCurrentIndex(m_type->findText(type));
        m_type->setEditText(type);
        m_shape->setText(qt(joinFormulas(m_given.shape)));

        addField(tr("&Name"), m_name, "name");
        addField(tr("&Kind"), m_kind, "memory");
        addField(tr("&Parent"), m_parent, "parent");
        addField(tr("O&ffset"), m_offset, "offset");
        addField(tr("&Type"), m_type, "type");
        addField(tr("Fo&rmat"), m_format, "image");
        addField(tr("&Shape"), m_shape, "shape");
        addField(tr("Size"), m_size);
    }

    /// The draft without its name and contents.
    BufferSpec outline() const
    {
        const KindChoice kind = chosenKind();
        BufferSpec buffer{.note = m_given.note, .isArray = kind == ImageArrayChoice};
        buffer.shape = splitFormulas(textOf(m_shape));
        if (kind >= ImageChoice)
            buffer.image = m_image;
        else
            buffer.type = textOf(m_type->lineEdit());
        buffer.memory = kind == kindOf(m_given) ? m_given.memory
                      : kind == SvmChoice       ? MemoryKind::Svm
                      : kind == FineSvmChoice   ? MemoryKind::FineSvm
                                                : MemoryKind::Buffer;
        if (kind == SubBufferChoice) {
            buffer.parent = m_parent->currentText().toStdString();
            buffer.offset = textOf(m_offset);
        }
        return buffer;
    }

    BufferSpec draft() const
    {
        BufferSpec buffer = outline();
        buffer.name = m_name->isModified() ? textOf(m_name) : m_name->text().toStdString();
        at("name", [&] { checkBufferName(workspace(), buffer.name, m_ownName); });
        if (chosenKind() == SubBufferChoice && buffer.parent.empty())
            at("parent", [] { refuse("A sub-buffer is a part of another buffer. Choose one, or make it first."); });
        buffer.init = m_init->init();
        return buffer;
    }

    /// A file that is newly given brings its own shape, and a picture its own format.
    void followFile()
    {
        if (std::exchange(m_path, m_init->path()) == m_init->path() || !isDataFile(m_path))
            return;
        if (!m_shape->isModified() && (m_given.guessed || m_ownName.empty()))
            m_shape->clear();
        attempt([&] { m_image = formatForFile(context().document.resolve(m_path), m_image); });
    }

    /// Offers the formats that the device has for this kind of image, and refuses another.
    void offerFormats(const std::optional<BufferLayout>& planned)
    {
        ImageKind kind = chosenKind() == ImageArrayChoice ? ImageKind::PlaneArray : ImageKind::Plane;
        attempt([&] {
            kind = imageKindOfShape(planned ? planned->shape.size() : outline().shape.size(),
                                    chosenKind() == ImageArrayChoice);
        });
        QStringList texts;
        if (m_formats) {
            for (const ImageFormat& format : m_formats->at(static_cast<std::size_t>(kind)))
                texts << qt(format.text());
        }
        texts.sort(Qt::CaseInsensitive);
        m_format->setPlaceholderText(qt(m_image.text()));
        setChoices(m_format, texts);
        m_format->setCurrentIndex(m_format->findText(qt(m_image.text())));
        const Target* target = context().devices.current();
        if (target && !texts.isEmpty() && m_format->currentIndex() < 0)
            refuse("{} has no {} of {}. Choose a format from the list.", target->device.name, imageTypeName(kind),
                   m_image.text());
    }

    void judge(const Verdict& verdict) override
    {
        m_size->setText(verdict.layout ? qt(sizeOf(*verdict.layout)) : "–");
        const Outcome format = attempt([&] {
            if (chosenKind() >= ImageChoice)
                at("image", [&] { offerFormats(verdict.layout); });
        });
        showProblem(m_init->takeProblem(verdict.problem.ok() ? format : verdict.problem));
    }

    void apply(std::optional<std::size_t> position)
    {
        const Programs& programs = context().inspection.programs();
        const FileContext files = context().document.snapshot().files;
        const auto change = [&](Workspace& edited) {
            const BufferSpec buffer = draft();
            putBuffer(edited, programs, files, m_ownName, buffer);
            if (position)
                bindBuffer(edited, programs, files, m_navigation.currentLaunch(), *position, buffer.name);
        };
        // Only a workspace that changed on disk meanwhile can refuse the draft now.
        attempt([&] {
            const BufferSpec buffer = draft();
            context().document.edit(m_ownName.empty() ? tr("Add Buffer") : tr("Edit Buffer"), change);
            openPythonOf(context(), buffer.init, buffer.name);
        });
    }

    const Navigation& m_navigation;
    BufferSpec m_given;
    std::string m_ownName;
    ImageFormat m_image;
    std::string m_path; ///< of the file, as last seen
    std::optional<ImageFormats> m_formats;
    QLineEdit* m_name = new QLineEdit;
    QComboBox* m_kind = makeChooser({});
    QComboBox* m_parent = makeChooser({});
    QLineEdit* m_offset = new QLineEdit;
    QComboBox* m_type = makeChooser({}, true);
    QComboBox* m_format = makeChooser({});
    QLineEdit* m_shape = new QLineEdit;
    ElidedLabel* m_size = new ElidedLabel(Tone::Muted);
    std::optional<InitFields> m_init;
};

void start(BufferDialog* dialog)
{
    dialog->revise();
    dialog->open();
}

} // namespace

void editBuffer(const BufferFormContext& context, const std::string& name, QWidget* parent)
{
    if (const BufferSpec* buffer = findNamed(context.document.workspace().buffers, name))
        start(new BufferDialog(context, *buffer, name, std::nullopt, parent));
}

void addBuffer(const BufferFormContext& context, BufferSpec draft, QWidget* parent, std::optional<std::size_t> position)
{
    start(new BufferDialog(context, std::move(draft), {}, position, parent));
}

} // namespace kiln
