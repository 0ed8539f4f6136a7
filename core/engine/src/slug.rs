//! Names for files and ids, made from free text.

/// Lowercase ASCII words joined by hyphens, at most `limit` long. Other scripts are transliterated.
pub fn slug(text: &str, limit: usize) -> String {
    let spell = |c: char| {
        if c.is_alphanumeric() || is_accent(c) {
            deunicode::deunicode_char(c).unwrap_or(" ")
        } else {
            " "
        }
    };
    let ascii = text.chars().map(spell).collect::<String>().to_ascii_lowercase();
    let words: Vec<&str> =
        ascii.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let slug = words.join("-");
    slug[..slug.len().min(limit)].trim_end_matches('-').to_owned()
}

pub(crate) fn is_accent(c: char) -> bool {
    ('\u{300}'..='\u{36f}').contains(&c)
}

#[cfg(test)]
mod tests {
    use super::slug;

    #[test]
    fn any_script_gives_a_readable_name() {
        assert_eq!(slug("  Auth — Flow (v2)! ", 80), "auth-flow-v2");
        assert_eq!(slug("Sửa lỗi", 80), "sua-loi");
        assert_eq!(slug("Su\u{31b}\u{309}a", 80), "sua");
        assert_eq!(slug("修复登录", 80), "xiu-fu-deng-lu");
        assert_eq!(slug("🎉", 80), "");
        assert_eq!(slug("ab cd", 3), "ab");
    }
}
