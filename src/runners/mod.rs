//! All that is known of each test runner, in a file or a folder each: what its reports show, its driver and its hook.
//!
//! A runner also covers its language: `pytest` reads any Python trace, and `maven` any
//! trace of the JVM.

pub mod driver;

mod advice;
mod changing;
mod frame;
mod frames;
mod list;
mod quirks;
mod spelling;
mod stated_file;

mod bats;
mod bazel;
mod bun;
mod cargo;
mod catch2;
mod deno;
mod gradle;
mod minitest;
mod unittest;

mod ctest;
mod dart;
mod dotnet;
mod ginkgo;
pub mod go;
mod jest;
mod karma;
mod maven;
mod mocha;
mod nextest;
mod node;
mod phpunit;
mod playwright;
mod pytest;
mod rspec;
mod tap;
mod vitest;

pub use advice::advice_on_reports;
pub use changing::steady_spelling;
pub use dotnet::{class_prefix, only_repeats_failure, says_run_was_aborted};
pub use frame::{Frame, Lookup, is_source_file};
pub use frames::{frames, is_library};
pub use go::enclosing_tests;
pub use list::{all, clean, drivers, is_hook, was_skipped_for_a_failure};
pub use quirks::{Repeat, Repeated, SuiteHeader, Symptoms};
pub use spelling::{ids_of_name, is_position};
pub use stated_file::path_in;
