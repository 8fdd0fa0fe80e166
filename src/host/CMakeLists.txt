talus_module(host PUBLIC Talus::store Talus::formats nlohmann_json::nlohmann_json PRIVATE Talus::gen Threads::Threads)
