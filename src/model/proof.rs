//! What an attempt is for, and how much it takes to prove a flake.

use super::enum_with_names;

enum_with_names! {
    #[derive(Default)]
    AttemptKind {
        #[default]
        First = "first",
        /// The failures, by themselves.
        Narrow = "narrow",
        /// The whole command again.
        Confirm = "confirm",
        /// Tests that were steady, to see how often they now fail.
        Measure = "measure",
    }
}

enum_with_names! {
    /// Which passes in a narrow rerun a whole attempt must confirm.
    #[derive(Default)]
    Confirm {
        /// All but those of known flakes.
        #[default]
        New = "new",
        Always = "always",
        Never = "never",
    }
}
