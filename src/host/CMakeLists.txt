talus_module(host PUBLIC Talus::store Talus::formats Talus::gen nlohmann_json::nlohmann_json PRIVATE Threads::Threads)
talus_optimise(talus_host -Os)
