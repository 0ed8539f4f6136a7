//! Cuts text into the terms that are matched, in any script.

use std::borrow::Cow;

use icu_normalizer::{ComposingNormalizerBorrowed, DecomposingNormalizerBorrowed};
use rust_stemmers::{Algorithm, Stemmer};

use crate::slug::is_accent;

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// Counts towards length, and forms phrases with its neighbours.
    Word,
    /// A more exact form of its words: a whole identifier, or a word with its accents.
    Exact,
    /// Found by a query for it alone: `oauth` of `oauth2`, or one character of a Chinese word.
    Piece,
}

/// Gives each term of a chunk, folded and not yet stemmed, with about where it starts.
pub fn split(chunk: &str, mut emit: impl FnMut(&str, Role, usize)) {
    if chunk.bytes().all(|byte| byte.is_ascii_lowercase()) {
        if !is_stop_word(chunk) {
            emit(chunk, Role::Word, 0);
        }
        return;
    }
    let chunk = if chunk.is_ascii() {
        chunk.into()
    } else {
        ComposingNormalizerBorrowed::new_nfkc().normalize(chunk)
    };
    let chars: Vec<(usize, char)> = chunk.char_indices().collect();
    let text_of = |run: &[(usize, char)]| run.iter().map(|(_, c)| c).collect::<String>();
    for run in chars.chunk_by(|(_, a), (_, b)| Class::of(*a) == Class::of(*b)) {
        match Class::of(run[0].1) {
            Class::Gap => {}
            Class::Unspaced if run.len() == 1 => emit(&text_of(run), Role::Word, run[0].0),
            Class::Unspaced => {
                run.windows(2).for_each(|pair| emit(&text_of(pair), Role::Word, pair[0].0));
                run.chunks(1).for_each(|one| emit(&text_of(one), Role::Piece, one[0].0));
            }
            Class::Spaced => {
                let (mut whole, mut count) = (String::new(), 0);
                for part in parts(run) {
                    let lower = text_of(part).to_lowercase();
                    let folded = fold(&lower);
                    // Tested with its accents, since Vietnamese `thẻ` is not `the`.
                    if !is_stop_word(&lower) {
                        emit(&folded, Role::Word, part[0].0);
                    }
                    let name = folded.trim_end_matches(|c: char| c.is_ascii_digit());
                    if (3..folded.len()).contains(&name.len()) {
                        emit(name, Role::Piece, part[0].0);
                    }
                    if folded != lower {
                        emit(&lower, Role::Exact, part[0].0);
                    }
                    whole.push_str(&folded);
                    count += 1;
                }
                if count > 1 {
                    emit(&whole, Role::Exact, run[0].0);
                }
            }
        }
    }
}

#[derive(PartialEq)]
enum Class {
    Spaced,
    /// Chinese, Japanese, Korean, Thai and their like, where each pair of characters is a term.
    Unspaced,
    Gap,
}

impl Class {
    fn of(c: char) -> Self {
        match c {
            '・' => Self::Gap,
            '\u{e00}'..='\u{eff}'
            | '\u{1000}'..='\u{109f}'
            | '\u{1780}'..='\u{17ff}'
            | '\u{3041}'..='\u{9fff}'
            | '\u{ac00}'..='\u{d7af}'
            | '\u{20000}'..='\u{323af}' => Self::Unspaced,
            _ if c.is_alphanumeric() || c == '_' || c == '-' || is_accent(c) => Self::Spaced,
            _ => Self::Gap,
        }
    }
}

pub fn is_unspaced(term: &str) -> bool {
    term.starts_with(|c| Class::of(c) == Class::Unspaced)
}

/// `parse`, `HTTP`, `Header` and `v2` of `parseHTTPHeader_v2`.
fn parts(identifier: &[(usize, char)]) -> impl Iterator<Item = &[(usize, char)]> {
    identifier.split(|(_, c)| matches!(c, '_' | '-')).flat_map(|mut rest| {
        std::iter::from_fn(move || {
            let is_hump = |at: &usize| {
                // The `s` of `APIs` starts no word.
                let opens_word = matches!(rest[at + 1..], [(_, a), (_, b), ..] if a.is_lowercase() && b.is_lowercase());
                rest[*at].1.is_uppercase() && (rest[at - 1].1.is_lowercase() || opens_word)
            };
            let part;
            // No part is one letter, so `NaN` and `OAuth` stay whole.
            (part, rest) = rest.split_at((2..rest.len().saturating_sub(1)).find(is_hump).unwrap_or(rest.len()));
            (!part.is_empty()).then_some(part)
        })
    })
}

/// Without accents, and with `đ`, `ß` and `ø` as they are typed on an English keyboard.
fn fold(lower: &str) -> Cow<'_, str> {
    if lower.is_ascii() {
        return lower.into();
    }
    let mut folded = String::new();
    for c in DecomposingNormalizerBorrowed::new_nfd()
        .normalize_iter(lower.chars())
        .filter(|c| !is_accent(*c))
    {
        match deunicode::deunicode_char(c).filter(|_| c < '\u{250}') {
            Some(latin) => folded.push_str(latin),
            None => folded.push(c),
        }
    }
    folded.into()
}

/// The word that a programmer's abbreviation stands for, or the word itself.
pub fn spelled_out(word: &str) -> &str {
    match word {
        "auth" | "authn" => "authentication",
        "authz" => "authorization",
        "config" | "configs" | "cfg" => "configuration",
        "db" | "dbs" => "database",
        "dep" | "deps" => "dependency",
        "dir" | "dirs" => "directory",
        "env" | "envs" => "environment",
        "i18n" => "internationalization",
        "k8s" => "kubernetes",
        "param" | "params" => "parameter",
        "postgres" => "postgresql",
        "repo" | "repos" => "repository",
        _ => word,
    }
}

pub fn stem(word: &str) -> Cow<'_, str> {
    let stem = Stemmer::create(Algorithm::English).stem(word);
    // The stemmer takes `jwts` and `skus` for singular.
    let acronym =
        word.strip_suffix('s').filter(|bare| matches!(bare.len(), 3 | 4) && !bare.ends_with('s'));
    acronym.filter(|_| stem == word).map_or(stem, Cow::from)
}

#[rustfmt::skip]
fn is_stop_word(word: &str) -> bool {
    matches!(
        word,
        "a" | "about" | "after" | "all" | "also" | "an" | "and" | "any" | "are" | "as" | "at" | "be" | "because" | "been"
            | "before" | "being" | "both" | "but" | "by" | "can" | "could" | "d" | "did" | "do" | "does" | "don" | "each"
            | "for" | "from" | "had" | "has" | "have" | "how" | "i" | "if" | "in" | "into" | "is" | "it" | "its" | "ll"
            | "may" | "me" | "more" | "most" | "must" | "my" | "no" | "not" | "of" | "on" | "only" | "or" | "other" | "our"
            | "out" | "over" | "s" | "same" | "should" | "so" | "some" | "such" | "t" | "than" | "that" | "the" | "their"
            | "them" | "then" | "there" | "these" | "they" | "this" | "those" | "to" | "too" | "under" | "up" | "us" | "ve"
            | "very" | "was" | "we" | "were" | "what" | "when" | "where" | "which" | "while" | "who" | "why" | "will"
            | "with" | "would" | "you" | "your"
    )
}

/// Whether a word says that there is work to do, and nothing of its subject.
pub fn is_generic(word: &str) -> bool {
    const STEMS: &str = "add again allow better broken bug build chang check chore clean code creat down enabl \
        ensur feat featur fix get handl help implement improv investig issu let look make need new now pleas \
        problem refactor remov revisit rework rewrit set support task tidi today tri updat upgrad use want way \
        work write wrong yesterday";
    const VIETNAMESE: &str = "chúng ta tôi cần của và là các những cho với trong để được không có một này khi thêm sửa lỗi hãy";
    const UNSPACED: &str = "需要 问题 修复 添加 增加 修改 实现 支持 功能 可以 错误 修正 追加 変更 実装 問題 対応 バグ 수정 추가 구현";
    // Japanese writes its grammar in hiragana.
    let is_particle =
        |c| ('ぁ'..='ゟ').contains(&c) || "的了是我们你把和太吗呢请这那很".contains(c);
    let is_among = |list: &str, word: &str| list.split(' ').any(|listed| listed == word);
    is_among(STEMS, &stem(word))
        || is_among(VIETNAMESE, word)
        || is_among(UNSPACED, word)
        || word.contains(is_particle)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn terms(text: &str) -> String {
        let mut terms = Vec::new();
        super::super::chunks::for_each(text, |start, end| {
            split(&text[start..end], |term, role, _| match role {
                Role::Word => terms.push(stem(term).into_owned()),
                Role::Exact => terms.push(format!("={term}")),
                Role::Piece => {}
            });
        });
        terms.join(" ")
    }

    #[test]
    fn identifiers_are_split_and_kept() {
        assert_eq!(terms("parseHTTPHeader_v2()"), "pars http header v2 =parsehttpheaderv2");
        assert_eq!(
            terms("src/rate-limits.ts of the URLs NaN"),
            "src rate limit =ratelimits ts url nan"
        );
    }

    #[test]
    fn plural_acronyms_are_their_singulars() {
        assert_eq!(terms("JWTs SKUs APIs class status"), "jwt sku api class status");
    }

    #[test]
    fn accents_fold_in_either_unicode_form() {
        assert_eq!(terms("Đăng nhập—thẻ"), "dang =đăng nhap =nhập the =thẻ");
        assert_eq!(terms("Cafe\u{301} STRASSE Straße"), "cafe =café strass strass =straße");
    }

    #[test]
    fn scripts_without_spaces_give_pairs() {
        assert_eq!(terms("修复登录，ＡＰＩ的 결제를"), "修复 复登 登录 api 的 결제 제를");
    }
}
