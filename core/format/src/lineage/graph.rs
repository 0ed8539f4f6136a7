//! Follows relations from one decision.

use std::collections::{BTreeMap, HashMap, VecDeque};

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Relation, RelationKind};

/// As much of a relation as succession needs.
#[derive(Deserialize, TS)]
#[ts(rename = "LineageEdge")]
pub struct Edge {
    pub relation: RelationKind,
    pub source_decision_id: Option<u64>,
    pub target_decision_id: u64,
}

#[derive(Serialize, TS)]
#[ts(rename = "DeclaredSuccessor")]
pub struct Successor {
    pub decision_id: u64,
    pub relations: Vec<RelationKind>,
    /// The first path to it, from the decision asked about.
    pub via: Vec<u64>,
}

/// For each decision, those that declare that they supersede or amend it.
pub struct Graph(HashMap<u64, Vec<(u64, RelationKind)>>);

impl FromIterator<Edge> for Graph {
    fn from_iter<I: IntoIterator<Item = Edge>>(edges: I) -> Self {
        let mut graph: HashMap<u64, Vec<_>> = HashMap::new();
        for edge in edges.into_iter().filter(|edge| edge.relation.is_succession()) {
            let successor = edge.source_decision_id.map(|source| (source, edge.relation));
            graph.entry(edge.target_decision_id).or_default().extend(successor);
        }
        Self(graph)
    }
}

impl Graph {
    pub fn successors(&self, id: u64) -> Vec<Successor> {
        successors(id, |older| self.0.get(&older).into_iter().flatten().copied())
    }
}

/// Direct or not, newest first. `direct` gives those that supersede or amend one decision.
pub fn successors<I: Iterator<Item = (u64, RelationKind)>>(
    id: u64,
    direct: impl Fn(u64) -> I,
) -> Vec<Successor> {
    let mut found: BTreeMap<u64, Successor> = BTreeMap::new();
    let mut queue = VecDeque::from([id]);
    while let Some(older) = queue.pop_front() {
        let mut via = found.get(&older).map(|older| older.via.clone()).unwrap_or_default();
        via.push(older);
        for (newer, kind) in direct(older).filter(|(newer, _)| *newer != id) {
            let successor = found.entry(newer).or_insert_with(|| {
                queue.push_back(newer);
                Successor { decision_id: newer, relations: Vec::new(), via: via.clone() }
            });
            if !successor.relations.contains(&kind) {
                successor.relations.push(kind);
                successor.relations.sort_by_key(RelationKind::to_string);
            }
        }
    }
    found.into_values().rev().collect()
}

/// All that is known around one decision.
#[derive(Serialize, TS)]
#[ts(rename = "LineageOfDecision")]
pub struct DecisionLineage {
    pub outgoing: Vec<Relation>,
    pub incoming: Vec<Relation>,
    pub declared_successors: Vec<Successor>,
    pub made_in: Vec<String>,
    pub cited_by: Vec<Relation>,
    pub cited_by_total: usize,
}

impl DecisionLineage {
    /// `citation_limit` is from 1 to 500, and 50 by default.
    pub fn of(
        relations: &[Relation],
        declared_successors: Vec<Successor>,
        id: u64,
        citation_limit: Option<f64>,
    ) -> Self {
        let is_stance =
            |row: &&Relation| row.relation.is_declared() || row.relation == RelationKind::Unknown;
        let aimed = relations.iter().filter(|row| row.target_decision_id == id);
        let own = relations.iter().filter(|row| row.source_decision_id == Some(id));
        let made = aimed.clone().filter(|row| row.relation == RelationKind::Made);
        let citations = aimed.clone().filter(|row| row.relation.is_mention());
        let limit = citation_limit.unwrap_or(50.0).clamp(1.0, 500.0) as usize;
        Self {
            outgoing: own.filter(is_stance).cloned().collect(),
            incoming: aimed.filter(is_stance).cloned().collect(),
            declared_successors,
            made_in: made.map(|row| row.source_path.clone()).collect(),
            cited_by_total: citations.clone().count(),
            cited_by: citations.take(limit).cloned().collect(),
        }
    }
}
