//! `run` on the real runners, and the pages in a real browser. `install.sh` installs them, and a
//! missing one fails its tests.

#![cfg(test)]

mod browser;
mod bun;
mod cargo;
mod ctest;
mod deno;
mod diagnose;
mod dotnet;
mod gradle;
mod minitest;
mod mocha;
mod node;
mod phpunit;
mod unittest;
mod versions;

mod go;
mod jest;
mod maven;
mod nextest;
mod playwright;
mod pytest;
mod recipes;
mod rspec;
mod scripts;
mod support;
mod vitest;
