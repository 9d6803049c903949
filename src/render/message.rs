//! How much of a failure's text Markdown and the page show.

pub const LONGEST_MESSAGE: usize = 600;
pub const LONGEST_DETAILS: usize = 20 << 10;

/// What is folded away below a message: details that say more, or else the message if it was cut.
pub fn folded_text<'a>(message: &'a str, details: Option<&'a str>) -> Option<&'a str> {
    let details = details.filter(|details| *details != message);
    details.or((message.len() > LONGEST_MESSAGE).then_some(message))
}
