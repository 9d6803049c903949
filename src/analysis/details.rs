//! All that a runner said about one case, as one text.

use foldhash::HashSet;

use crate::model::{Attempt, Case, Outcome};
use crate::text::Masked;

/// However many failures a case holds.
const LONGEST_DETAILS: usize = 64 << 10;

/// The text of every fault, those that decided the outcome first, and each text once.
pub fn details(case: &Case) -> Masked {
    if let [Attempt { faults, .. }] = case.attempts()
        && let [only] = &faults[..]
    {
        return only.details.clone();
    }
    let is_skip = case.outcome() == Outcome::Skipped;
    let others = case.faults().filter(|fault| fault.is_skip != is_skip);
    let total = case.faults().count();
    let mut seen = HashSet::default();
    let mut text = String::new();
    let main = case.main_fault();
    let rest =
        case.deciding_faults().filter(|fault| !main.is_some_and(|m| std::ptr::eq(m, *fault)));
    for (number, fault) in main.into_iter().chain(rest).chain(others).enumerate() {
        if text.len() > LONGEST_DETAILS {
            text += &format!("\n\n[… {} more cut …]", total - number);
            break;
        }
        if seen.insert((&*fault.message, &*fault.details)) {
            // The first message has a field of its own.
            let is_new = number > 0 && !fault.details.contains(&*fault.message);
            let parts = [if is_new { &*fault.message } else { "" }, &fault.details];
            for (part, gap) in parts.into_iter().filter(|part| !part.is_empty()).zip(["\n\n", "\n"])
            {
                text.extend([if text.is_empty() { "" } else { gap }, part]);
            }
        }
    }
    text.into()
}
