//! Fingerprints the parsers, so that a cache written by another build is never believed.
#![expect(clippy::disallowed_methods, clippy::disallowed_macros, reason = "runs at build time")]

fn main() -> std::io::Result<()> {
    let mut hasher = crc32fast::Hasher::new();
    for entry in walkdir::WalkDir::new("src").sort_by_file_name() {
        let entry = entry?;
        if entry.file_type().is_file() {
            hasher.update(&std::fs::read(entry.path())?);
        }
    }
    println!("cargo::rerun-if-changed=src");
    println!("cargo::rustc-env=PARSER_FINGERPRINT={:08x}", hasher.finalize());
    Ok(())
}
