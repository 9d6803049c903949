//! Running Go's tests in an order of our choice. It has no flag for that, so an overlay adds a file to each
//! package, which the checkout never sees.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde_json::json;

use super::packages::list_command;
use crate::model::Selector;
use crate::runners::driver::{AttemptContext, Launch, Takes};

const CODE: &str = include_str!("order.go");
const OVERLAY: &str = "overlay.json";

pub fn follow(launch: &mut Launch, tests: &[Selector], context: AttemptContext) {
    let mut names: BTreeMap<&str, Vec<&String>> = BTreeMap::new();
    for test in tests {
        names.entry(&test.container).or_default().extend(test.names.first());
    }
    let arguments = &mut launch.arguments;
    arguments
        .remove(&["-shuffle", "--shuffle", "-p", "--p", "-parallel", "--parallel"], Takes::Value);
    arguments.own.extend(["-p=1", "-parallel=1"].map(String::from));
    // Go repeats all tests or none.
    let most = tests.last().map_or(1, |last| tests.iter().filter(|test| *test == last).count());
    arguments.add(format!("-count={most}"));

    names.retain(|_, names| names.iter().any(|name| *name != names[0]));
    let question = ["-f", "{{.ImportPath}} {{.Name}} {{.Dir}}"];
    let command = list_command(&BTreeSet::from_iter(names.keys().copied()), launch, &question);
    let command = command.filter(|_| !launch.arguments.has(&["-overlay", "--overlay"]));
    let Some(listing) = command.and_then(|words| context.machine.ask(&words)) else { return };
    let mut replaced = BTreeMap::new();
    for (number, line) in listing.lines().enumerate() {
        let [package, name, folder] = Vec::from_iter(line.splitn(3, ' '))[..] else { continue };
        let Some(order) = names.get(package) else { continue };
        let code = CODE.replace(
            "package order_test",
            &format!("package {}_test", name.trim_end_matches("_test")),
        );
        let order = json!(order).to_string();
        let file = format!("order-{number}.go");
        launch.add_file(
            &file,
            code.replace(r#""TestsInTheirOrder""#, order.trim_matches(['[', ']'])),
        );
        replaced.insert(Path::new(folder).join("mcp_qa_order_test.go"), context.path(&file));
    }
    launch.add_file(OVERLAY, json!({"Replace": replaced}).to_string());
    // `go vet` would look for the added file on the disk.
    launch
        .arguments
        .own
        .splice(..0, [format!("-overlay={}", context.path(OVERLAY)), "-vet=off".into()]);
}
