//! Whole commands, run on an in-memory host with a fixed clock and seed.

mod cache;
mod crashes;
mod decisions;
mod guided;
mod lanes;
mod lock;
mod manual;
mod world;

use expect_test::Expect;

use self::world::World;

const PROJECT: &str = "
//- .compass/project.yaml
format_version: 1
name: Demo
mode: local-only
repos:
  - id: app
    path: .
metadata:
  package_version: 0.19.0
//- .compass/.gitignore
state/
sessions/active/
//- .compass/state/docs-review.json
{\"status\": \"completed\"}
";

const CLOSE: &str = "close-session --title Done --completed a --next-step b \
    --architecture-docs updated --decision-log updated --session-maintenance updated";

/// A minimal root with the fixture laid over it, after the set-up commands have run.
fn project(fixture: &str, set_up: &[&str]) -> World {
    let mut world = World::default();
    world.lay(&PROJECT.replace("0.19.0", vibecompass_engine::PACKAGE_VERSION));
    world.lay(fixture);
    for command in set_up {
        let output = world.run(command);
        assert_eq!(output.code, 0, "{command}: {}", output.stderr);
    }
    world
}

/// Shows the exit code, the output and every changed file, so a stray write or a leftover lock fails.
fn check(mut world: World, command: &str, expect: Expect) {
    let before = world.files();
    let output = world.run(command);
    let mut seen = format!("exit {}\n{}{}", output.code, output.stdout, output.stderr);
    let after = world.files();
    let paths: std::collections::BTreeSet<&String> = before.keys().chain(after.keys()).collect();
    for path in paths.into_iter().filter(|path| !world::is_bulky(path)) {
        match (before.get(path), after.get(path)) {
            (old, new) if old == new => {}
            (_, None) => seen.push_str(&format!("- {path}\n")),
            (None, Some(_)) if path.contains("closed-lanes") => {
                seen.push_str(&format!("+ {path}\n"))
            }
            (old, Some(new)) => {
                seen.push_str(&format!("{} {path}\n", if old.is_some() { '~' } else { '+' }));
                let diff = similar::TextDiff::from_lines(old.map_or("", String::as_str), new);
                let changes = diff
                    .iter_all_changes()
                    .filter(|change| change.tag() != similar::ChangeTag::Equal);
                seen.extend(
                    changes
                        .filter(|change| change.value() != "\n")
                        .map(|change| format!("  {}{change}", change.tag())),
                );
            }
        }
    }
    expect.assert_eq(&seen);
}
