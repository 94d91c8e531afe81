#pragma once

#include <QStringList>

#include <functional>

class QPaintDevice;
class QWidget;

namespace calor {

/// A view as a drawing that can go to any device.
struct Picture {
    int width = 0;
    int height = 0;
    std::function<void(QPaintDevice&)> paint;
};

/// As SVG or PDF where the name ends so, and as PNG otherwise. Gives an error message, or nothing.
[[nodiscard]] QString savePicture(const Picture& picture, const QString& path);

/// Adds "Save picture…" to the widget's actions, from where its menus take it.
void addSavePictureAction(QWidget& widget, const QString& suggestedName,
                          std::function<Picture()> makePicture);

/// Each filter is like "PNG (*.png)", and gives its suffix to a name that has none. `save` gives an error
/// message, or nothing.
void askWhereToSave(QWidget& parent, const QString& title, const QString& suggestedName,
                    const QStringList& filters, const std::function<QString(const QString&)>& save);

/// Asks for a file name, and writes what `content` gives to it.
void saveTextAs(QWidget& parent, const QString& suggestedName, const std::function<QByteArray()>& content);

/// A dialog that does not read its text as markup, and does not block.
void showProblem(QWidget* parent, const QString& message);

} // namespace calor
