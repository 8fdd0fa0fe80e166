talus_module(host PUBLIC Talus::store nlohmann_json::nlohmann_json PRIVATE Talus::gen Threads::Threads)
