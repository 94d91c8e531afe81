#pragma once

#include "views/common/Exploration.h"
#include "views/start/LaunchEntry.h"

#include <QMainWindow>

namespace calor {

class CompareTab;
class ExplorationPage;
class ResultTab;
class StartPage;
class StatusLine;

/// The start page and a tab for each result and comparison.
class MainWindow final : public QMainWindow {
    Q_OBJECT

public:
    MainWindow();
    ~MainWindow() override;

    void open(const QString& path, std::optional<View> view = {});
    void browse();
    void compare(const Sides<QString>& paths, std::optional<View> view = {});
    void askWhatToCompare();
    /// Nothing unless the result in front was recorded again from another.
    [[nodiscard]] QString previousPath() const;
    void showStart();
    /// Repeats a recording of the user's own. The command in anyone else's result only fills the form.
    void recordAgain();
    [[nodiscard]] bool canRecordAgain() const;
    /// With the source text inside, to pass on.
    void savePackedCopy();
    void closeCurrentTab();

    /// Null unless a loaded result or comparison is in front.
    [[nodiscard]] ExplorationPage* currentPage() const;
    /// Empty for a comparison.
    [[nodiscard]] QString currentPath() const;

Q_SIGNALS:
    void currentPageChanged();
    void openFailed(const QString& problem);

protected:
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    void connectStartPage();
    void record(const LaunchEntry& entry, const QString& previousPath = {});
    void fillFormToRepeat(const CompareTab& tab);
    void failToOpen(QWidget* tab, const QString& problem);
    ResultTab* addTab(const QString& title);
    void remember(const ResultTab& tab);
    void closeTab(QWidget* tab);
    /// Brings the status line, the title and the menus up to date.
    void showStatus();
    /// The same, and gives the tab in front the focus.
    void showCurrent();
    [[nodiscard]] ResultTab* currentTab() const;

    QTabWidget* m_tabs;
    StartPage* m_start;
    StatusLine* m_status;
    bool m_isClosing = false;
};

} // namespace calor
