# What CMake would generate, written by hand so that nothing has to be configured or built.
add_test(steady sh qa.sh steady)
add_test(flaky sh qa.sh flaky)
add_test(flaky_too sh qa.sh steady_too)
add_test(
    [=[awkward a+b (c) [d] {e} *? ^$ | \ / "q" 'r' ; & # , café]=]
    sh
    qa.sh
    awkward
)
subdirs(second)
