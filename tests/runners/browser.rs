//! The HTML pages in a real browser. The tests themselves are in `browser/page.spec.js`.

use std::path::Path;
use std::process::Command;

#[test]
fn the_pages_work_in_chromium() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let (packages, scratch) =
        (root.join("target/runners/node_modules"), tempfile::tempdir().unwrap());
    let output = Command::new(packages.join(".bin/playwright"))
        .args(["test", "--output", "results", "--config"])
        .arg(root.join("tests/runners/browser"))
        .env("MCP_QA", env!("CARGO_BIN_EXE_mcp-qa"))
        .env("NODE_PATH", packages)
        .env_remove("GITHUB_ACTIONS")
        .current_dir(&scratch)
        .output()
        .expect("Playwright is missing: run tests/runners/install.sh");
    let said =
        [output.stdout, output.stderr].map(|text| String::from_utf8_lossy(&text).into_owned());
    assert!(output.status.success(), "{}", said.concat());
}
