//! Keeps the shim's generated types in step with the table. Run with `UPDATE_EXPECT=1` to rewrite them.

use std::collections::BTreeMap;

use ts_rs::{Config, TS, TypeVisitor};
use vibecompass_engine::clock::Moment;
use vibecompass_engine::host::{
    Entry, Folders, GitExit, Identity, Listing, Process, Request, ResponseHead, Tree,
};

pub struct Declarations {
    config: Config,
    types: BTreeMap<String, String>,
    operations: String,
}

impl vibecompass_text_api::Catalog for Declarations {
    fn operation<Input: TS + 'static, Output: TS + 'static>(&mut self, name: &str) {
        self.visit::<Input>();
        self.visit::<Output>();
        let (input, output) = (Input::name(&self.config), Output::name(&self.config));
        self.operations.push_str(&format!("  {name}: {{ input: {input}, output: {output} }};\n"));
    }
}

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        T::visit_generics(self);
        if T::output_path().is_some() {
            let declaration =
                format!("{}export {}\n", T::docs().unwrap_or_default(), T::decl(&self.config));
            if let Some(known) = self.types.insert(T::ident(&self.config), declaration.clone()) {
                return assert_eq!(known, declaration, "two types share a name");
            }
            T::visit_dependencies(self);
        }
    }
}

#[test]
fn generated_types_are_current() {
    let mut declarations = Declarations {
        config: Config::new().with_large_int("number"),
        types: BTreeMap::new(),
        operations: String::new(),
    };
    crate::operations::declare(&mut declarations);
    declarations.visit::<(
        crate::Failure,
        Request,
        Entry,
        Tree,
        Process,
        Identity,
        Folders,
        GitExit,
        Moment,
    )>();
    declarations.visit::<(crate::constants::Constants, Listing, ResponseHead)>();
    let types: Vec<String> = declarations.types.into_values().collect();
    let file = format!(
        "// Generated from core/api/src/operations.rs by `npm run generate`.\n\nexport interface Operations {{\n{}}}\n\n{}",
        declarations.operations,
        types.join("\n")
    );
    let tidy: String = file.lines().map(|line| format!("{}\n", line.trim_end())).collect();
    expect_test::expect_file!["../../../npm/lib/operations.d.cts"].assert_eq(&tidy);
}
