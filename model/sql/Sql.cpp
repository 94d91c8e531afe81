#include "model/sql/Sql.h"

#include "model/base/Handle.h"
#include "model/formats/Json.h"
#include "model/sql/VirtualTables.h"
#include "model/store/PlainTables.h"
#include "model/trace/Schema.h"

#include <absl/strings/ascii.h>
#include <fmt/format.h>
#include <sqlite3.h>

namespace calor {

namespace {

int allowOnlyReading(void* /*unused*/, int action, const char* first, const char* /*second*/,
                     const char* /*database*/, const char* /*view*/)
{
    const bool reads = action == SQLITE_SELECT || action == SQLITE_READ || action == SQLITE_FUNCTION
        || action == SQLITE_RECURSIVE
        || (action == SQLITE_PRAGMA && sqlite3_stricmp(first, "table_info") == 0);
    return reads ? SQLITE_OK : SQLITE_DENY;
}

FigureTable::Cell cellOfColumn(sqlite3_stmt* statement, int column)
{
    const int type = sqlite3_column_type(statement, column);
    if (type == SQLITE_NULL)
        return {};
    if (type == SQLITE_INTEGER)
        return std::int64_t{sqlite3_column_int64(statement, column)};
    if (type == SQLITE_FLOAT)
        return sqlite3_column_double(statement, column);
    const auto* data = static_cast<const std::uint8_t*>(sqlite3_column_blob(statement, column));
    const ByteView bytes(data, sqlite3_column_bytes(statement, column));
    return type == SQLITE_BLOB ? toHex(bytes) : std::string(textOf(bytes));
}

tl::unexpected<Error> refuseWriting()
{
    return fail("A query can only read. For a copy to change, use `calor export --format sqlite`.");
}

tl::unexpected<Error> failureOfQuery(sqlite3* database)
{
    if (sqlite3_errcode(database) == SQLITE_AUTH
        || std::string_view(sqlite3_errmsg(database)).ends_with("may not be modified"))
        return refuseWriting();
    const std::string_view message = sqlite3_errmsg(database);
    return fail("The query failed: {}.{}", message,
                message.starts_with("no such ") ? " `calor sql --help` lists the tables and their columns."
                                                : "");
}

Result<> answer(sqlite3* database, const std::string& query, const SqlReader& reader)
{
    sqlite3_stmt* prepared = nullptr;
    const char* rest = nullptr;
    if (sqlite3_prepare_v2(database, query.c_str(), -1, &prepared, &rest) != SQLITE_OK)
        return failureOfQuery(database);
    const Handle<sqlite3_stmt, sqlite3_finalize> statement(std::exchange(prepared, nullptr));
    const bool isAlone =
        sqlite3_prepare_v2(database, rest, -1, &prepared, nullptr) == SQLITE_OK && prepared == nullptr;
    sqlite3_finalize(prepared);
    if (!statement || !isAlone)
        return fail("Give one statement, such as: SELECT count(*) FROM samples");
    if (sqlite3_stmt_readonly(statement.get()) == 0)
        return refuseWriting();

    std::vector<FigureTable::Cell> cells(sqlite3_column_count(statement.get()));
    std::vector<std::string> names;
    while (names.size() < cells.size())
        names.emplace_back(sqlite3_column_name(statement.get(), static_cast<int>(names.size())));
    reader.onColumns(std::move(names));
    for (int code = sqlite3_step(statement.get()); code != SQLITE_DONE;
         code = sqlite3_step(statement.get())) {
        if (code != SQLITE_ROW)
            return failureOfQuery(database);
        for (int column = 0; FigureTable::Cell & cell : cells)
            cell = cellOfColumn(statement.get(), column++);
        if (!reader.onRow(cells))
            break;
    }
    return {};
}

/// pandas and Python's sqlite3 refuse a whole table for one name that is not UTF-8.
template <class Row>
void makeTextValid(std::vector<Row>& rows)
{
    schema::forEachField<Row>([&]<class Value>(const char*, [[maybe_unused]] Value Row::* column) {
        if constexpr (std::is_same_v<Value, std::string>) {
            for (Row& row : rows)
                row.*column = validUtf8(row.*column);
        }
    });
}

/// The tables that are not wanted stay empty.
void addPlainTables(Database& database, const Tables& all, const std::function<bool(const char*)>& isWanted)
{
    Tables wanted;
    schema::forEachField<Tables>([&](const char* name, auto table) {
        if (isWanted(name))
            makeTextValid(wanted.*table = all.*table);
    });
    database.execute("BEGIN");
    createPlainTables(database);
    writePlainTables(database, wanted);
    database.execute("COMMIT");
}

} // namespace

Result<> runSql(const Slice& slice, const std::string& query, const SqlReader& reader)
{
    try {
        Database database({}, Database::Access::Memory);
        // Without views, a query can read only the tables that it spells out.
        addPlainTables(database, *slice.profile, [text = absl::AsciiStrToLower(query)](const char* table) {
            return text.find(table) != std::string::npos;
        });
        addVirtualTables(database, slice);
        sqlite3_set_authorizer(database.handle(), allowOnlyReading, nullptr);
        constexpr int stepsBetweenChecks = 10'000;
        std::function<bool()> isCancelled = reader.isCancelled;
        if (isCancelled)
            sqlite3_progress_handler(
                database.handle(), stepsBetweenChecks,
                [](void* ask) { return (*static_cast<std::function<bool()>*>(ask))() ? 1 : 0; },
                &isCancelled);
        return answer(database.handle(), query, reader);
    } catch (const StoreFailure& failure) {
        return fail("The query failed: {}.", failure.what());
    }
}

Result<> writePlainDatabase(const Slice& slice, const std::string& path)
{
    try {
        Database database(path, Database::Access::Write);
        database.execute("PRAGMA journal_mode = MEMORY; PRAGMA synchronous = OFF");
        addPlainTables(database, *slice.profile, [](const char*) { return true; });
        database.execute("BEGIN");
        for (const RowTable& table : rowTables()) {
            database.execute(fmt::format("CREATE TABLE {} {}", table.name, table.declaration()));
            Statement insert =
                database.prepare(fmt::format("INSERT INTO {} VALUES (?, {})", table.name,
                                             fmt::join(std::vector(table.columns.size(), '?'), ", ")));
            const RowTable::Rows rows = table.open(slice);
            std::vector<std::string> texts(table.columns.size());
            for (std::size_t row = 0; row < rows.count; ++row) {
                insert.bind(static_cast<std::int64_t>(row));
                for (int column = 0; column < std::ssize(table.columns); ++column)
                    std::visit(
                        [&]<class Value>(const Value& value) {
                            if constexpr (std::is_same_v<Value, std::monostate>)
                                insert.bindNull();
                            else if constexpr (std::is_same_v<Value, std::string_view>)
                                insert.bind(texts[column] = validUtf8(value));
                            else
                                insert.bind(value);
                        },
                        rows.cell(row, column));
                insert.run();
            }
        }
        database.execute("COMMIT");
        return {};
    } catch (const StoreFailure& failure) {
        return fail("{}", failure.what());
    }
}

std::vector<std::string> describeSqlTables()
{
    std::vector<std::string> lines;
    for (const RowTable& table : rowTables())
        lines.push_back(fmt::format("{} (id, {})", table.name, fmt::join(table.columns, ", ")));
    schema::forEachField<Tables>([&]<class Rows>(const char* table, Rows Tables::*) {
        std::vector<const char*> columns;
        schema::forEachField<typename Rows::value_type>(
            [&](const char* name, auto) { columns.push_back(name); });
        lines.push_back(fmt::format("{} ({})", table, fmt::join(columns, ", ")));
    });
    return lines;
}

} // namespace calor
