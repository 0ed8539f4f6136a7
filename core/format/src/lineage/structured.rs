//! The fields that declare lineage outright: `**Supersedes:** D-012; D-013 — the quota`.

use super::reference;
use super::relation::{Fault, LONGEST_EXCERPT, LONGEST_SCOPE};
use super::{Basis, Extent, Link, RelationKind};
use crate::decision::Field;
use crate::diagnostic::Code;
use crate::markdown::{self, Line};
use crate::{js, text};

/// Each with the extent of an item that names no part.
const FIELDS: [(&str, RelationKind, Extent); 4] = [
    ("Supersedes", RelationKind::Supersedes, Extent::Full),
    ("Partially supersedes", RelationKind::Supersedes, Extent::Partial),
    ("Amends", RelationKind::Amends, Extent::Unqualified),
    ("Preserves", RelationKind::Preserves, Extent::Unqualified),
];

pub fn is_structured_label(label: &str) -> bool {
    FIELDS.iter().any(|(name, ..)| name.eq_ignore_ascii_case(label))
}

/// The field that declares a succession.
pub fn structured_label(kind: RelationKind, is_partial: bool) -> &'static str {
    match (kind, is_partial) {
        (RelationKind::Supersedes, false) => FIELDS[0].0,
        (RelationKind::Supersedes, true) => FIELDS[1].0,
        _ => FIELDS[2].0,
    }
}

/// Reads a structured field, and gives its lines that are prose. For another field, that is all.
pub(super) fn read<'f, 'a>(
    source: &'a str,
    field: &'f Field<'a>,
    links: &mut Vec<Link>,
    faults: &mut Vec<Fault>,
) -> &'f [Line<'a>] {
    let Some(&(label, kind, bare)) =
        FIELDS.iter().find(|(name, ..)| name.eq_ignore_ascii_case(field.name))
    else {
        return &field.lines;
    };
    let is_wrapped = |above: &Line, line: &Line| {
        line.follows(above) && !line.is_fenced && line.heading().is_none()
    };
    let Some(paragraph) = field.lines.chunk_by(is_wrapped).next() else { return &[] };
    let bullets = paragraph.chunk_by(|_, line| markdown::list_item(line.text).is_none());
    for lines in bullets {
        let value = &source[markdown::span_of(lines).unwrap_or_default()];
        for item in markdown::list_item(value).unwrap_or(value).split(';').filter_map(js::non_blank)
        {
            let at = text::offset_in(source, item);
            let excerpt = text::cut(&text::collapsed(item), LONGEST_EXCERPT);
            let (refs, rest) = reference::leading_list(item);
            let scope = match named_part(rest) {
                Some(scope) if !refs.is_empty() => scope,
                _ if item.trim_end_matches('.').eq_ignore_ascii_case("none") => continue,
                _ => {
                    let message = format!(
                        "\"{excerpt}\" in {label} is ignored; write D-012, or D-012 — the part meant"
                    );
                    faults.push(Fault { code: Code::LineageFieldInvalid, at, message });
                    continue;
                }
            };
            let is_scoped = scope.is_some() && bare != Extent::Partial;
            links.extend(refs.iter().map(|found| Link {
                field: Some(field.name.to_owned()),
                basis: Basis::StructuredField,
                extent: Some(if is_scoped { Extent::Scoped } else { bare }),
                scope: scope.clone(),
                cue: Some(label.to_lowercase()),
                excerpt: Some(excerpt.clone()),
                ..Link::new(kind, found, at)
            }));
        }
    }
    &field.lines[paragraph.len()..]
}

/// `None` unless what follows the numbers is nothing, or a spaced dash and a part.
fn named_part(rest: &str) -> Option<Option<String>> {
    if matches!(js::trim(rest), "" | ".") {
        return Some(None);
    }
    let dashed = js::trim_start(rest.strip_prefix(js::is_space)?).strip_prefix(text::DASHES)?;
    let part = js::non_blank(dashed.trim_start_matches('-').strip_prefix(js::is_space)?)?;
    Some(Some(text::cut(&text::collapsed(part.trim_end_matches('.')), LONGEST_SCOPE)))
}
