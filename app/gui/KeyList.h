#pragma once

namespace calor {

class MainWindow;

/// Lists the keys of the menus, and those of the views of the page in front.
void showKeyList(MainWindow& window);

} // namespace calor
