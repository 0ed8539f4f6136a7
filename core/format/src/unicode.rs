//! What takes Unicode's tables. They would be a third of the browser build, so it borrows the page's.

pub use self::tables::{compare, compose};

#[cfg(not(all(feature = "borrowed-unicode", target_family = "wasm")))]
mod tables {
    use std::borrow::Cow;
    use std::cmp::Ordering;

    use icu_collator::CollatorBorrowed;
    use icu_collator::options::CollatorOptions;
    use icu_normalizer::ComposingNormalizerBorrowed;

    /// Naming the root order outright keeps a megabyte of other locales' data out of the build.
    static ROOT: CollatorBorrowed = CollatorBorrowed::new_root(CollatorOptions::default());

    pub fn compare(a: &str, b: &str) -> Ordering {
        ROOT.compare(a, b)
    }

    pub fn compose(text: &str) -> Cow<'_, str> {
        ComposingNormalizerBorrowed::new_nfc().normalize(text)
    }
}

#[cfg(all(feature = "borrowed-unicode", target_family = "wasm"))]
mod tables {
    use std::borrow::Cow;
    use std::cmp::Ordering;

    use js_sys::{Array, JsString, Object};

    pub fn compare(a: &str, b: &str) -> Ordering {
        JsString::from(a).locale_compare(b, &Array::of1(&"en-US".into()), &Object::new()).cmp(&0)
    }

    pub fn compose(text: &str) -> Cow<'_, str> {
        String::from(JsString::from(text).normalize("NFC")).into()
    }
}
