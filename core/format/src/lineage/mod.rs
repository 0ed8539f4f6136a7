//! How decisions relate to each other, and to the docs and notes that name them.
//!
//! A false "superseded" hides a live decision, so whatever is not plainly declared is `unknown`.

mod citations;
mod entry;
pub mod given;
mod graph;
mod model;
pub mod prose;
pub mod reference;
mod relation;
mod structured;
#[cfg(test)]
mod tests;

pub use citations::made_in;
pub use entry::{IMPORTED_FROM, links_of, statements_of};
pub use graph::{DecisionLineage, Edge, Graph, Successor, successors};
pub use model::{CONTRACT_VERSION, Lineage, Source, UnavailableSource};
pub use relation::{Basis, Extent, Extraction, Link, Problem, Relation, RelationKind, describe};
pub use structured::{is_structured_label, structured_label};
