#pragma once

#include "views/common/Exploration.h"

class QMenu;
class QPoint;

namespace calor {

/// The one menu that takes a function from any view to any other, and transforms stacks around it or around a
/// module. The widget's own actions come last.
void popUpMenu(QWidget& widget, const QPoint& position, Exploration& exploration,
               std::optional<FunctionId> function, std::optional<ModuleId> module = {});

/// The transforms that concern no function in particular, as switches.
void addStackActions(QMenu& menu, Exploration& exploration);

} // namespace calor
