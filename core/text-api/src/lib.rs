//! The operations that need no host, which are all that a browser gets: JSON in, JSON out.

use serde::Serialize;
use serde::de::DeserializeOwned;
use ts_rs::TS;
use vibecompass_format::architecture::changelog;
use vibecompass_format::lineage::Extraction;
use vibecompass_format::lineage::given::{self, GivenFile, ParsedEntry};
use vibecompass_format::lineage::reference::{self, References};
use vibecompass_format::memory::{self, Findings, MemoryFile};
use vibecompass_format::review::{self, Context, Verdict};

/// Is shown each operation of a table, to write its types.
pub trait Catalog {
    fn operation<Input: TS + 'static, Output: TS + 'static>(&mut self, name: &str);
}

macro_rules! operations {
    ($($name:ident($($input:ident: $in:ty),*) -> $out:ty $body:block)*) => {
        /// Gives the JSON `{"Ok": output}`, or what is wrong with the input.
        pub fn call(operation: &str, input: &str) -> Result<String, String> {
            match operation {
                $(stringify!($name) => {
                    let ($($input,)*): ($($in,)*) = parse(input)?;
                    let output: $out = $body;
                    Ok(finish(&output))
                })*
                unknown => Err(format!("unknown operation {unknown}")),
            }
        }

        pub fn declare(catalog: &mut impl Catalog) {
            $(catalog.operation::<($($in,)*), $out>(stringify!($name));)*
        }
    };
}

operations! {
    validateDocsReviewOutput(text: String, context: Context) -> Verdict { review::validate(&text, &context) }
    validateMemoryFiles(files: Vec<MemoryFile>) -> Findings { memory::validate(&files) }
    detectChangelogShapedLines(body: String) -> Vec<String> { changelog::detect(&body).into_iter().map(str::to_owned).collect() }

    extractRelations(file: GivenFile) -> Extraction { file.relations()? }
    parseDecisionEntries(text: String) -> Vec<ParsedEntry> { given::entries(&text) }
    scanDecisionReferences(text: String) -> References { reference::scan(&text).in_utf16(&text) }
}

/// The input is a JSON array of arguments.
fn parse<T: DeserializeOwned>(input: &str) -> Result<T, String> {
    serde_json::from_str(input).map_err(|error| format!("bad argument: {}", cause(&error)))
}

/// Without its position, which is in JSON that the caller never saw.
pub fn cause(error: &serde_json::Error) -> String {
    error.to_string().split(" at line ").next().unwrap_or_default().to_owned()
}

pub fn finish(output: &impl Serialize) -> String {
    to_json(&Ok::<_, ()>(output))
}

pub fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("results have only string keys")
}
