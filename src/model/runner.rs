//! Which test runner wrote a case. The `runners` module holds what is known of each.

use super::enum_with_names;

enum_with_names! {
    /// Recordings store these names.
    #[derive(Default)]
    Runner {
        #[default]
        Unknown = "",
        Pytest = "pytest",
        Surefire = "surefire",
        Go = "go",
        Nextest = "nextest",
        Node = "node",
        Jest = "jest",
        Vitest = "vitest",
        Mocha = "mocha",
        Playwright = "playwright",
        Rspec = "rspec",
        Phpunit = "phpunit",
        Ctest = "ctest",
        Tap = "tap",
        Bats = "bats",
        Dotnet = "dotnet",
        Karma = "karma",
        Bazel = "bazel",
        Dart = "dart",
        Ginkgo = "ginkgo",
        Catch2 = "catch2",
        Cargo = "cargo",
        Gradle = "gradle",
        Unittest = "unittest",
        Minitest = "minitest",
        Bun = "bun",
        Deno = "deno",
    }
}
