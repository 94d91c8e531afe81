#pragma once

class QAction;
class QHBoxLayout;
class QPainter;
class QString;
class QWidget;

namespace calor {

/// Fills a view with `content`, under a row for tools, which it gives.
QHBoxLayout* layOut(QWidget& view, QWidget* content);

void fillWithScrolling(QWidget& view, QWidget* page);

[[nodiscard]] QWidget* buttonFor(QAction& action);

/// A button for the "Save picture…" action of a widget.
[[nodiscard]] QWidget* saveButtonFor(QWidget& picture);

/// Paints a message into the middle of an empty view.
void paintMessage(QPainter& painter, const QWidget& widget, const QString& message);

/// The same as a label, hidden at first, for a widget that paints itself.
[[nodiscard]] QWidget* addMessageOver(QWidget& widget, const QString& message);

} // namespace calor
