#include "views/query/QueryView.h"

#include "model/base/Text.h"
#include "model/sql/Sql.h"
#include "views/common/CostTable.h"
#include "views/common/Layouts.h"
#include "views/common/Strings.h"
#include "views/figures/FigureModel.h"

#include <QBoxLayout>
#include <QHeaderView>
#include <QLabel>
#include <QPlainTextEdit>
#include <QSplitter>

namespace calor {

namespace {

constexpr std::size_t mostAnswerRows = 100'000;
/// It runs unasked, so it must be quick on any result. SQLite takes a second for each million samples.
constexpr const char* firstQuery = "SELECT name, self, total\n"
                                   "FROM function_totals JOIN functions ON functions.id = function\n"
                                   "WHERE metric = 0 ORDER BY self DESC LIMIT 100";

Result<FigureTable> answerTo(const Slice& slice, const std::string& query,
                             const std::atomic<bool>& isCancelled)
{
    FigureTable table;
    const auto addColumns = [&](const std::vector<std::string>& names) {
        for (const std::string& name : names)
            table.columns.push_back({name, name, "number"});
    };
    const auto addRow = [&](const std::vector<FigureTable::Cell>& cells) {
        for (std::size_t column = 0; column < cells.size(); ++column) {
            if (std::holds_alternative<std::string>(cells[column]))
                table.columns[column].unit = "text";
        }
        table.rows.push_back({cells});
        return table.rows.size() < mostAnswerRows;
    };
    CALOR_TRY(runSql(slice, query, {addColumns, addRow, [&] { return isCancelled.load(); }}));
    return table;
}

QPlainTextEdit* makeTableList()
{
    auto* list = new QPlainTextEdit;
    list->setReadOnly(true);
    list->setAccessibleName("Tables");
    for (const std::string& line : describeSqlTables())
        list->appendHtml("<b>" + toQt(line).replace(" (", "</b> ("));
    list->moveCursor(QTextCursor::Start);
    return list;
}

} // namespace

QueryView::QueryView(Exploration& exploration)
    : SliceView(exploration)
    , m_editor(new QPlainTextEdit(firstQuery))
    , m_query(firstQuery)
    , m_state(quietLabel())
    , m_problem(headingLabel({}))
    , m_model(new FigureModel(this))
    , m_table(new CostTable(exploration, CostTable::Choose::Never))
{
    m_editor->setObjectName("query");
    m_editor->setAccessibleName("Query");
    m_editor->setFont(codeFont());
    m_editor->setTabChangesFocus(true);
    m_state->setObjectName("queryState");
    m_state->setMinimumWidth(1);
    m_table->setObjectName("answer");
    m_table->setModel(m_model);
    m_table->header()->setSortIndicator(-1, Qt::DescendingOrder);
    m_table->setSortingEnabled(true);

    auto* rows = new QSplitter(Qt::Vertical);
    rows->addWidget(m_editor);
    rows->addWidget(m_table);
    rows->setSizes({2500, 7500});
    auto* columns = new QSplitter;
    columns->addWidget(rows);
    columns->addWidget(makeTableList());
    columns->setSizes({7000, 3000});
    columns->setFocusProxy(m_editor);

    QAction* run = addAction("Run (Ctrl+Enter)", QKeySequence("Ctrl+Return"), this, &QueryView::runTyped);
    run->setShortcutContext(Qt::WidgetWithChildrenShortcut);
    m_stop = buttonFor(*addAction("Stop", this, &QueryView::stop));
    QHBoxLayout* tools = layOut(*this, columns);
    tools->addWidget(buttonFor(*run));
    tools->addWidget(m_stop);
    tools->addWidget(m_state, 1);
    m_problem->setWordWrap(true);
    m_problem->setMargin(6);
    static_cast<QBoxLayout*>(layout())->insertWidget(1, m_problem);
    m_problem->hide();
}

QueryView::~QueryView()
{
    stop();
}

void QueryView::stop()
{
    *m_isCancelled = true;
}

void QueryView::runTyped()
{
    m_query = m_editor->toPlainText().toStdString();
    refresh();
}

void QueryView::refresh()
{
    *std::exchange(m_isCancelled, std::make_shared<std::atomic<bool>>()) = true;
    m_state->setText("Running…");
    m_stop->setEnabled(true);
    m_task.start(
        [slice = exploration().slice(), query = m_query, isCancelled = m_isCancelled] {
            return answerTo(*slice, query, *isCancelled);
        },
        [this, started = now()](Result<FigureTable> answer) {
            m_stop->setEnabled(false);
            const std::size_t count = answer ? answer->rows.size() : 0;
            m_state->setText(
                answer ? toQt(fmt::format("{}{} of the selection, in {}. Times are nanoseconds.",
                                          count == mostAnswerRows ? "The first " : "",
                                          formatCount(static_cast<std::int64_t>(count), "row", "rows"),
                                          formatDuration(now() - started)))
                       : "");
            const QString problem = answer ? "" : toQt(answer.error().message).section(" `calor sql", 0, 0);
            m_problem->setText("⚠ " + problem);
            m_problem->setVisible(!answer && !*m_isCancelled);
            const char* otherwise = answer ? "No rows." : "";
            m_table->setEmptyText(*m_isCancelled ? "Stopped." : otherwise);
            m_model->setTable(answer ? std::move(*answer) : FigureTable());
            m_table->header()->setSortIndicator(-1, Qt::DescendingOrder);
            for (int position = 0; const FigureTable::Column& column : m_model->table().columns)
                m_table->header()->resizeSection(
                    position++, fontMetrics().averageCharWidth() * (column.unit == "text" ? 50 : 20));
        });
}

} // namespace calor

#include "moc_QueryView.cpp"
