//! What a JUnit report says of each case beyond its result, such as its line, from which a selector is made.

use std::collections::BTreeMap;

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

#[derive(Default)]
pub struct ListedCase {
    attributes: BTreeMap<String, String>,
    /// From the outside in.
    pub suites: Vec<String>,
    /// The name of the element within it that tells its result, if it did not pass.
    pub result: Option<String>,
}

impl ListedCase {
    /// Empty if it has no such attribute.
    pub fn get(&self, attribute: &str) -> &str {
        self.attributes.get(attribute).map_or("", String::as_str)
    }
}

/// `None` for a report that is damaged or cut off.
pub fn list_cases(report: &str) -> Option<Vec<ListedCase>> {
    let (mut reader, mut suites, mut cases) =
        (Reader::from_str(report), Vec::new(), Vec::<ListedCase>::new());
    reader.config_mut().expand_empty_elements = true;
    loop {
        match reader.read_event().ok()? {
            Event::Start(tag) => match tag.name().as_ref() {
                "testsuite" => suites.push(attributes(&tag).remove("name").unwrap_or_default()),
                "testcase" => cases.push(ListedCase {
                    attributes: attributes(&tag),
                    suites: suites.clone(),
                    result: None,
                }),
                result @ ("failure" | "error" | "skipped") => {
                    cases.last_mut()?.result = Some(result.into())
                }
                _ => {}
            },
            Event::End(tag) if tag.name().as_ref() == "testsuite" => drop(suites.pop()),
            Event::End(tag) if tag.name().as_ref() == "testsuites" => return Some(cases),
            Event::Eof => return None,
            _ => {}
        }
    }
}

fn attributes(tag: &BytesStart) -> BTreeMap<String, String> {
    let pairs = tag.attributes().flatten().map(|attribute| {
        let value = quick_xml::escape::unescape(&attribute.value).unwrap_or_default().into_owned();
        (attribute.key.as_ref().to_owned(), value)
    });
    pairs.collect()
}
