// The peer of bench_startup: a Qt window of Kiln's size that holds one QScintilla editor with a file in it.

#include <QApplication>
#include <QFile>
#include <QMainWindow>
#include <QScreen>
#include <Qsci/qsciscintilla.h>

int main(int argc, char** argv)
{
    const QApplication application(argc, argv);
    QMainWindow window;
    auto* editor = new QsciScintilla;
    if (QFile file(QApplication::arguments().value(1)); file.open(QIODevice::ReadOnly))
        editor->read(&file);
    window.setCentralWidget(editor);
    editor->setFocus();
    window.resize(window.screen()->availableSize().boundedTo({1680, 1000}));
    window.show();
    return QApplication::exec();
}
