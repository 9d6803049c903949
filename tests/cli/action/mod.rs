//! The GitHub Action, played through `action.yml` on a stand-in for GitHub.

mod binary;
mod cache;
mod expression;
mod github;
mod histories;
mod inputs;
