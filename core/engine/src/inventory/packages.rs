//! The packages of Rust, Python, Go and JVM projects, with their modules and entry points.

use std::collections::HashSet;

use indexmap::IndexMap;

use super::Sign;

pub const KINDS: [&str; 3] = [PACKAGE, MODULE, ENTRY_POINT];
const PACKAGE: &str = "package";
const MODULE: &str = "module";
const ENTRY_POINT: &str = "entry_point";
const SIDE_FOLDERS: &str =
    "test tests testdata fixtures __fixtures__ example examples _examples benches fuzz";

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Language {
    Rust,
    Python,
    Go,
    Jvm,
}

impl Language {
    fn of_manifest(name: &str) -> Option<Self> {
        Some(match name {
            "Cargo.toml" => Self::Rust,
            "pyproject.toml" | "setup.py" | "setup.cfg" => Self::Python,
            "go.mod" => Self::Go,
            "pom.xml" | "build.gradle" | "build.gradle.kts" | "build.sbt" => Self::Jvm,
            _ => return None,
        })
    }

    fn of_source(name: &str) -> Option<Self> {
        Some(match name.rsplit_once('.')? {
            (_, "rs") => Self::Rust,
            (_, "py") => Self::Python,
            (stem, "go") if !stem.ends_with("_test") => Self::Go,
            (stem, "java" | "kt" | "scala" | "groovy") if stem != "module-info" => Self::Jvm,
            _ => return None,
        })
    }
}

/// A source file, by its path and the segments of that below its package.
type Source<'a> = (&'a str, Vec<&'a str>);

pub fn find<'a>(repo_id: &str, files: &'a [String]) -> Vec<(&'a str, Sign)> {
    let files = files.iter().filter(|path| !is_aside(path)).map(|path| (&**path, split(path)));
    let name_of = |folder: &str| if folder.is_empty() { repo_id } else { folder }.to_owned();

    let mut signs = Vec::new();
    let mut packages: IndexMap<(&str, Language), Vec<Source>> = IndexMap::new();
    for (path, (folder, name)) in files.clone() {
        if let Some(language) = Language::of_manifest(name) {
            packages.entry((folder, language)).or_default();
            signs.push((path, Sign::new(PACKAGE, name_of(folder), "declares a package")));
        }
    }
    for (path, (folder, name)) in files {
        let Some(language) = Language::of_source(name) else { continue };
        let mut above =
            std::iter::successors(Some(folder), |at| (!at.is_empty()).then(|| split(at).0));
        let package = above.find(|at| packages.contains_key(&(*at, language))).unwrap_or_default();
        let inner = path[package.len()..].trim_start_matches('/').split('/').collect();
        packages.entry((package, language)).or_default().push((path, inner));
    }
    for ((folder, language), sources) in &packages {
        let layout = Layout::of(*language, sources);
        let within = |inner: &[&str]| {
            let names = [folder].into_iter().chain(inner).filter(|name| !name.is_empty());
            name_of(&Vec::from_iter(names.copied()).join("/"))
        };
        for (path, inner) in sources {
            let entry = entry_point(*language, inner).map(|name| within(&name));
            let module = layout.module(inner).map(|name| within(&name));
            signs.extend(
                entry.map(|name| (*path, Sign::new(ENTRY_POINT, name, "starts a program"))),
            );
            signs.extend(
                module.map(|name| (*path, Sign::new(MODULE, name, "in a module").likely())),
            );
        }
    }
    signs
}

/// Whether a file is a test's, an example's or the manual's.
fn is_aside(path: &str) -> bool {
    // Below a JVM source set stands a package's name, in which any word may occur.
    let mut folders = split(path).0.split('/').take_while(|name| !is_main_set(name));
    path.starts_with("docs/")
        || folders
            .any(|name| name.ends_with("Test") || SIDE_FOLDERS.split(' ').any(|side| side == name))
}

/// `main`, or Kotlin's `commonMain` and the like.
fn is_main_set(name: &str) -> bool {
    name == "main" || name.ends_with("Main")
}

fn split(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or(("", path))
}

/// Its name within the package. The package's own program has none.
fn entry_point<'a>(language: Language, inner: &[&'a str]) -> Option<Vec<&'a str>> {
    let (file, folders) = inner.split_last()?;
    let stem = file.rsplit_once('.')?.0;
    Some(match (language, folders, stem) {
        (Language::Rust, ["src"], "main") => Vec::new(),
        (Language::Rust, ["src", "bin"], name)
        | (Language::Rust, &["src", "bin", name], "main") => {
            vec![name]
        }
        (Language::Python, _, "__main__") | (Language::Go, _, "main") => folders.to_vec(),
        (Language::Go, ["cmd", name], _) if stem == *name => folders.to_vec(),
        (Language::Python, _, "manage" | "wsgi" | "asgi" | "main" | "app" | "cli" | "server")
            if folders.iter().filter(|name| **name != "src").count() <= 1 =>
        {
            [folders, &[stem]].concat()
        }
        (Language::Jvm, ..)
            if matches!(stem, "Main" | "App" | "MainActivity") || stem.ends_with("Application") =>
        {
            vec![stem]
        }
        _ => return None,
    })
}

/// Where a package keeps its modules.
enum Layout<'a> {
    Rust,
    Go,
    /// The folders that hold an `__init__.py`.
    Python(HashSet<&'a [&'a str]>),
    /// How many names all its JVM packages start with.
    Jvm(usize),
}

impl<'a> Layout<'a> {
    fn of(language: Language, sources: &'a [Source<'a>]) -> Self {
        let paths = sources.iter().filter_map(|(_, inner)| inner.split_last());
        match language {
            Language::Rust => Self::Rust,
            Language::Go => Self::Go,
            Language::Python => Self::Python(
                paths
                    .filter(|(file, _)| **file == "__init__.py")
                    .map(|(_, folders)| folders)
                    .collect(),
            ),
            Language::Jvm => {
                let shared = paths
                    .filter_map(|(_, folders)| jvm_package(folders))
                    .reduce(|a, b| &a[..a.iter().zip(b).take_while(|(a, b)| a == b).count()]);
                Self::Jvm(shared.map_or(0, <[_]>::len))
            }
        }
    }

    /// The name of the module that holds a file.
    fn module(&self, inner: &'a [&'a str]) -> Option<Vec<&'a str>> {
        let (file, folders) = inner.split_last()?;
        let name = match (self, folders) {
            (Self::Rust, ["src"]) if !matches!(*file, "lib.rs" | "main.rs" | "tests.rs") => {
                return Some(vec![file.strip_suffix(".rs")?]);
            }
            (Self::Rust, ["src", name, ..]) if *name != "bin" => &folders[1..2],
            (Self::Rust, _) | (Self::Go, ["cmd", ..]) => return None,
            (Self::Go, ["internal" | "pkg", _, ..]) => &folders[..2],
            (Self::Go, _) => folders.get(..1)?,
            (Self::Python(packages), _) => {
                let top =
                    (1..=folders.len()).find(|depth| packages.contains(&folders[..*depth]))?;
                &folders[top - 1..folders.len().min(top + 1)]
            }
            (Self::Jvm(shared), _) => jvm_package(folders)?.get(*shared..=*shared)?,
        };
        Some(name.to_vec())
    }
}

fn jvm_package<'a>(folders: &'a [&'a str]) -> Option<&'a [&'a str]> {
    match folders {
        ["src", set, _language, package @ ..] if is_main_set(set) => Some(package),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(paths: &str) -> String {
        let paths = Vec::from_iter(paths.split_whitespace().map(str::to_owned));
        let signs =
            find("app", &paths).into_iter().map(|(_, sign)| format!("{}:{}", sign.kind, sign.name));
        Vec::from_iter(indexmap::IndexSet::<String>::from_iter(signs)).join(" ")
    }

    #[test]
    fn each_language_gives_its_packages_modules_and_entry_points() {
        assert_eq!(
            found(
                "Cargo.toml a/Cargo.toml a/src/main.rs a/src/bin/b.rs a/src/net/x.rs a/src/docs.rs a/tests/c/Cargo.toml"
            ),
            "package:app package:a entry_point:a entry_point:a/b module:a/net module:a/docs"
        );
        assert_eq!(
            found(
                "pyproject.toml manage.py src/p/__init__.py src/p/__main__.py src/p/web/a/app.py"
            ),
            "package:app entry_point:manage module:p entry_point:src/p module:p/web"
        );
        assert_eq!(
            found("go.mod main.go cmd/d/main.go internal/store/a/x.go web/x.go mock/x_test.go"),
            "package:app entry_point:app entry_point:cmd/d module:internal/store module:web"
        );
        assert_eq!(
            found(
                "s/pom.xml s/src/main/java/com/examples/ShopApplication.java \
                s/src/jvmMain/kotlin/com/examples/cart/a/B.kt s/src/jvmTest/java/org/Main.java"
            ),
            "package:s entry_point:s/ShopApplication module:s/cart"
        );
    }
}
