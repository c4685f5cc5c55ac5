#include "widgets/welcome/welcome_page.h"

#include "core/model/error.h"
#include "core/session/document.h"
#include "widgets/common/labels.h"
#include "widgets/common/layouts.h"
#include "widgets/common/recent_files.h"
#include "widgets/welcome/welcome_card.h"

#include <QButtonGroup>
#include <QFileInfo>
#include <QKeyEvent>

namespace kiln {
namespace {

constexpr int galleryColumns = 3;
constexpr int recentCards = 6;

void addSectionHeading(QBoxLayout& column, const QString& title, const QString& remark = {})
{
    auto* heading = new QLabel(title);
    QFont large;
    large.setPointSize(13);
    heading->setFont(large);
    auto* aside = new ElidedLabel(Tone::Muted);
    aside->setText(remark);
    auto* row = makeRow(nullptr, {}, {10, column.count() == 0 ? 0 : 16, 0, 6}, 12);
    row->addWidget(heading, 0, Qt::AlignBottom);
    row->addWidget(aside, 1, Qt::AlignBottom);
    column.addLayout(row);
}

/// Returns no samples if they cannot be read, and the column then says why.
std::vector<Sample> samplesFor(QBoxLayout& column, std::vector<Sample> (*read)())
{
    std::vector<Sample> samples;
    if (const Outcome outcome = attempt([&] { samples = read(); }); !outcome.ok()) {
        auto* message = new Message;
        column.addWidget(message);
        message->display(qt(outcome.text()), Tone::Error);
    }
    return samples;
}

} // namespace

WelcomePage::WelcomePage(const Document& document)
    : m_document(document)
    , m_cards(new QButtonGroup(this))
{
    setAccessibleName(tr("Welcome"));
    setWidgetResizable(true);
    setFocusPolicy(Qt::NoFocus);
    m_cards->setExclusive(false);
}

template<typename Action>
WelcomeCard* WelcomePage::enlist(WelcomeCard* card, Action action)
{
    m_cards->addButton(card);
    // Queued, since the page may be made anew before the action returns.
    connect(card, &WelcomeCard::clicked, this, action, Qt::QueuedConnection);
    return card;
}

void WelcomePage::refresh()
{
    auto* page = new QWidget;
    fillWithBase(page);
    // Each column is a widget, so that Tab finishes it before the next.
    auto* start = new QVBoxLayout(new QWidget);
    auto* gallery = new QVBoxLayout(new QWidget);
    makeRow(page, {{start->parentWidget(), 2}, {gallery->parentWidget(), 7}}, {14, 16, 22, 12}, 18);

    addStart(*start);
    addRecent(*start);
    addGallery(*gallery, Sample::Kind::Plain, tr("Examples"),
               tr("Each opens as a copy of your own. Then press F5 to run it."));
    addGallery(*gallery, Sample::Kind::Bug, tr("Find the bug"),
               tr("Each has one planted fault, and says which tool finds it."));
    addGallery(*gallery, Sample::Kind::Slow, tr("Make it fast"),
               tr("Each is slow for one reason, which Profile names, and has its cure."));
    for (QBoxLayout* column : {start, gallery}) {
        column->setContentsMargins({});
        column->setSpacing(0);
        column->addStretch();
    }
    setWidget(page); // which shows all that is in it by now
    m_cards->buttons().first()->setFocus();
}

void WelcomePage::addStart(QBoxLayout& column)
{
    addSectionHeading(column, tr("Start"));
    if (m_document.isOpen()) {
        column.addWidget(enlist(
            new WelcomeCard(tr("Back to %1").arg(fileNameOf(m_document.path())), tr("Esc"), WelcomeCard::Look::Flat),
            &WelcomePage::dismissed));
    }
    column.addWidget(enlist(new WelcomeCard(tr("Open a File…"), tr("A kernel or a workspace"), WelcomeCard::Look::Flat),
                            &WelcomePage::browsingRequested));
    column.addWidget(enlist(
        new WelcomeCard(tr("Record an Application…"), tr("Its launches, with their data"), WelcomeCard::Look::Flat),
        &WelcomePage::recordingRequested));
    addSectionHeading(column, tr("New"));
    for (const Sample& sample : samplesFor(column, shippedTemplates)) {
        column.addWidget(enlist(new WelcomeCard(qt(sample.title) + "…", qt(sample.summary), WelcomeCard::Look::Flat),
                                [this, sample] { emit templateRequested(sample); }));
    }
}

void WelcomePage::addRecent(QBoxLayout& column)
{
    const QStringList paths = recentFiles().mid(0, recentCards);
    addSectionHeading(column, tr("Recent"), paths.isEmpty() ? tr("None yet") : QString());
    for (const QString& path : paths) {
        const QFileInfo file(path);
        column.addWidget(enlist(new WelcomeCard(file.fileName(), file.path(), WelcomeCard::Look::Flat),
                                [this, path] { emit fileRequested(path); }));
    }
}

void WelcomePage::addGallery(QBoxLayout& column, Sample::Kind kind, const QString& title, const QString& hint)
{
    addSectionHeading(column, title, hint);
    auto* grid = new QGridLayout;
    grid->setSpacing(8);
    column.addLayout(grid);
    for (const Sample& sample : samplesFor(column, shippedExamples)) {
        if (sample.kind != kind)
            continue;
        grid->addWidget(enlist(new WelcomeCard(qt(sample.title), qt(sample.summary), WelcomeCard::Look::Framed),
                               [this, sample] { emit exampleRequested(sample); }),
                        grid->count() / galleryColumns, grid->count() % galleryColumns);
    }
}

void WelcomePage::keyPressEvent(QKeyEvent* event)
{
    if (event->key() == Qt::Key_Escape && m_document.isOpen())
        return emit dismissed();
    QScrollArea::keyPressEvent(event);
}

} // namespace kiln
