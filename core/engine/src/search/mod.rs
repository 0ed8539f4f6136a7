//! Ranked search over all the memory's text. The brief uses the same ranking.

mod boilerplate;
mod chunks;
mod excerpt;
mod library;
mod matcher;
mod query;
pub(crate) mod ranking;
pub(crate) mod shelf;
mod topic;
mod words;

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use vibecompass_format::decision::label;

pub use self::library::ItemKind;
pub(crate) use self::library::{Content, Item, Library};
pub(crate) use self::query::{Query, Shape};
use self::ranking::Ranking;
use self::shelf::Shelf;
use crate::{Error, ErrorKind, Host, Location, Project, Result, input};

const DEFAULT_LIMIT: usize = 10;
/// In bytes, for a query and for a brief's task.
const LONGEST_QUERY: usize = 1 << 20;
/// Puts a decision that the query names above every match by words.
const NAMED: f64 = 10.0;

#[derive(Default, Deserialize, TS)]
#[serde(default, rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct SearchOptions {
    #[serde(flatten)]
    pub location: Location,
    pub query: String,
    pub kind: Option<ItemKind>,
    /// 10 by default.
    pub limit: Option<usize>,
}

#[derive(Serialize, TS)]
pub struct SearchResults {
    pub query: String,
    /// Best first.
    pub results: Vec<Hit>,
    /// Before the limit.
    pub total: usize,
    pub warnings: Vec<String>,
}

#[derive(Serialize, TS)]
#[ts(rename = "SearchHit")]
pub struct Hit {
    kind: ItemKind,
    /// `D-012`, or the path.
    pub id: String,
    pub title: String,
    pub path: String,
    /// Of the passage that matched.
    pub line: u32,
    pub excerpt: String,
    /// The decisions that declare that they supersede or amend it, directly or not, newest first.
    pub successors: Vec<String>,
}

pub async fn search(
    host: &Host,
    project: &Project,
    options: &SearchOptions,
) -> Result<SearchResults> {
    let text = within_limit(input::required(&options.query, "the query")?, "query")?;
    let limit = options.limit.unwrap_or(DEFAULT_LIMIT);
    if limit == 0 {
        return Err(Error::new(ErrorKind::OutOfRange, "the limit must be at least 1"));
    }
    let shelf = Shelf::open(host, project).await?;
    let (library, query) = (Library::of(&shelf.memory), Query::new(text, &[]));
    let mut ranking = Ranking::new(&library, &query);

    let mut scores = ranking.scores.clone();
    for (borrower, _, amount) in ranking::loans(&library, &ranking.scores) {
        scores[borrower] += if ranking.scores[borrower] > 0.0 { amount } else { 0.0 };
    }
    let named = library.named_in(text).into_iter().filter_map(|id| library.index_of(id));
    named.filter(|at| !library.items[*at].is_skipped()).for_each(|at| scores[at] += NAMED);

    let found = ranking::best_first(&scores).into_iter().map(|at| &library.items[at]);
    let found: Vec<&Item> =
        found.filter(|item| options.kind.is_none_or(|kind| kind == item.kind())).collect();
    let results = found.iter().take(limit).map(|item| {
        let (excerpt, line) = match ranking.excerpt(item) {
            Some(excerpt) => (excerpt.text, excerpt.line),
            None => (
                excerpt::opening(
                    item.entry().and_then(|entry| entry.decision).unwrap_or(item.body()),
                ),
                item.line_of(item.text),
            ),
        };
        let successors = item.entry().into_iter().flat_map(|entry| library.successors(entry.id));
        Hit {
            kind: item.kind(),
            id: item.id(),
            title: item.title.to_string(),
            path: item.file.path.clone(),
            line,
            excerpt,
            successors: successors.map(|successor| label(successor.decision_id)).collect(),
        }
    });
    let mut warnings = shelf.warnings();
    warnings.extend(
        query
            .terms
            .is_empty()
            .then(|| "the query has only words too common to search for".to_owned()),
    );
    Ok(SearchResults {
        query: text.to_owned(),
        results: results.collect(),
        total: found.len(),
        warnings,
    })
}

pub(crate) fn within_limit<'a>(text: &'a str, name: &str) -> Result<&'a str> {
    if text.len() > LONGEST_QUERY {
        Err(Error::input(format!("the {name} is over the limit of 1 MB")))
    } else {
        Ok(text)
    }
}
