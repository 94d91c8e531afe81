#pragma once

#include <QWidget>

class QCheckBox;
class QLineEdit;
class QStandardItemModel;
class QTreeView;

namespace calor {

struct ProcessEntry {
    int pid = 0;
    QString name;
    QString user;
    bool isOwn = false;
    int threads = 0;
    double busyCpus = 0;
    QString command;
};

/// A list of processes to search, sort and choose from. The busiest come first.
class ProcessPicker final : public QWidget {
    Q_OBJECT

public:
    ProcessPicker();

    /// The chosen process stays chosen.
    void showProcesses(const QList<ProcessEntry>& processes);
    /// 0 unless one is chosen.
    [[nodiscard]] int pid() const;

Q_SIGNALS:
    /// Now and then, while it is in sight.
    void listWanted();
    void chosen();
    void activated();

protected:
    void showEvent(QShowEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void fill();

    QLineEdit* m_search;
    QCheckBox* m_othersToo;
    QTreeView* m_table;
    QWidget* m_noMatch;
    QStandardItemModel* m_model;
    QList<ProcessEntry> m_processes;
};

} // namespace calor
