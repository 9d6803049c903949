//! The end of a test's captured output, in bounded memory.

use crate::text::Masked;

/// How much is kept once it is known to be needed, and before. Most output belongs to tests that
/// pass, and keeping more of it would slow down every large report.
const NEEDED: usize = 8 << 10;
const IN_CASE: usize = 1 << 10;

#[derive(Default)]
pub struct Tail {
    bytes: Vec<u8>,
    /// How many bytes were pushed.
    length: usize,
    pub is_needed: bool,
}

impl Tail {
    #[inline]
    pub fn push(&mut self, text: &[u8]) {
        let most = self.most();
        if text.len() >= most {
            self.bytes.clear();
        } else if self.bytes.len() > 2 * most {
            self.bytes.drain(..self.bytes.len() - most);
        }
        self.bytes.extend_from_slice(&text[text.len().saturating_sub(most)..]);
        self.length += text.len();
    }

    pub fn clear(&mut self) {
        self.bytes.clear();
        self.length = 0;
    }

    /// Its whole lines, or the end of its only one. `decode` is given them as the file has them.
    pub fn text(&self, decode: impl Fn(&str) -> String) -> Masked {
        let end = &self.bytes[self.bytes.len().saturating_sub(self.most())..];
        let is_cut = self.length > end.len();
        let first_line = memchr::memchr(b'\n', end.trim_ascii_end()).filter(|_| is_cut);
        let text = decode(&String::from_utf8_lossy(&end[first_line.unwrap_or(0)..]));
        if is_cut && first_line.is_none() {
            Masked::end_of_prose(&text)
        } else {
            Masked::prose(&text)
        }
    }

    fn most(&self) -> usize {
        if self.is_needed { NEEDED } else { IN_CASE }
    }
}
