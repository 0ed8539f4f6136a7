//! What a decision says about other decisions.

use std::collections::{HashMap, HashSet};

use super::prose::{self, Statement};
use super::reference;
use super::relation::{self, Fault, Passage};
use super::{Basis, Extraction, Link, RelationKind, Source, structured};
use crate::decision::{Entry, TIMESTAMP, label};
use crate::diagnostic::Code;
use crate::text;

/// The field that links an imported entry to the record that it was made from.
pub const IMPORTED_FROM: &str = "Imported from";

pub(super) fn of_entries<'e>(
    source: &Source,
    entries: impl IntoIterator<Item = &'e Entry<'e>>,
) -> Extraction {
    let passages = entries.into_iter().map(|entry| {
        let (links, faults) = read(entry);
        let heading = Some(entry.heading().to_owned());
        Passage { text: entry.text(), heading, decision_id: Some(entry.id), links, faults }
    });
    Extraction::of(source, passages)
}

pub fn links_of(entry: &Entry) -> Vec<Link> {
    read(entry).0
}

/// What its text says, before structured fields, its status and the order of numbers are weighed.
pub fn statements_of(entry: &Entry) -> Vec<Statement> {
    let fields = entry.fields();
    let prose: Vec<_> = fields.iter().map(|field| (field.name, &field.lines[..])).collect();
    prose::read(entry.source, entry.id, &prose)
}

fn read(entry: &Entry) -> (Vec<Link>, Vec<Fault>) {
    let (found, offset) = (reference::scan(entry.text()), entry.span.start);
    let mut faults: Vec<Fault> =
        found.malformed.iter().map(|bad| Fault::malformed(bad, offset)).collect();
    let mut fields = entry.fields();
    fields.retain(|field| !field.name.eq_ignore_ascii_case(TIMESTAMP));

    let (mut links, mut prose) = (Vec::new(), Vec::new());
    for field in &fields {
        prose.push((field.name, structured::read(entry.source, field, &mut links, &mut faults)));
    }
    if found.refs.iter().any(|found| found.id != entry.id) {
        let stated = prose::read(entry.source, entry.id, &prose).into_iter();
        let own =
            stated.filter(|statement| !statement.is_undergone).map(|statement| statement.link);
        add_prose(&mut links, own.collect(), &mut faults);
    }
    links.retain(|link| link.target != entry.id);
    check_standing(entry, &mut links, &mut faults);

    let related: HashSet<u64> = links.iter().map(|link| link.target).chain([entry.id]).collect();
    let mentions = found.refs.iter().filter(|found| !related.contains(&found.id)).map(|found| {
        let above = fields.partition_point(|field| field.start <= offset + found.start);
        let field = fields[..above].last().map(|field| field.name.to_owned());
        Link { field, ..Link::new(RelationKind::References, found, offset) }
    });
    links.extend(relation::merged(mentions.collect()));
    (links, faults)
}

/// A structured field replaces what prose certifies about the same decision.
fn add_prose(links: &mut Vec<Link>, prose: Vec<Link>, faults: &mut Vec<Fault>) {
    let mut declared: HashMap<u64, Vec<RelationKind>> = HashMap::new();
    for link in &*links {
        declared.entry(link.target).or_default().push(link.kind);
    }
    let mut seen = HashSet::new();
    for link in prose {
        match declared.get(&link.target).filter(|_| link.kind.is_declared()) {
            Some(kinds) if kinds.contains(&link.kind) => {}
            Some(kinds) => faults.push(Fault {
                code: Code::LineageStructuredProseConflict,
                at: link.at,
                message: format!(
                    "the text says that this {} {}, but a field says that it {} it; the field counts",
                    link.kind,
                    label(link.target),
                    kinds[0]
                ),
            }),
            None if seen.insert((link.target, link.kind, link.extent, link.scope.clone())) => links.push(link),
            None => {}
        }
    }
}

/// An entry changes nothing before it is adopted, and no decision that came after it.
fn check_standing(entry: &Entry, links: &mut [Link], faults: &mut Vec<Fault>) {
    if links.is_empty() {
        return;
    }
    let is_adopted = entry.labelled("Status").is_none_or(prose::is_adopted);
    // An import writes its fields from both records, and may have had to renumber either.
    let is_imported = entry.labelled(IMPORTED_FROM).is_some();
    let is_settled = |link: &Link| is_imported && link.basis == Basis::StructuredField;
    for link in links.iter_mut().filter(|link| link.kind.is_declared() && !is_settled(link)) {
        if !is_adopted {
            link.doubt("modal:");
        } else if link.target > entry.id {
            let wording = text::capitalized(link.cue.as_deref().unwrap_or_default());
            let message = format!(
                "\"{wording}\" is not certified: {} is a later decision",
                label(link.target)
            );
            faults.push(Fault { code: Code::LineageForwardReference, at: link.at, message });
            link.doubt("forward-reference:");
        }
    }
}
