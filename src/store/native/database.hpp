#pragma once

#include "store/key_value.hpp"

struct sqlite3;
struct sqlite3_stmt;

namespace talus {

inline constexpr std::uint32_t sqlite_application_id = 0x54616c73;  // "Tals".
inline constexpr std::size_t sqlite_page_bytes = 4096;

/// A connection to an SQLite database with the one table of a store.
class Database {
 public:
  /// The file must exist; ":memory:" makes one in memory.
  static Result<Database> open(const std::string& path);

  Result<> run(const std::string& sql);
  /// The table, in an empty database.
  Result<> create(int version);
  /// Whether the last failure was that another connection is in the way.
  bool busy() const;

  Result<std::optional<std::string>> get(std::string_view key);
  Result<> put(std::string_view key, std::string_view value);
  Result<> erase(std::string_view key);
  Result<> check();

  /// Every row that is whole in the bytes of a database file, whatever became of the rest.
  static Result<std::map<std::string, std::string>> salvage(std::string image);

 private:
  struct Close {
    void operator()(sqlite3* connection) const;
    void operator()(sqlite3_stmt* statement) const;
  };
  using Statement = std::unique_ptr<sqlite3_stmt, Close>;

  void scan_leaf(std::map<std::string, std::string>& rows);
  Result<> prepare(Statement& statement, const char* sql);
  /// Returns the first column of the first row, if there is one.
  Result<std::optional<std::string>> step(Statement& statement, const char* sql,
                                          std::initializer_list<std::string_view> key_and_value);
  std::unexpected<Error> failure() const;

  std::unique_ptr<sqlite3, Close> connection_;
  Statement get_;
  Statement put_;
  Statement erase_;
};

}  // namespace talus
