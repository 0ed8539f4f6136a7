//! `localeCompare` under `en-US`. The manifest hash depends on this order.

use std::cmp::Ordering;

use crate::unicode;

pub fn compare(a: &str, b: &str) -> Ordering {
    if is_printable_ascii(a) && is_printable_ascii(b) {
        compare_ascii(a.as_bytes(), b.as_bytes())
    } else {
        unicode::compare(a, b)
    }
}

/// Sorted, without repeats.
pub fn sorted_set(mut items: Vec<String>) -> Vec<String> {
    items.sort_by(|a, b| compare(a, b).then_with(|| a.cmp(b)));
    items.dedup();
    items
}

fn is_printable_ascii(text: &str) -> bool {
    text.bytes().fold(true, |all, byte| all & matches!(byte, b' '..=b'~'))
}

/// What ICU answers for ASCII, without loading it: nearly every path is ASCII.
fn compare_ascii(a: &[u8], b: &[u8]) -> Ordering {
    let shared = a.iter().zip(b).take_while(|(a, b)| a == b).count();
    let (a, b) = (&a[shared..], &b[shared..]);
    let weight = |byte: &u8| WEIGHTS[usize::from(byte.to_ascii_lowercase())];
    // On a tie only case differs, and lowercase (the higher byte) comes first.
    a.iter().map(weight).cmp(b.iter().map(weight)).then_with(|| b.cmp(a))
}

const WEIGHTS: [u8; 128] = {
    let order = br#" _-,;:!?.'"()[]{}@*/\&#%`^+<=>|~$0123456789abcdefghijklmnopqrstuvwxyz"#;
    let mut weights = [0; 128];
    let mut rank = 0;
    while rank < order.len() {
        weights[order[rank] as usize] = rank as u8;
        rank += 1;
    }
    weights
};

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn orders_names_as_locale_compare_does() {
        let sorted = "a b|a_b|a-b|a.md|ä.md|a/b|a10|a2|aa|ab|aB|Ab|b|B|e|é|f";
        let mut names: Vec<_> = sorted.split('|').rev().collect();
        names.sort_by(|a, b| compare(a, b));
        assert_eq!(names.join("|"), sorted);
        assert_eq!(compare("é", "e\u{301}"), Ordering::Equal);
    }

    #[test]
    fn the_ascii_shortcut_agrees_with_icu() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let a: String = (0..random.usize(..6)).map(|_| random.char(' '..='~')).collect();
            let b: String = a
                .chars()
                .filter_map(|c| match random.u8(..8) {
                    0 => None,
                    1 => Some(random.char(' '..='~')),
                    2 | 3 => Some(c.to_ascii_uppercase()),
                    4 | 5 => Some(c.to_ascii_lowercase()),
                    _ => Some(c),
                })
                .collect();
            assert_eq!(compare(&a, &b), unicode::compare(&a, &b), "{a:?} against {b:?}");
        }
    }
}
