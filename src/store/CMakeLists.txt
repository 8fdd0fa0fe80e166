if(TALUS_BACK_END STREQUAL native)
  find_package(SQLite3 REQUIRED)
endif()

talus_module(store PUBLIC Talus::sim PRIVATE ${SQLite3_LIBRARIES} TEST Talus::gen ${SQLite3_LIBRARIES})
target_include_directories(talus_store SYSTEM PRIVATE ${SQLite3_INCLUDE_DIRS})
