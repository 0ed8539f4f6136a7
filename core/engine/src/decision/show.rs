//! `show`: one decision, whole, with its lineage.

use std::collections::BTreeMap;

use serde::Serialize;
use vibecompass_format::decision::{self, label};
use vibecompass_format::lineage::{DecisionLineage, Lineage, Source};
use vibecompass_format::{js, text};

use crate::search::shelf::Shelf;
use crate::search::{ItemKind, Library};
use crate::{Error, Host, Project, Result};

#[derive(Serialize)]
pub struct Shown {
    pub decision_id: u64,
    id: String,
    title: String,
    pub path: String,
    pub line: u32,
    pub text: String,
    #[serde(flatten)]
    pub lineage: DecisionLineage,
    /// Of the decisions that the lineage names.
    pub titles: BTreeMap<u64, String>,
    pub warnings: Vec<String>,
}

pub async fn show_decision(host: &Host, project: &Project, typed: &str) -> Result<Shown> {
    let shelf = Shelf::open(host, project).await?;
    let library = Library::of(&shelf.memory);
    let id = match (decision::split_id(js::trim(typed)), &library.named_in(typed)[..]) {
        (Some((id, "")), _) | (None, &[id]) => id,
        _ => {
            return Err(Error::input(format!(
                "\"{typed}\" is not a decision number, such as D-012"
            ))
            .hint("To look by words, use `vibecompass search`."));
        }
    };
    let (item, entry) = library.decision(id).ok_or_else(|| {
        let hint = shelf
            .warnings()
            .into_iter()
            .chain(["To look by words, use `vibecompass search`.".into()]);
        Error::refused(format!("{} is not in the decision log", label(id)))
            .hint(hint.collect::<Vec<_>>().join("\n"))
    })?;

    let citers = library.mentioning(id).iter().map(|at| &library.items[*at]);
    let others = citers
        .clone()
        .filter(|citer| citer.kind() != ItemKind::Decision)
        .map(|citer| Source::from(citer.file));
    let entries =
        citers.chain([item]).filter_map(|item| Some((Source::from(item.file), item.entry()?)));
    let lineage = DecisionLineage::of(
        &Lineage::relations_among(others, entries),
        library.successors(id),
        id,
        None,
    );

    let stances = lineage.outgoing.iter().chain(&lineage.incoming);
    let named = stances
        .flat_map(|row| [row.target_decision_id, row.source_decision_id.unwrap_or(id)])
        .chain(lineage.declared_successors.iter().map(|next| next.decision_id));
    Ok(Shown {
        decision_id: id,
        id: label(id),
        title: entry.title.to_owned(),
        path: item.file.path.clone(),
        line: entry.line,
        text: text::with_lf(entry.text()).into_owned(),
        titles: named
            .filter_map(|id| Some((id, library.decision(id)?.1.title.to_owned())))
            .collect(),
        lineage,
        warnings: shelf.warnings(),
    })
}
