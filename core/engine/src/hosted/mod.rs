//! The hosted service.

mod binding;

pub use binding::Binding;
