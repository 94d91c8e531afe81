#include "views/common/Saving.h"

#include "views/common/Strings.h"

#include <QAction>
#include <QBuffer>
#include <QFileDialog>
#include <QMessageBox>
#include <QPdfWriter>
#include <QSaveFile>
#include <QSvgGenerator>

namespace calor {
namespace {

QString writeWhole(const QString& path, const QByteArray& content)
{
    QSaveFile file(path);
    if (file.open(QIODevice::WriteOnly) && file.write(content) == content.size() && file.commit())
        return {};
    return QString("Cannot write %1: %2. Choose another folder.").arg(path, file.errorString());
}

} // namespace

void askWhereToSave(QWidget& parent, const QString& title, const QString& suggestedName,
                    const QStringList& filters, const std::function<QString(const QString&)>& save)
{
    auto* dialog = new QFileDialog(&parent, title);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setNameFilters(filters);
    dialog->selectFile(suggestedName);
    const auto useSuffixOf = [dialog](const QString& filter) {
        dialog->setDefaultSuffix(filter.section("*.", 1).chopped(1));
    };
    useSuffixOf(filters.front());
    QObject::connect(dialog, &QFileDialog::filterSelected, dialog, useSuffixOf);
    QObject::connect(dialog, &QFileDialog::fileSelected, &parent, [&parent, save](const QString& path) {
        if (const QString problem = save(path); !problem.isEmpty())
            showProblem(&parent, problem);
    });
    dialog->open();
}

QString savePicture(const Picture& picture, const QString& path)
{
    const QSize size(picture.width, picture.height);
    const int resolution = QImage(1, 1, QImage::Format_RGB32).logicalDpiY();
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    if (path.endsWith(".svg", Qt::CaseInsensitive)) {
        QSvgGenerator svg;
        svg.setOutputDevice(&buffer);
        svg.setResolution(resolution);
        svg.setSize(size);
        svg.setViewBox(QRect({}, size));
        svg.setTitle("Calor");
        picture.paint(svg);
    } else if (path.endsWith(".pdf", Qt::CaseInsensitive)) {
        constexpr double pointsInInch = 72;
        QPdfWriter pdf(&buffer);
        pdf.setResolution(resolution);
        pdf.setPageSize(
            QPageSize(QSizeF(size) * pointsInInch / resolution, QPageSize::Point, {}, QPageSize::ExactMatch));
        pdf.setPageMargins({});
        picture.paint(pdf);
    } else {
        constexpr int sharpness = 2;
        QImage image(size * sharpness, QImage::Format_RGB32);
        image.setDevicePixelRatio(sharpness);
        picture.paint(image);
        if (!image.save(&buffer, "PNG"))
            return "The picture is too large for a PNG file. Save it as SVG or PDF.";
    }
    return writeWhole(path, buffer.data());
}

void addSavePictureAction(QWidget& widget, const QString& suggestedName, std::function<Picture()> makePicture)
{
    auto* action = new QAction("Save picture…", &widget);
    action->setShortcut(QKeySequence("Ctrl+P"));
    action->setShortcutContext(Qt::WidgetWithChildrenShortcut);
    widget.addAction(action);
    QObject::connect(
        action, &QAction::triggered, &widget, [&widget, suggestedName, makePicture = std::move(makePicture)] {
            askWhereToSave(widget, "Save the picture", suggestedName,
                           {"PNG (*.png)", "SVG (*.svg)", "PDF (*.pdf)"},
                           [makePicture](const QString& path) { return savePicture(makePicture(), path); });
        });
}

void saveTextAs(QWidget& parent, const QString& suggestedName, const std::function<QByteArray()>& content)
{
    askWhereToSave(parent, "Save the table", suggestedName, {"CSV (*.csv)"},
                   [content](const QString& path) { return writeWhole(path, content()); });
}

void showProblem(QWidget* parent, const QString& message)
{
    auto* box = new QMessageBox(QMessageBox::Warning, "Calor", {}, QMessageBox::Close, parent);
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->setTextFormat(Qt::PlainText);
    box->setText(withQuotedCommands(message));
    box->open();
}

} // namespace calor
