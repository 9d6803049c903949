//! TestNG: configuration methods, parameters and retries.

use super::read;

fn class(methods: &[String]) -> String {
    let class = format!("<class name='A'>{}</class>", methods.concat());
    read(format!("<testng-results><suite><test>{class}</test></suite></testng-results>")).outline()
}

fn method(attributes: &str, parameter: &str, exception: &str) -> String {
    let mut inside = format!("<exception class='{exception}'/>");
    if !parameter.is_empty() {
        inside += &format!("<params><param><value>{parameter}</value></param></params>");
    }
    format!("<test-method name='b' {attributes}>{inside}</test-method>")
}

#[test]
fn a_configuration_method_is_no_test_but_its_failure_counts() {
    let passed = method("status='PASS' test-instance-name='eu'", "", "");
    let set_up = |status| method(&format!("is-config='true' status='{status}'"), "", "");
    assert_eq!(class(&[set_up("PASS"), passed.clone()]), "P A::b [eu]");
    assert_eq!(class(&[set_up("FAIL"), passed]), "P A::b [eu], suite_error");
}

#[test]
fn attempts_join_their_own_row_in_any_order() {
    let attempt = |row| method("status='SKIP' retried='true'", row, "AssertionError");
    let passed = |row| method("status='PASS'", row, "");
    assert_eq!(class(&[attempt("1"), passed("2"), passed("1")]), "P A::b(2), R A::b(1)");
    assert_eq!(class(&[passed("1"), attempt("1")]), "R A::b(1)");
    assert_eq!(class(&[attempt("Row@1a2b3c4d"), passed("Row@5e6f7a8b")]), "R A::b(Row@5e6f7a8b)");
    assert_eq!(class(&[attempt("1"), passed("2")]), "P A::b(2), F A::b(1)");
}

#[test]
fn a_data_provider_that_throws_is_more_than_a_skip() {
    let skipped = |exception| method("status='SKIP' data-provider='rows'", "", exception);
    assert_eq!(class(&[skipped("java.io.IOException")]), "S A::b, not_run");
    assert_eq!(class(&[skipped("org.testng.SkipException")]), "S A::b");
}
