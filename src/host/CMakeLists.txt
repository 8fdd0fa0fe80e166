talus_module(host PUBLIC Talus::sim nlohmann_json::nlohmann_json PRIVATE Talus::gen Threads::Threads)
