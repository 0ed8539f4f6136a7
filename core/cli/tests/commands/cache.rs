//! The scan cache saves reads and never changes an answer.

use crate::project;
use crate::world::World;

const DOC: &str = ".compass/architecture/a.md";
const TEXT: &str = "---\ndomain: D\nfeature: F\ncomponent: C\nstatus: Complete\n---\n";
const CACHE: &str = ".compass/state/cache/architecture";

fn cached_after(ms: i64) -> World {
    let mut world = project("", &[]);
    world.put(DOC, TEXT);
    world.elapsed_ms += ms;
    assert_eq!(world.run("start-session --id auth --working-on A").code, 0);
    world
}

/// The status, and whether the doc was opened for it.
fn status(world: &mut World) -> (String, bool) {
    let before = world.files();
    world.files_read.clear();
    let output = world.run("status --json").stdout;
    assert_eq!(world.files(), before, "status writes nothing");
    (output, world.files_read.iter().any(|path| path.ends_with(DOC)))
}

#[test]
fn a_file_at_rest_is_not_read_again() {
    assert!(!status(&mut cached_after(5)).1);
}

#[test]
fn a_same_size_edit_is_seen_even_within_one_clock_tick() {
    for ms in [0, 5] {
        let mut world = cached_after(ms);
        world.put(DOC, TEXT.replace("Complete", "Finished"));
        assert!(status(&mut world).0.contains("architecture-unknown-status"));
    }
}

#[test]
fn a_missing_or_damaged_cache_gives_the_same_answer() {
    let mut world = cached_after(5);
    let (expected, _) = status(&mut world);
    let good = world.bytes(CACHE);
    for at in (0..good.len()).step_by(13) {
        let mut flipped = good.clone();
        flipped[at] ^= 1;
        for damaged in [flipped, good[..at].to_vec()] {
            world.put(CACHE, damaged);
            assert_eq!(status(&mut world), (expected.clone(), true));
        }
    }
    world.remove(CACHE);
    assert_eq!(status(&mut world), (expected, true));
}

#[test]
fn a_change_to_the_repos_reaches_cached_docs() {
    let mut world =
        project(&format!("//- {DOC}\n{}", TEXT.replace("status", "repo: app\nstatus")), &[]);
    world.elapsed_ms += 5;
    world.run("sync-agents");
    world.put(
        ".compass/project.yaml",
        world.files()[".compass/project.yaml"].replace("id: app", "id: web"),
    );
    let (output, was_read) = status(&mut world);
    assert!(output.contains("architecture-unknown-repo") && !was_read);
}

#[test]
fn a_root_past_the_file_limit_is_refused_unread() {
    let mut world = project("", &[]);
    (0..=200_000).for_each(|number| world.put(&format!(".compass/architecture/{number}.md"), ""));
    assert!(world.run("sync-agents --dry-run").stderr.contains("limit of 200,000 files"));
    assert!(!world.files_read.iter().any(|path| path.contains("architecture/")));
}
