//! The prompt that leads an agent from finding a flake to a verified fix.

use rmcp::model::{GetPromptResult, JsonObject, Prompt, PromptArgument, PromptMessage, Role};

use crate::render::guard::visible;
use crate::text::Masked;

pub const NAME: &str = "fix_flaky_test";
const DESCRIPTION: &str = "Find a flaky test, diagnose it, fix its cause and verify the fix.";

pub fn listing() -> Prompt {
    let test = PromptArgument::new("test")
        .with_description("Default: the one that costs most.")
        .with_required(false);
    Prompt::new(NAME, Some(DESCRIPTION), Some(vec![test])).with_title("Fix a flaky test")
}

pub fn get(arguments: Option<JsonObject>) -> GetPromptResult {
    let mut text = include_str!("fix_flaky_test.md").to_owned();
    let test = arguments.as_ref().and_then(|arguments| arguments.get("test")?.as_str());
    if let Some(test) = test.filter(|test| !test.is_empty()) {
        text += &format!("\nThe test is {}.\n", serde_json::json!(visible(&Masked::new(test))));
    }
    GetPromptResult::new(vec![PromptMessage::new_text(Role::User, text)])
        .with_description(DESCRIPTION)
}
