talus_module(client PUBLIC Talus::host Talus::audio Talus::render Talus::platform Talus::canvas)
