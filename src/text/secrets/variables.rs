//! Which variables hold secrets.

use super::looks::{is_random, is_short_phrase, is_word};
use super::shapes;
use super::values::Reach;
use crate::text::is_absolute;

/// A shorter value, such as `true` or `admin`, is all over any text.
const SHORTEST: usize = 8;

/// These may stand anywhere in a name, as in `PGPASSWORD`.
const PIECES: [&str; 7] =
    ["TOKEN", "SECRET", "PASSWORD", "PASSWD", "PASSPHRASE", "CREDENTIAL", "WEBHOOK"];
/// These must be words of their own, or `AUTHOR` and `PATH` would count.
const WORDS: [&str; 11] =
    ["KEYS", "PASS", "PWD", "PW", "PSW", "PAT", "AUTH", "AUTHORIZATION", "CREDS", "COOKIE", "DSN"];
const COMMIT_PIECES: [&str; 5] = ["COMMIT", "SHA", "REVISION", "VERSION", "HEAD"];

#[derive(Clone, Copy, Debug)]
pub struct Variable<'a> {
    pub name: &'a str,
    pub value: &'a str,
}

impl Variable<'_> {
    pub(super) fn is_named_as_secret(&self) -> bool {
        // These are about language models, or say where to log in.
        let harmless = ["TOKENIZER", "MAX_TOKENS", "AUTH_URL", "TOKEN_URL", "AUTH_HOST"];
        let name =
            harmless.iter().fold(self.name.to_ascii_uppercase(), |name, it| name.replace(it, ""));
        let mut words = name.split(|character: char| !character.is_ascii_alphabetic());
        PIECES.iter().any(|piece| name.contains(piece))
            || words.any(|word| word.ends_with("KEY") || WORDS.contains(&word))
    }

    pub(super) fn may_be_secret(&self) -> bool {
        self.value.len() >= SHORTEST && !self.is_path() && !self.is_public_id()
    }

    /// One key in 64 starts with a slash.
    fn is_path(&self) -> bool {
        let value = self.value.replace('\\', "/");
        let is_base64 = is_random(&value) && !value.contains(['.', '-', '_']);
        let has_root = is_absolute(&value) && !is_base64;
        let has_extension = value.rsplit_once('/').is_some_and(|(_, file)| {
            file.rsplit_once('.').is_some_and(|(_, extension)| is_word(extension))
        });
        let is_relative = ["./", "../", "~/"].iter().any(|start| value.starts_with(start))
            || has_extension && !value.contains(':') && !is_random(&value);
        !value.contains('\n') && (has_root || is_relative)
    }

    /// A commit's hash, or the UUID by which a CI system knows a build.
    fn is_public_id(&self) -> bool {
        let name = self.name.to_ascii_uppercase();
        let is_hex = |part: &str| part.bytes().all(|byte| byte.is_ascii_hexdigit());
        let is_hash = is_hex(self.value)
            && (self.value.len() == 40 || COMMIT_PIECES.iter().any(|piece| name.contains(piece)));
        let is_uuid = self.value.len() == 36 && self.value.split('-').all(is_hex);
        !self.is_named_as_secret() && (is_hash || is_uuid && name.ends_with("ID"))
    }
}

/// Each spelling of each secret that `variables` hold.
pub fn secrets_among(variables: &[Variable]) -> Vec<(String, Reach)> {
    // Some tokens look like a commit's hash, so only another variable can show that a key is one.
    let is_public = |value: &str| variables.iter().any(|it| it.value == value && it.is_public_id());
    let mut secrets = Vec::new();
    for variable in variables {
        let value = variable.value;
        let is_whole = variable.is_named_as_secret() || is_random(value);
        if is_whole && variable.may_be_secret() && !is_public(value) {
            secrets.extend(spellings(value, SHORTEST));
        }
        // A test may print the password of a database's URL by itself.
        secrets.extend(shapes::find(value).flat_map(|part| spellings(&value[part], SHORTEST)));
    }
    secrets
}

/// Each line of a value, as it is and as runners and libraries escape it.
pub fn spellings(value: &str, shortest: usize) -> Vec<(String, Reach)> {
    let shortest = if value.trim().contains('\n') { SHORTEST } else { shortest };
    let lines = value.lines().map(str::trim).filter(|line| line.len() >= shortest);
    let escapes: [fn(char) -> String; 6] = [
        String::from,
        // In a string literal.
        |sign| if "\\\"#".contains(sign) { format!("\\{sign}") } else { sign.into() },
        |sign| if "\\\"".contains(sign) { format!("\\{sign}") } else { sign.into() },
        // In the name of a Go subtest, and in a parameter of pytest.
        |sign| if sign == ' ' { "_".into() } else { sign.into() },
        |sign| match u32::from(sign) {
            0x5c => r"\\".into(),
            ..0x80 => sign.into(),
            code @ ..0x100 => format!("\\x{code:02x}"),
            code => format!("\\u{code:04x}"),
        },
        // In a URL.
        |sign| match sign.is_ascii_alphanumeric() || "-._~".contains(sign) {
            true => sign.into(),
            false => sign.to_string().bytes().map(|byte| format!("%{byte:02X}")).collect(),
        },
    ];
    let texts =
        lines.flat_map(|line| escapes.map(|escape| String::from_iter(line.chars().map(escape))));
    texts.map(|text| (text.clone(), reach(&text))).collect()
}

fn reach(secret: &str) -> Reach {
    match secret.len() {
        _ if is_word(secret) => Reach::AloneInProse,
        length if length < SHORTEST || is_short_phrase(secret) => Reach::Alone,
        _ => Reach::Everywhere,
    }
}
