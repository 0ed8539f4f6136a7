//! Keys for domains, features and components. Distinct names get distinct keys.

use std::collections::{BTreeSet, HashMap};

use vibecompass_format::{hash, js, text};

/// The keys of a set of sibling names.
pub struct Keys<'a>(HashMap<&'a str, String>);

impl<'a> Keys<'a> {
    pub fn of(names: impl IntoIterator<Item = &'a str>) -> Self {
        let names: BTreeSet<&str> = names.into_iter().collect();
        let spellings: Vec<(&str, String, String)> =
            names.into_iter().map(|name| (name, identity(name), slug(name))).collect();
        let mut rivals: HashMap<&str, BTreeSet<&str>> = HashMap::new();
        for (_, identity, slug) in &spellings {
            rivals.entry(slug).or_default().insert(identity);
        }
        let key = |identity: &str, slug: &str| {
            // `C++` and `C#` both slug to `c`: whichever lost something says what, by a hash.
            if !slug.is_empty() && (identity == slug || rivals[slug].len() == 1) {
                return slug.to_owned();
            }
            format!("{slug}-{}", &hash::hex(identity.as_bytes())[..6])
                .trim_start_matches('-')
                .to_owned()
        };
        Self(spellings.iter().map(|(name, identity, slug)| (*name, key(identity, slug))).collect())
    }

    pub fn get(&self, name: &str) -> &str {
        &self.0[name]
    }
}

/// Names that differ only in case, spacing, dashes, the curl of quotes or Unicode form are one name.
fn identity(name: &str) -> String {
    let straight = name.replace(['‘', '’'], "'").replace(['“', '”'], "\"");
    words(&straight, |c| js::is_space(c) || c == '_' || text::DASHES.contains(&c))
}

fn slug(name: &str) -> String {
    words(name, |c| !c.is_alphanumeric())
}

fn words(name: &str, is_gap: fn(char) -> bool) -> String {
    text::folded(name).split(is_gap).filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn keys<const N: usize>(names: [&str; N]) -> [String; N] {
        let keys = Keys::of(names);
        names.map(|name| keys.get(name).to_owned())
    }

    #[test]
    fn spellings_of_one_name_share_a_key() {
        assert_eq!(
            keys(["Auth Flow", "auth-flow", "Q&A (v2)"]),
            ["auth-flow", "auth-flow", "q-a-v2"]
        );
        assert_eq!(keys(["Café", "Cafe\u{301}"]), ["café", "café"]);
        assert_eq!(keys(["Bob's - A", "Bob’s — A"]), ["bob-s-a", "bob-s-a"]);
    }

    #[test]
    fn distinct_names_never_do() {
        let keys = keys(["C", "C++", "C#", "登录", "退款", "🎉", "🚀"]);
        assert_eq!((&*keys[0], &*keys[3]), ("c", "登录"));
        assert_eq!(keys.iter().collect::<BTreeSet<_>>().len(), keys.len());
    }
}
