talus_module(nav PUBLIC Talus::world TEST Talus::host)
