#include "widgets/programs/program_form.h"

#include "core/model/text.h"
#include "widgets/common/labels.h"
#include "widgets/common/style/theme.h"

#include <QCheckBox>
#include <QComboBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLineEdit>
#include <QListWidget>
#include <QPlainTextEdit>
#include <QPushButton>

namespace kiln {
namespace {

QPlainTextEdit* makeLines(const QString& placeholder, int lines)
{
    auto* field = new QPlainTextEdit;
    field->setFont(codeFont());
    field->setPlaceholderText(placeholder);
    field->setTabChangesFocus(true);
    field->setFixedHeight(field->fontMetrics().lineSpacing() * lines + 12);
    return field;
}

std::vector<std::string> linesOf(const QString& text)
{
    std::vector<std::string> lines;
    for (const QString& line : text.split('\n')) {
        if (!line.trimmed().isEmpty())
            lines.push_back(line.trimmed().toStdString());
    }
    return lines;
}

QString listText(const std::vector<std::string>& lines)
{
    return qt(fmt::format("{}", fmt::join(lines, "\n")));
}

/// A value goes on after a backslash at the end of a line, as in C. `unstated` is the value of a name alone.
std::vector<Definition> definitionsOf(QString text, std::string_view unstated)
{
    std::vector<Definition> definitions;
    for (const std::string& line : linesOf(text.replace("\\\n", "\r"))) {
        const auto equals = line.find('=');
        const std::string_view value =
            equals == std::string::npos ? unstated : trimmed(std::string_view(line).substr(equals + 1));
        definitions.push_back({std::string(trimmed(line.substr(0, equals))), replaced(value, "\r", "\n")});
    }
    return definitions;
}

QString listText(const std::vector<Definition>& definitions)
{
    QStringList lines;
    for (const Definition& entry : definitions)
        lines << qt(entry.name + "=" + replaced(entry.value, "\n", "\\\n"));
    return lines.join('\n');
}

} // namespace

ProgramForm::ProgramForm(ProgramDrafts& drafts)
    : m_drafts(drafts)
    , m_layout(new QFormLayout(this))
    , m_name(new QLineEdit)
    , m_kind(new QComboBox)
    , m_files(makeLines({}, 3))
    , m_defines(makeLines("TILE=${TILE}\nMIX(a,b)=((a) + (b))", 4))
    , m_typedefs(makeLines("real=float", 2))
    , m_include(makeLines(tr("One folder a line"), 2))
    , m_template(new QCheckBox(tr("Te&mplate: replace ${NAME} in the source text too")))
    , m_options(new QLineEdit)
    , m_links(new QListWidget)
    , m_dropped(new Message)
{
    m_kind->addItems({tr("Sources"), tr("SPIR-V"), tr("Device binary")});
    m_options->setPlaceholderText("-cl-std=CL2.0 -cl-fast-relaxed-math");
    m_links->setFixedHeight(fontMetrics().lineSpacing() * 3 + 16);
    m_layout->setContentsMargins({});
    addField("name", tr("&Name"), m_name);
    addField("kind", tr("Made f&rom"), m_kind);
    addField("sources", tr("&Files"), m_files, browseButton(tr("Browse for files"), m_files));
    addField("defines", tr("&Defines"), m_defines);
    addField("typedefs", tr("Typedef&s"), m_typedefs);
    addField("include", tr("&Include"), m_include, browseButton(tr("Browse for a folder"), m_include));
    addField("template", {}, m_template);
    addField("options", tr("O&ptions"), m_options);
    addField("link", tr("&Link with"), m_links);
    m_layout->addRow(QString(), m_dropped);
    m_template->setAccessibleName(tr("Template"));
    connectFields();
}

void ProgramForm::addField(const std::string& key, const QString& label, QWidget* field, QWidget* button)
{
    const Row row{new QWidget, new Message};
    row.box->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);
    auto* grid = new QGridLayout(row.box);
    grid->setContentsMargins({});
    grid->setVerticalSpacing(2);
    grid->addWidget(field, 0, 0);
    if (button)
        grid->addWidget(button, 0, 1, Qt::AlignTop);
    grid->addWidget(row.problem, 1, 0, 1, button ? 2 : 1);
    auto* name = new QLabel(label);
    name->setContentsMargins(0, 0, 2, 0);
    name->setBuddy(field);
    field->setAccessibleName(QString(label).remove('&'));
    m_layout->addRow(name, row.box);
    m_rows[key] = row;
}

QWidget* ProgramForm::browseButton(const QString& name, QPlainTextEdit* field)
{
    auto* button = new QPushButton(tr("Browse…"));
    button->setAccessibleName(name);
    button->setAutoDefault(false);
    connect(button, &QPushButton::clicked, this, [this, field] { browse(field); });
    return button;
}

void ProgramForm::browse(QPlainTextEdit* field)
{
    const QDir folder(qt(m_drafts.job().files.folder.string()));
    const bool takesOne = field == m_files && m_kind->currentIndex() != Sources;
    auto* dialog = new QFileDialog(this, field->accessibleName(), folder.path());
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(field == m_include ? QFileDialog::Directory
                        : takesOne         ? QFileDialog::ExistingFile
                                           : QFileDialog::ExistingFiles);
    connect(dialog, &QDialog::accepted, this, [=] {
        std::vector<std::string> paths = linesOf(takesOne ? QString() : field->toPlainText());
        for (const QString& path : dialog->selectedFiles())
            paths.push_back(folder.relativeFilePath(path).toStdString());
        field->setPlainText(listText(paths));
    });
    dialog->open();
}

void ProgramForm::connectFields()
{
    const auto on = [this](auto* field, auto signal, const std::function<void(ProgramSpec&)>& apply) {
        connect(field, signal, this, [this, apply] { change(apply); });
    };
    const auto typed = &QPlainTextEdit::textChanged;
    on(m_name, &QLineEdit::textChanged,
       [this](ProgramSpec& spec) { spec.name = m_name->text().trimmed().toStdString(); });
    on(m_files, typed, [this](ProgramSpec& spec) { takeFiles(spec); });
    on(m_defines, typed, [this](ProgramSpec& spec) { spec.defines = definitionsOf(m_defines->toPlainText(), "1"); });
    on(m_typedefs, typed, [this](ProgramSpec& spec) { spec.typedefs = definitionsOf(m_typedefs->toPlainText(), ""); });
    on(m_include, typed, [this](ProgramSpec& spec) { spec.include = linesOf(m_include->toPlainText()); });
    on(m_template, &QCheckBox::toggled, [this](ProgramSpec& spec) { spec.isTemplate = m_template->isChecked(); });
    on(m_options, &QLineEdit::textChanged,
       [this](ProgramSpec& spec) { spec.options = m_options->text().trimmed().toStdString(); });
    on(m_links, &QListWidget::itemChanged, [this](ProgramSpec& spec) { takeLinks(spec); });
    // What a kind hides is dropped from the draft but stays in its field, so that going back restores it.
    on(m_kind, &QComboBox::currentIndexChanged, [this](ProgramSpec& spec) {
        const bool isSource = m_kind->currentIndex() == Sources;
        m_filesByKind[std::exchange(m_shownKind, m_kind->currentIndex())] = m_files->toPlainText();
        m_files->setPlainText(m_filesByKind[m_shownKind]);
        takeFiles(spec);
        takeLinks(spec);
        spec.defines = definitionsOf(isSource ? m_defines->toPlainText() : "", "1");
        spec.typedefs = definitionsOf(isSource ? m_typedefs->toPlainText() : "", "");
        spec.include = linesOf(isSource ? m_include->toPlainText() : "");
        spec.isTemplate = isSource && m_template->isChecked();
        showRows();
    });
}

void ProgramForm::change(const std::function<void(ProgramSpec&)>& apply)
{
    if (m_isLoading)
        return;
    apply(m_drafts.at(m_index));
    emit edited();
}

void ProgramForm::takeFiles(ProgramSpec& spec) const
{
    const int kind = m_kind->currentIndex();
    const std::string path = m_files->toPlainText().trimmed().toStdString();
    spec.sources = linesOf(kind == Sources ? m_files->toPlainText() : "");
    spec.spirv = kind == Spirv ? path : "";
    spec.binary = kind == Binary ? path : "";
}

void ProgramForm::takeLinks(ProgramSpec& spec) const
{
    spec.link.clear();
    for (int i = 0; i < m_links->count() && m_kind->currentIndex() != Binary; ++i) {
        if (m_links->item(i)->checkState() == Qt::Checked)
            spec.link.push_back(m_links->item(i)->data(Qt::UserRole).toString().toStdString());
    }
}

void ProgramForm::load(std::size_t index)
{
    const ProgramSpec& spec = m_drafts.at(m_index = index);
    m_isLoading = true;
    m_name->setText(qt(spec.name));
    m_kind->setCurrentIndex(!spec.isCompiled() ? Sources : spec.spirv.empty() ? Binary : Spirv);
    m_shownKind = m_kind->currentIndex();
    m_filesByKind.clear();
    m_files->setPlainText(spec.isCompiled() ? qt(spec.spirv + spec.binary) : listText(spec.sources));
    m_defines->setPlainText(listText(spec.defines));
    m_typedefs->setPlainText(listText(spec.typedefs));
    m_include->setPlainText(listText(spec.include));
    m_template->setChecked(spec.isTemplate);
    m_options->setText(qt(spec.options));
    loadLinks();
    m_isLoading = false;
    showRows();
}

void ProgramForm::loadLinks()
{
    const auto& [ownKey, spec] = m_drafts.all().at(m_index);
    std::vector<std::string> offered;
    const auto offer = [&, &links = spec.link](const std::string& key, const std::string& name) {
        auto* item = new QListWidgetItem(qt(name), m_links);
        item->setData(Qt::UserRole, qt(key));
        item->setCheckState(contains(links, key) ? Qt::Checked : Qt::Unchecked);
        offered.push_back(key);
    };
    m_links->clear();
    for (const ProgramDrafts::Draft& other : m_drafts.all()) {
        if (other.key != ownKey)
            offer(other.key, other.spec.name);
    }
    for (const std::string& key : spec.link) {
        if (!contains(offered, key)) // a faulty link from the file, which can then be unticked
            offer(key, key);
    }
}

void ProgramForm::showRows()
{
    const int kind = m_kind->currentIndex();
    for (const char* key : {"name", "kind"})
        m_layout->setRowVisible(m_rows.at(key).box, !m_drafts.job().isBare);
    for (const char* key : {"defines", "typedefs", "include", "template"})
        m_layout->setRowVisible(m_rows.at(key).box, kind == Sources);
    m_layout->setRowVisible(m_rows.at("link").box, kind != Binary && m_links->count() > 0);
    const bool dropsAny = !(m_defines->toPlainText() + m_typedefs->toPlainText() + m_include->toPlainText()).isEmpty();
    m_dropped->display(kind != Sources && dropsAny
                           ? tr("Compiled code takes no defines, typedefs or include folders, so OK removes them.")
                           : QString(),
                       Tone::Warning);
    m_files->setPlaceholderText(kind == Sources ? tr("One file a line, joined in this order")
                                : kind == Spirv ? tr("One .spv file")
                                                : tr("One file from Save Binary, or from clGetProgramInfo"));
}

void ProgramForm::showProblem(const std::string& field, const QString& message)
{
    for (const auto& [key, row] : m_rows)
        row.problem->display(key == field ? message : QString(), Tone::Error);
    if (const auto row = m_rows.find(field); row != m_rows.end())
        m_layout->setRowVisible(row->second.box, true);
}

void ProgramForm::focusName()
{
    m_name->setFocus();
    m_name->selectAll();
}

} // namespace kiln
