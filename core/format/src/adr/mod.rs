//! Architecture decision records, in the layouts in common use, and their conversion to entries.

mod convert;
mod declarations;
mod layout;
mod mention;
mod name;
mod record;
mod rewrite;
#[cfg(test)]
mod tests;

pub use convert::{Converted, convert, origin, reconcile};
pub use declarations::Declaration;
pub use mention::numbers_in;
pub use name::Name;
pub use record::{NotARecord, Record};
pub use rewrite::Catalog;
