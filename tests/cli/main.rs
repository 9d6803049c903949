//! The binary, as its users meet it. One test crate, since each one takes long to link.

#![cfg(test)]

#[cfg(unix)]
mod action;
mod architecture;
mod bad_input;
mod ci;
mod config;
mod corpus;
mod diagnose;
mod docs;
mod evidence;
mod exit_codes;
mod finished;
mod formats;
mod gate_record;
#[cfg(unix)]
mod git;
mod health;
mod mcp;
mod moves;
mod outages;
mod output;
mod output_files;
mod own_history;
mod owners;
mod page;
mod paths;
mod quarantine;
mod record;
mod rules;
mod run;
mod same_test;
mod secrets;
mod split;
mod summary;
mod support;
mod whose_evidence;
