talus_module(elements PUBLIC Talus::world PRIVATE hwy::hwy TEST Talus::host)
# Without it GCC keeps the flow rule's selections as branches, and cannot vectorise it. No result changes.
target_compile_options(talus_elements PRIVATE -fno-trapping-math)
