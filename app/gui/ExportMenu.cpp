#include "app/gui/ExportMenu.h"

#include "app/gui/ExplorationPage.h"
#include "app/gui/MainWindow.h"
#include "model/exports/Export.h"
#include "views/common/Saving.h"
#include "views/common/Strings.h"

#include <QFileInfo>
#include <QStatusBar>

namespace calor {

namespace {

QString startExport(MainWindow& window, const SharedSlice& slice, ExportFormat format, const QString& path)
{
    if (QFileInfo(path) == QFileInfo(window.currentPath()))
        return "That is the file that is open. Choose another name for the export.";
    window.statusBar()->showMessage("Writing " + path + "…");
    auto* task = new LatestTask;
    task->setParent(&window);
    task->start(
        [slice, format, file = path.toStdString()] {
            return OutputFile::create(file, Overwrite::Allow).and_then([&](OutputFile output) {
                return exportSlice(*slice, format, std::move(output));
            });
        },
        [&window, task, path](const Result<>& written) {
            task->deleteLater();
            window.statusBar()->showMessage(written ? "Wrote " + path : "", 8000);
            if (!written)
                showProblem(&window, toQt(written.error().message));
        });
    return {};
}

} // namespace

QMenu* addExportMenu(QMenu& parent, MainWindow& window)
{
    constexpr std::array<std::pair<const char*, const char*>, exportFormatNames.size()> kinds{
        {{"Folded stacks", "folded"},
         {"pprof", "pb.gz"},
         {"Chrome trace for Perfetto", "json"},
         {"Callgrind for KCachegrind", "callgrind"},
         {"Flame graph as SVG", "svg"},
         {"SQLite with plain rows", "sqlite"},
         {"Symbol order for lld", "txt"}}};
    QMenu* menu = parent.addMenu("&Export the selection");
    for (std::uint8_t position = 0; const auto& [title, suffix] : kinds) {
        const QString filter = QString("%1 (*.%2)").arg(title, suffix);
        menu->addAction(
            QString(title) + "…", &window, [&window, filter, format = static_cast<ExportFormat>(position++)] {
                askWhereToSave(window, "Export the selection", QFileInfo(window.currentPath()).baseName(),
                               {filter},
                               [&window, format, slice = window.currentPage()->exploration().slice()](
                                   const QString& path) { return startExport(window, slice, format, path); });
            });
    }
    return menu;
}

} // namespace calor
