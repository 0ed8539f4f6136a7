//! One thing that a file says about one decision.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::reference::{Evidence, Malformed, Reference};
use crate::diagnostic::Code;
use crate::document::Kind;
use crate::sort;

pub const LONGEST_SCOPE: usize = 200;
pub const LONGEST_EXCERPT: usize = 280;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum RelationKind {
    Cites,
    References,
    Made,
    Supersedes,
    Amends,
    Preserves,
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum Basis {
    Mention,
    RangeExpansion,
    Listing,
    StructuredField,
    Prose,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Extent {
    Full,
    Partial,
    Scoped,
    Unqualified,
}

impl RelationKind {
    pub const ALL: [Self; 7] = [
        Self::Cites,
        Self::References,
        Self::Made,
        Self::Supersedes,
        Self::Amends,
        Self::Preserves,
        Self::Unknown,
    ];
    pub const DECLARED: [Self; 3] = [Self::Supersedes, Self::Amends, Self::Preserves];

    pub fn is_declared(self) -> bool {
        Self::DECLARED.contains(&self)
    }

    /// Whether it makes its source a successor of its target.
    pub fn is_succession(self) -> bool {
        matches!(self, Self::Supersedes | Self::Amends)
    }

    pub fn is_mention(self) -> bool {
        matches!(self, Self::Cites | Self::References)
    }
}

impl std::fmt::Display for RelationKind {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        Serialize::serialize(self, f)
    }
}

/// A relation, before it is known which file and section it stands in.
#[derive(Clone)]
pub struct Link {
    pub kind: RelationKind,
    pub target: u64,
    /// Where the number stands, in bytes.
    pub at: usize,
    pub field: Option<String>,
    pub evidence: Evidence,
    pub basis: Basis,
    pub extent: Option<Extent>,
    pub scope: Option<String>,
    pub cue: Option<String>,
    pub excerpt: Option<String>,
    pub occurrences: u32,
}

impl Link {
    /// `offset` is that of the text in which the reference was found.
    pub(super) fn new(kind: RelationKind, found: &Reference, offset: usize) -> Self {
        Self {
            kind,
            target: found.id,
            at: offset + found.start,
            field: None,
            evidence: found.evidence,
            basis: found.basis,
            extent: None,
            scope: None,
            cue: None,
            excerpt: None,
            occurrences: 1,
        }
    }

    /// Wording that cannot be certified, with the reason as a prefix of its cue.
    pub(super) fn doubt(&mut self, prefix: &str) {
        let cue = self.cue.take().map(|cue| format!("{prefix}{cue}"));
        (self.kind, self.extent, self.scope, self.cue) = (RelationKind::Unknown, None, None, cue);
    }
}

/// One link for each number, counting its mentions.
pub(super) fn merged(mut mentions: Vec<Link>) -> Vec<Link> {
    sort::by_key(&mut mentions, |link| (link.target, link.evidence == Evidence::Inferred));
    mentions.dedup_by(|later, first| {
        first.occurrences += u32::from(later.target == first.target);
        later.target == first.target
    });
    mentions
}

#[derive(Clone, Serialize, Deserialize, TS)]
pub struct Relation {
    pub relation: RelationKind,
    pub source_kind: Kind,
    pub source_path: String,
    pub source_decision_id: Option<u64>,
    pub source_section: Option<String>,
    pub source_field: Option<String>,
    pub source_line: u32,
    pub source_hash: String,
    pub section_hash: String,
    pub target_decision_id: u64,
    pub evidence: Evidence,
    pub basis: Basis,
    pub extent: Option<Extent>,
    pub scope: Option<String>,
    pub cue: Option<String>,
    pub excerpt: Option<String>,
    pub occurrences: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub target_exists: Option<bool>,
}

#[derive(Serialize, TS)]
#[ts(rename = "LineageDiagnostic")]
pub struct Problem {
    pub code: Code,
    pub path: String,
    pub line: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub decision_id: Option<u64>,
    pub message: String,
}

/// A problem at a byte offset.
pub struct Fault {
    pub code: Code,
    pub at: usize,
    pub message: String,
}

impl Fault {
    pub(super) fn malformed(bad: &Malformed, offset: usize) -> Self {
        Self {
            code: Code::MalformedDecisionReference,
            at: offset + bad.start,
            message: format!("{} is not a decision number; they are written like D-012", bad.token),
        }
    }
}

/// What one file says.
#[derive(Default, Serialize, TS)]
#[ts(rename = "FileRelations")]
pub struct Extraction {
    pub relations: Vec<Relation>,
    pub diagnostics: Vec<Problem>,
}

/// An entry or a section, with what it says.
pub(super) struct Passage<'a> {
    pub text: &'a str,
    pub heading: Option<String>,
    pub decision_id: Option<u64>,
    pub links: Vec<Link>,
    pub faults: Vec<Fault>,
}

impl Extraction {
    pub(super) fn of<'a>(
        source: &super::Source,
        passages: impl Iterator<Item = Passage<'a>>,
    ) -> Self {
        let mut all = Self::default();
        let mut passages =
            passages.filter(|passage| passage.links.len() + passage.faults.len() > 0).peekable();
        if passages.peek().is_none() {
            return all;
        }
        let starts: Vec<usize> = crate::text::lines_at(source.content).map(|(at, _)| at).collect();
        let line_at = |at| starts.partition_point(|start| *start <= at) as u32;
        let source_hash =
            source.hash.map_or_else(|| crate::hash::of_text(source.content), str::to_owned);
        for Passage { text, heading, decision_id, links, faults } in passages {
            let section_hash = crate::hash::of_text(text);
            all.relations.extend(links.into_iter().map(|link| Relation {
                relation: link.kind,
                source_kind: source.kind,
                source_path: source.path.to_owned(),
                source_decision_id: decision_id,
                source_section: heading.clone(),
                source_field: link.field,
                source_line: line_at(link.at),
                source_hash: source_hash.clone(),
                section_hash: section_hash.clone(),
                target_decision_id: link.target,
                evidence: link.evidence,
                basis: link.basis,
                extent: link.extent,
                scope: link.scope,
                cue: link.cue,
                excerpt: link.excerpt,
                occurrences: link.occurrences,
                target_exists: None,
            }));
            all.diagnostics.extend(faults.into_iter().map(|Fault { code, at, message }| Problem {
                code,
                path: source.path.to_owned(),
                line: Some(line_at(at)),
                decision_id,
                message,
            }));
        }
        sort::by(&mut all.relations, |a, b| a.order().cmp(&b.order()));
        all
    }
}

impl Relation {
    /// Within one file.
    fn order(&self) -> impl Ord {
        (
            self.source_decision_id,
            self.source_line,
            self.target_decision_id,
            self.relation,
            &self.cue,
        )
    }
}

/// `supersedes D-012 in part: the quota`.
pub fn describe(
    kind: RelationKind,
    target: u64,
    extent: Option<Extent>,
    scope: Option<&str>,
) -> String {
    let extent = match extent {
        Some(Extent::Full) => " in full",
        Some(Extent::Partial | Extent::Scoped) => " in part",
        _ => "",
    };
    let scope = scope.map(|scope| format!(": {scope}")).unwrap_or_default();
    format!("{kind} {}{extent}{scope}", crate::decision::label(target))
}
