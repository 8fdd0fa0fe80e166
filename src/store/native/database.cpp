#include "store/native/database.hpp"

#include <sqlite3.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

namespace talus {
namespace {

constexpr int busy_wait_ms = 2000;

std::string column_bytes(sqlite3_stmt* statement, int column) {
  const auto* data = static_cast<const char*>(sqlite3_column_blob(statement, column));
  return data != nullptr ? std::string(data, sqlite3_column_bytes(statement, column)) : std::string();
}

}  // namespace

void Database::Close::operator()(sqlite3* connection) const { sqlite3_close_v2(connection); }

void Database::Close::operator()(sqlite3_stmt* statement) const { sqlite3_finalize(statement); }

Result<Database> Database::open(const std::string& path) {
  sqlite3* connection = nullptr;
  // It is opened for reading alone where it cannot be written. Otherwise a reader too can roll back a crashed write.
  const int status = sqlite3_open_v2(path.c_str(), &connection, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, nullptr);
  Database database;
  database.connection_.reset(connection);
  if (status != SQLITE_OK) return database.failure();
  sqlite3_busy_timeout(connection, busy_wait_ms);
  // Saves are passed around, so a file's schema gets to run nothing.
  sqlite3_db_config(connection, SQLITE_DBCONFIG_DEFENSIVE, 1, nullptr);
  for (const int option : {SQLITE_DBCONFIG_TRUSTED_SCHEMA, SQLITE_DBCONFIG_ENABLE_VIEW, SQLITE_DBCONFIG_ENABLE_TRIGGER})
    sqlite3_db_config(connection, option, 0, nullptr);
  // Pages that fall out of use are zeroed, or a salvage would find old rows in them.
  TALUS_TRY(database.run("PRAGMA cell_size_check = ON; PRAGMA secure_delete = ON"));
  return database;
}

Result<> Database::run(const std::string& sql) {
  if (sqlite3_exec(connection_.get(), sql.c_str(), nullptr, nullptr, nullptr) != SQLITE_OK) return failure();
  return {};
}

Result<> Database::create(int version) {
  return run(format_text(
      "PRAGMA page_size = {}; PRAGMA auto_vacuum = NONE; PRAGMA application_id = {}; PRAGMA user_version = {};"
      "CREATE TABLE records (key TEXT NOT NULL UNIQUE, value BLOB NOT NULL)",
      sqlite_page_bytes, sqlite_application_id, version));
}

bool Database::busy() const { return sqlite3_errcode(connection_.get()) == SQLITE_BUSY; }

Result<std::optional<std::string>> Database::get(std::string_view key) {
  return step(get_, "SELECT value FROM records WHERE key = ?", {key});
}

Result<> Database::put(std::string_view key, std::string_view value) {
  // A row keeps its place, so that what was written first stays near the start, where truncation spares it.
  TALUS_TRY(step(put_, "INSERT INTO records VALUES (?, ?) ON CONFLICT (key) DO UPDATE SET value = excluded.value",
                 {key, value}));
  return {};
}

Result<> Database::erase(std::string_view key) {
  TALUS_TRY(step(erase_, "DELETE FROM records WHERE key = ?", {key}));
  return {};
}

Result<> Database::check() {
  Statement statement;
  const auto verdict = step(statement, "PRAGMA quick_check(1)", {});
  TALUS_TRY(verdict);
  if (*verdict == "ok") return {};
  const std::string text = verdict->value_or("");
  return fail("its database is malformed ({})", text.substr(text.rfind('\n') + 1));
}

Result<std::map<std::string, std::string>> Database::salvage(std::string image) {
  // The first page of every store is the same but for its counts, so a new one stands in for it.
  auto database = open(":memory:");
  TALUS_TRY(database);
  TALUS_TRY(database->create(0));
  sqlite3* connection = database->connection_.get();
  sqlite3_int64 fresh_size = 0;
  const std::unique_ptr<unsigned char, decltype(&sqlite3_free)> fresh(
      sqlite3_serialize(connection, "main", &fresh_size, 0), sqlite3_free);
  if (!fresh) return database->failure();
  image.resize(std::max<std::size_t>(fresh_size, (image.size() / sqlite_page_bytes + 1) * sqlite_page_bytes));
  std::copy_n(fresh.get(), sqlite_page_bytes, image.begin());
  constexpr int page_count_at = 28;  // With 0 there, the size of the image counts.
  std::fill_n(image.begin() + page_count_at, 4, 0);

  // Each leaf of the table is read as if it were the root, so the pages that lead to it do not matter.
  constexpr char table_leaf = 0x0d;
  std::map<std::string, std::string> rows;
  for (std::size_t page = sqlite_page_bytes; page < image.size(); page += sqlite_page_bytes) {
    if (image[page] != table_leaf) continue;
    std::memmove(&image[sqlite_page_bytes], &image[page], sqlite_page_bytes);
    if (sqlite3_deserialize(connection, "main", reinterpret_cast<unsigned char*>(image.data()), std::ssize(image),
                            std::ssize(image), SQLITE_DESERIALIZE_READONLY) != SQLITE_OK) {
      return database->failure();
    }
    database->scan_leaf(rows);
  }
  return rows;
}

// A scan ends at a row that cannot be read, so it starts again after each.
void Database::scan_leaf(std::map<std::string, std::string>& rows) {
  constexpr int most_rows = sqlite_page_bytes / 16;
  Statement scan;
  if (!prepare(scan, "SELECT key, value FROM records LIMIT -1 OFFSET ?")) return;
  for (int row = 0, status = SQLITE_ROW; row < most_rows && status != SQLITE_DONE; ++row) {
    sqlite3_reset(scan.get());
    sqlite3_bind_int(scan.get(), 1, row);
    for (; (status = sqlite3_step(scan.get())) == SQLITE_ROW; ++row)
      rows.emplace(column_bytes(scan.get(), 0), column_bytes(scan.get(), 1));
  }
}

Result<> Database::prepare(Statement& statement, const char* sql) {
  if (statement) return {};
  sqlite3_stmt* prepared = nullptr;
  if (sqlite3_prepare_v2(connection_.get(), sql, -1, &prepared, nullptr) != SQLITE_OK) return failure();
  statement.reset(prepared);
  return {};
}

Result<std::optional<std::string>> Database::step(Statement& statement, const char* sql,
                                                  std::initializer_list<std::string_view> key_and_value) {
  TALUS_TRY(prepare(statement, sql));
  const std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_reset)> running(statement.get(), sqlite3_reset);
  int index = 0;
  for (const std::string_view bytes : key_and_value) {
    const char* data = bytes.empty() ? "" : bytes.data();
    const int bound = ++index == 1
                          ? sqlite3_bind_text64(running.get(), index, data, bytes.size(), SQLITE_STATIC, SQLITE_UTF8)
                          : sqlite3_bind_blob64(running.get(), index, data, bytes.size(), SQLITE_STATIC);
    if (bound != SQLITE_OK) return failure();
  }
  const int status = sqlite3_step(running.get());
  if (status == SQLITE_ROW) return column_bytes(running.get(), 0);
  if (status == SQLITE_DONE) return std::nullopt;
  return failure();
}

std::unexpected<Error> Database::failure() const {
  const int last_errno = errno;
  const int system_error = sqlite3_system_errno(connection_.get());
  switch (sqlite3_errcode(connection_.get())) {
    case SQLITE_BUSY:
      return fail("another program has locked it");
    case SQLITE_FULL:
      return fail("the disk is full");
    case SQLITE_READONLY:
      return fail("it or its folder is read-only");
    case SQLITE_CORRUPT:
    case SQLITE_NOTADB:
      return fail("its database is truncated or malformed");
    case SQLITE_IOERR:
    case SQLITE_CANTOPEN:
      return fail("{}", std::strerror(system_error != 0 ? system_error : last_errno != 0 ? last_errno : EIO));
    default:
      return fail("{}", sqlite3_errmsg(connection_.get()));
  }
}

}  // namespace talus
