talus_module(audio PUBLIC Talus::host)
