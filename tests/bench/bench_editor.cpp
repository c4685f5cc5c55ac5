// How soon squiggles follow typing, against a bare libclang reparse, and how long a key holds the UI thread.

#include "tests/bench/figures.h"
#include "tests/widgets/workbench.h"
#include "widgets/editor/assist/code_assist.h"
#include "widgets/editor/assist/code_marks.h"

#include <QApplication>
#include <QListView>
#include <QThread>

#include <clang-c/Index.h>

using namespace kiln;
using namespace kiln::bench;

namespace {

using Clock = std::chrono::steady_clock;

/// The least that libclang can do: the file's headers are in a preamble, and only diagnostics are read.
class BareClang
{
public:
    BareClang(std::string path, const std::string& standard)
        : m_path(std::move(path))
    {
        const std::string language = "-cl-std=" + standard;
        const std::array arguments{"-xcl",     "--target=spir64", language.c_str(), "-nostdinc", "-fno-spell-checking",
                                   "-isystem", KILN_CLANG_HEADERS};
        m_unit = clang_parseTranslationUnit(m_index, m_path.c_str(), arguments.data(), arguments.size(), nullptr, 0,
                                            CXTranslationUnit_PrecompiledPreamble
                                                | CXTranslationUnit_CreatePreambleOnFirstParse);
        require(m_unit != nullptr, "libclang cannot parse the file");
    }
    ~BareClang()
    {
        clang_disposeTranslationUnit(m_unit);
        clang_disposeIndex(m_index);
    }

    unsigned countDiagnostics(const std::string& text)
    {
        CXUnsavedFile file{m_path.c_str(), text.data(), text.size()};
        require(clang_reparseTranslationUnit(m_unit, 1, &file, 0) == 0, "libclang cannot reparse the file");
        return clang_getNumDiagnostics(m_unit);
    }

private:
    std::string m_path;
    CXIndex m_index = clang_createIndex(0, 0);
    CXTranslationUnit m_unit = nullptr;
};

/// Times every event, since a key's work goes on after the key itself: in paints, timers and answers.
class TimedApplication : public QApplication
{
public:
    using QApplication::QApplication;

    bool notify(QObject* receiver, QEvent* event) override
    {
        if (QThread::currentThread() != thread() || m_isInside)
            return QApplication::notify(receiver, event);
        m_isInside = true;
        bool result = false;
        longestEvent = std::max(longestEvent, timed([&] { result = QApplication::notify(receiver, event); }));
        m_isInside = false;
        return result;
    }

    double longestEvent = 0;

private:
    bool m_isInside = false;
};

/// Puts the caret on a new line in a function in the middle of the file.
void openLine(test::Workbench& kiln)
{
    const std::string text = kiln.editor()->bytes();
    const auto place = text.find("get_global_id(0);", text.size() / 2);
    require(place != std::string::npos, "the file's second half has no statement that ends in get_global_id(0)");
    kiln.editor()->goTo(static_cast<int>(std::ranges::count(text.substr(0, place), '\n')) + 1, 1);
    kiln.press(Qt::Key_End);
    kiln.type("\n");
}

bool diagnosticsLatency(test::Workbench& kiln)
{
    const auto* assist = kiln.window->findChild<CodeAssist*>();
    const QObject scope;
    Clock::time_point paused;
    std::optional<double> painted;
    QObject::connect(assist, &CodeAssist::analysing, &scope, [&] { paused = Clock::now(); });
    QObject::connect(assist, &CodeAssist::analysed, &scope, [&] {
        kiln.editor()->viewport()->repaint();
        painted = std::chrono::duration<double, std::nano>(Clock::now() - paused).count();
    });
    BareClang bare(kiln.editor()->path(), kiln.session->devices.current()->device.dialect.standard);
    kiln.type("qq;");
    kiln.press(Qt::Key_Left);
    QTest::qWait(1500);

    Samples ours;
    Samples theirs;
    for (int turn = 0; turn < 32; ++turn) {
        // The error comes and goes.
        const bool isWrong = turn % 2 == 1;
        kiln.press(Qt::CTRL | Qt::SHIFT | Qt::Key_Left);
        painted.reset();
        kiln.type(isWrong ? QString("qq%1").arg(turn) : QString("get_work_dim"));
        require(kiln.await([&] { return painted.has_value(); }), "no analysis came");
        const long last = kiln.editor()->send(SourceEditor::SCI_GETCURRENTPOS) - 1;
        const auto marks = CodeMarks::of(*kiln.editor()).at(last);
        require(isWrong == (!marks.empty() && marks[0].message.find("undeclared") != std::string::npos),
                "Kiln's squiggle");
        ours.add(*painted);

        QTest::qWait(500); // for the window's background work, which must not slow the peer
        const std::string text = kiln.editor()->bytes();
        theirs.add(timed([&] { require(bare.countDiagnostics(text) > 0 || !isWrong, "libclang's diagnostics"); }));
    }
    ours.print("Kiln, pause to painted");
    theirs.print("bare reparse");
    const double ratio = ours.median() / theirs.median();
    return verdict(fmt::format("Ratio {:.2f}", ratio), "at most 2", ratio <= 2);
}

bool keyLatency(test::Workbench& kiln, TimedApplication& application)
{
    const QString lines = "\nfloat4 shade = clamp((float4)(get_local_id(0)), 0.0f, 1.0f); /* a note */"
                          "\nif (shade.x > 0) { shade.xy = native_sqrt(shade.zw); }";
    const auto* list = kiln.find<QListView>("Completions");
    kiln.press(Qt::Key_End);
    Samples keys;
    int listed = 0;
    application.longestEvent = 0;
    for (int turn = 0; turn < 2; ++turn) {
        const QString text = QString(lines).replace("shade", QString("shade%1").arg(turn));
        for (const QChar character : text) {
            keys.add(timed([&] {
                kiln.type(character);
                QApplication::processEvents(); // paints
                QApplication::processEvents(); // what the paint has queued
            }));
            // Some gaps are pauses, so that keys also meet the answers to those.
            QTest::qWait(character == ' ' ? 220 : 70);
            listed += list->isVisible() ? 1 : 0;
        }
    }
    require(listed > 0, "no completions were offered");
    keys.print("key to painted");
    const double longest = std::max(keys.longest(), application.longestEvent);
    return verdict("The longest key or other event is " + formatDuration(longest), "at most 16 ms", longest <= 16e6);
}

} // namespace

int main(int argc, char** argv)
{
    TimedApplication application(argc, argv);
    require(argc == 2, "it takes one argument, a kernel file of about 2,000 lines, which it does not change");
    test::Workbench kiln;
    require(kiln.session->devices.current() != nullptr, "there is no device");
    kiln.open(argv[1]);
    require(kiln.editor() != nullptr, "the file cannot be opened");
    fmt::print("Typing in {}, {}\n", kiln.editor()->path(), plural(kiln.editor()->lines(), "line"));
    openLine(kiln);
    const bool isPrompt = diagnosticsLatency(kiln);
    return keyLatency(kiln, application) && isPrompt ? 0 : 1;
}
