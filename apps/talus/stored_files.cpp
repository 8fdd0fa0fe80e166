#include "stored_files.hpp"

#include <nlohmann/json.hpp>

#include "figure_tools.hpp"
#include "model_tools.hpp"
#include "talus/client/pictures.hpp"
#include "talus/figure/box_model.hpp"
#include "talus/host/host.hpp"
#include "talus/store/save_file.hpp"
#include "tool_commands.hpp"

namespace talus {

Result<> print_info(const std::string& file, bool as_json) {
  const Result<Message> info = is_box_model_file(file)                        ? describe_box_model(file)
                               : !is_stored_file(file) && is_model_file(file) ? describe_model(file, !as_json)
                                                                              : describe_stored_file(file);
  if (!info && info.error().message.contains("not a Talus save"))
    return fail("{}, nor a model (.vox, .schem, .schematic, .litematic, .nbt, .qb or .mts)", info.error().message);
  TALUS_TRY(info);
  if (as_json) {
    fmt::print("{}\n", info->json());
    return {};
  }
  const auto fields = nlohmann::ordered_json::parse(info->json());
  for (const auto& field : fields.items()) {
    const auto& value = field.value();
    std::string text = value.is_string() ? value.get<std::string>() : value.is_object() ? "" : value.dump();
    if (value.is_object()) {
      for (const auto& item : value.items())
        text += format_text("{}{} ({})", text.empty() ? "" : ", ", item.key(), item.value().dump());
    }
    if (!text.empty()) fmt::print("{:<11} {}\n", field.key(), text);
  }
  return {};
}

Result<> verify_replay(const std::string& file, int threads) {
  Host host(threads);
  add_picture_commands(host);
  add_tool_commands(host);
  const Reply reply = host.execute(Message::command("verify").add("file", file));
  fmt::print("{}\n", reply.json);
  if (reply.error) return std::unexpected(*reply.error);
  return {};
}

}  // namespace talus
