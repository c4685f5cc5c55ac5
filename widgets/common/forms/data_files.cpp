#include "widgets/common/forms/data_files.h"

#include "core/edits/data_edits.h"
#include "core/edits/launch_edits.h"
#include "core/formats/data/data_file.h"
#include "core/session/inspection_controller.h"
#include "widgets/common/labels.h"
#include "widgets/common/navigation.h"

#include <QFileDialog>

namespace kiln {

QString chooseDataFile(const Document& document, QWidget* parent)
{
    QStringList patterns;
    for (const auto& extension : dataFileExtensions(false))
        patterns << "*." + qt(extension);
    return QFileDialog::getOpenFileName(parent, QObject::tr("Choose a Data File"), qt(document.resolve(".")),
                                        QObject::tr("Data files (%1);;All files (*)").arg(patterns.join(' ')));
}

void addDataFiles(const Controllers<Document, InspectionController, Navigation>& context, const QStringList& paths,
                  std::optional<std::size_t> position)
{
    Document& document = context.document;
    if (!document.isOpen())
        refuse("Data files become buffers of a launch. Open a kernel or a workspace first.");
    const FileContext files = document.snapshot().files;
    const auto launches = launchesOf(document.workspace());
    const std::size_t number = context.navigation.currentLaunch();
    const KernelInfo* kernel =
        number < launches.size() ? kernelOf(*launches[number].launch, context.inspection.programs()) : nullptr;
    document.edit(QObject::tr("Add Data File"), [&](Workspace& workspace) {
        for (const QString& path : paths) {
            workspace.buffers.push_back(bufferOfFile(workspace, files, path.toStdString(), kernel, position));
            if (kernel && position)
                bindBuffer(workspace, context.inspection.programs(), files, number,
                           *std::exchange(position, std::nullopt), std::string(workspace.buffers.back().name));
        }
    });
}

} // namespace kiln
