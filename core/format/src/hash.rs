//! SHA-256, as the manifest spells it.

use sha2::{Digest, Sha256};

pub fn hex(bytes: &[u8]) -> String {
    let digit = |nibble: u8| char::from(b"0123456789abcdef"[usize::from(nibble)]);
    Sha256::digest(bytes).iter().flat_map(|byte| [digit(byte >> 4), digit(byte & 15)]).collect()
}

/// `sha256:` and the digest of the text as UTF-8.
pub fn of_text(text: &str) -> String {
    format!("sha256:{}", hex(text.as_bytes()))
}
