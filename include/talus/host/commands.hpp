#pragma once

#include <nlohmann/json_fwd.hpp>

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "talus/core/error.hpp"
#include "talus/host/message.hpp"
#include "talus/host/settings.hpp"

namespace talus {

/// Reads the fields of one command. A reader whose field is wrong, or missing with no fallback, records the error and
/// returns a harmless value: read them all, then `TALUS_TRY(fields.check())` before changing anything.
class Fields {
 public:
  explicit Fields(const nlohmann::json& object) : object_(object) {}

  bool has(std::string_view key) const;
  std::vector<std::string> keys() const;

  bool flag(std::string_view key, std::optional<bool> fallback = {});
  std::string text(std::string_view key, std::optional<std::string> fallback = {});
  double number(std::string_view key, double min, double max, std::optional<double> fallback = {});
  std::int64_t integer(std::string_view key, std::int64_t min, std::int64_t max,
                       std::optional<std::int64_t> fallback = {});
  /// Any 64-bit integer; a negative one wraps.
  std::uint64_t seed(std::string_view key, std::uint64_t fallback);
  /// Exactly `count` numbers.
  std::vector<double> numbers(std::string_view key, std::size_t count);
  /// Three numbers, each within ±`limit`.
  DVec3 vector(std::string_view key, double limit, std::optional<DVec3> fallback = {});
  /// A point within ±1,000 km.
  DVec3 position(std::string_view key, std::optional<DVec3> fallback = {});
  /// A list of at most a million of those.
  std::vector<DVec3> positions(std::string_view key);
  /// Normalised; zero is an error.
  DVec3 direction(std::string_view key, std::optional<DVec3> fallback = {});
  /// [x, y, z, w], normalised; no rotation if the field is absent.
  Quat rotation(std::string_view key);
  /// A list of [min, max].
  std::vector<DBox> boxes(std::string_view key);
  /// The one field "box", "sphere" or "capsule".
  Shape shape();
  SettingValue setting(std::string_view key);
  /// Any value, as text.
  std::string json(std::string_view key);
  /// A list of objects, each with its own errors.
  std::vector<Fields> objects(std::string_view key);

  /// The first error.
  Result<> check() const;

 private:
  template <class T, class Read>
  T read(std::string_view key, std::optional<T> fallback, const Read& parse);
  void reject(std::string message);

  const nlohmann::json& object_;
  std::optional<Error> error_;
};

/// What recordings and undo make of a command.
enum class CommandKind : std::uint8_t {
  edit,     ///< It is recorded, and what it does to voxels and bodies is one step of undo.
  control,  ///< It is recorded, and is no step of undo: it steers, pushes or sets something.
  import,   ///< An edit that depends on something outside, such as a file. A recording keeps the state after it.
  query,    ///< It is not recorded: it only looks, or the host records what it does in some other way.
};

struct Command {
  std::string name;
  std::vector<std::string> fields;  ///< Any other field is refused before `run` is called.
  /// Returns the fields of the reply. It must change nothing when it fails.
  std::function<Result<Message>(Fields&)> run;
  CommandKind kind = CommandKind::edit;
  bool any_fields = false;  ///< `run` checks the names of the fields itself.
};

struct Reply {
  std::string json;            ///< {"ok": true, ...} or {"ok": false, "error": "..."}, on one line.
  std::optional<Error> error;  ///< Set when the command failed.

  Result<> result() const { return error ? std::unexpected(*error) : Result<>(); }
  static Reply failure(const Error& error);
};

class CommandRegistry {
 public:
  /// It takes the place of any command of that name, so a game keeps its own when the engine gains one.
  void add(Command command);
  /// Stands between the registry and a command, which it runs.
  using Runner = std::function<Result<Message>(const Command&, Fields&)>;
  /// Runs one JSON object, {"do": NAME, ...}.
  Reply execute(std::string_view line, const Runner& runner = {}) const;

 private:
  Result<Message> dispatch(std::string_view line, const Runner& runner) const;

  std::vector<Command> commands_;
};

}  // namespace talus
