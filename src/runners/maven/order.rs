//! Running Surefire's tests in an order of our choice. It sorts classes by their names, and JUnit 5 takes an
//! orderer for the methods, which must be compiled first.

use std::path::Path;

use crate::model::Selector;
use crate::runners::driver::{AttemptContext, Launch};

const ORDERER: &str = "McpQaOrder.java";
const ORDER: &str = "order.txt";
/// The compiler needs only the names of JUnit's types, and Maven alone knows where the real ones are.
const STAND_INS: [&str; 2] = ["MethodOrderer", "MethodOrdererContext"];

pub fn follow(launch: &mut Launch, tests: &[Selector], context: AttemptContext) {
    let class = |test: Option<&Selector>| test.map(|test| test.container.clone());
    let is_backwards = class(tests.first()) > class(tests.last());
    let order = if is_backwards { "reversealphabetical" } else { "alphabetical" };
    launch.arguments.own.extend([
        format!("-Dsurefire.runOrder={order}"),
        format!("-Dfailsafe.runOrder={order}"),
        "-DforkCount=1".into(),
        "-Djunit.jupiter.execution.parallel.enabled=false".into(),
    ]);
    if tests.windows(2).any(|pair| pair[0].container == pair[1].container) {
        order_methods(launch, tests, context);
    }
}

fn order_methods(launch: &mut Launch, tests: &[Selector], context: AttemptContext) {
    // All attempts share it.
    let classes = context.folder.with_file_name("classes");
    let line = |test: &Selector| {
        let name = test.names.first().and_then(|name| name.split(['(', '[', '{']).next());
        format!("{}#{}\n", test.container, name.unwrap_or(""))
    };
    launch.add_file(ORDER, String::from_iter(tests.iter().map(line)));
    launch.arguments.own.extend([
        format!("-Dmaven.test.additionalClasspath={}", classes.display()),
        format!("-DmcpQaOrder={}", context.path(ORDER)),
        "-Djunit.jupiter.testmethod.order.default=McpQaOrder".into(),
    ]);
    if !context.machine.list(&classes).is_empty() {
        return;
    }
    launch.add_file(ORDERER, include_str!("McpQaOrder.java"));
    launch.add_file("../classes/.keep", "");
    for name in STAND_INS {
        let code = format!("package org.junit.jupiter.api; public interface {name} {{}}");
        launch.add_file(&format!("junit/org/junit/jupiter/api/{name}.java"), code);
    }
    let home = context.machine.variable("JAVA_HOME");
    let compiler = home.map_or("javac".into(), |home| Path::new(&home).join("bin/javac"));
    let (classes, compiler) = (classes.display().to_string(), compiler.display().to_string());
    launch.preparation = [
        &compiler,
        "-source",
        "8",
        "-target",
        "8",
        "-implicit:none",
        "-sourcepath",
        &context.path("junit"),
        "-d",
        &classes,
        &context.path(ORDERER),
    ]
    .map(String::from)
    .into();
}
