if("$ENV{QA_EXTRA}" STREQUAL "1")
    set(CTEST_CUSTOM_POST_TEST false)
endif()
