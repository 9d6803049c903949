//! Why a failure stands although the test passed in another attempt.

use super::enum_with_names;
use crate::text::Masked;

enum_with_names! {
    Finding {
        OrderDependent = "order_dependent",
        ChangedCheckout = "changed_checkout",
        MadeFlaky = "made_flaky",
        Unconfirmed = "unconfirmed",
NewFlaky = "new_flaky",
    }
}

impl Finding {
    /// What people are told of the test.
    pub fn plain_words(self) -> &'static str {
        match self {
            Self::OrderDependent => "fails with the others, passes alone",
            Self::ChangedCheckout => "failed in a run that changed the checkout",
            Self::MadeFlaky => "was steady, and now flakes",
            Self::Unconfirmed => "can pass, but the command never did",
            Self::NewFlaky => "is new, and does not always pass",
        }
    }
}

/// A finding, and what it rests on.
#[derive(Clone, Debug)]
pub struct Explanation {
    pub finding: Finding,
    /// One sentence, with the counts or the file.
    pub reason: Masked,
    /// The test both passed and failed under the same conditions.
    pub is_flake: bool,
}

impl Explanation {
    /// `grounds` are the counts or the file.
    pub fn new(finding: Finding, grounds: &str, is_flake: bool) -> Self {
        Self {
            finding,
            reason: format!("It {}: {grounds}.", finding.plain_words()).into(),
            is_flake,
        }
    }
}
