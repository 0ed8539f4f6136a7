//! Joining what two branches wrote: conflicts, the numbers that both took, and who cited which.

pub mod authorship;
pub mod citation;
pub mod conflict;
pub mod log;
pub mod numbered;
pub mod renumbering;
