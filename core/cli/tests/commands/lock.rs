//! The root lock, in fake time.

use expect_test::expect;
use vibecompass_engine::host::Request;

use crate::world::{EPOCH_MS, World, absolute};
use crate::{check, project};

const LOCK: &str = ".compass/state/memory-root.lock";
const OWNER: &str = ".compass/state/memory-root.lock/owner.json";
const COMMAND: &str = "append-decision --target a --title T --decision d --rationale r";

fn owner(pid: u32, more: &str) -> String {
    format!(
        r#"{{"pid":{pid},"token":"t","label":"push","acquired_at":"2027-01-04T10:00:00.000Z"{more}}}"#
    )
}

fn locked(owner: &str) -> World {
    let mut world = project("", &[]);
    world.put(OWNER, owner);
    world.processes.insert(7, EPOCH_MS - 60_000);
    world
}

/// The whole seconds that the command waited before it got the lock.
fn seconds_waited(mut world: World) -> i64 {
    let output = world.run(COMMAND);
    assert_eq!(output.code, 0, "{}", output.stderr);
    assert!(!world.files().keys().any(|path| path.contains("memory-root.lock")));
    world.elapsed_ms / 1000
}

#[test]
fn a_live_holder_is_waited_for_and_then_named() {
    check(
        locked(&owner(7, "")),
        COMMAND,
        expect![[r#"
        exit 1
        Error: the memory root is locked by process 7 (push, since 2027-01-04T10:00:00.000Z)
        Run the command again when that ends. If it is not VibeCompass, delete /work/.compass/state/memory-root.lock.
    "#]],
    );
}

#[test]
fn a_dead_holders_lock_is_taken_at_once() {
    assert_eq!(seconds_waited(locked(&owner(8, ""))), 0);
}

#[test]
fn so_is_one_whose_pid_now_belongs_to_a_newer_process() {
    let mut world = locked(&owner(7, ""));
    world.processes.insert(7, EPOCH_MS + 60_000);
    assert_eq!(seconds_waited(world), 0);
}

#[test]
fn a_holder_that_cannot_be_checked_gets_its_time() {
    assert_eq!(seconds_waited(locked("")), 2);
    assert_eq!(seconds_waited(locked(&owner(8, r#","machine":"another container""#))), 30);
    let mut ownerless = project("", &[]);
    ownerless.make_folder(&absolute(LOCK));
    assert_eq!(seconds_waited(ownerless), 30);
}

#[test]
fn a_queue_that_keeps_moving_is_waited_out() {
    let mut world = locked(&owner(7, ""));
    world.meddler = Some(|world, request| match (request, world.elapsed_ms / 8000) {
        (Request::Sleep { .. }, 3) => world.remove(LOCK),
        (Request::Sleep { .. }, turn) => world.put(OWNER, owner(7, &format!(r#","turn":{turn}"#))),
        _ => {}
    });
    assert_eq!(seconds_waited(world), 24);
}

#[test]
fn a_slow_waiter_does_not_remove_the_lock_that_replaced_a_dead_one() {
    let mut world = locked(&owner(8, ""));
    world.meddler = Some(|world, request| {
        if matches!(request, Request::Lock { folder, .. } if folder.name().starts_with("reclaim")) {
            world.put(OWNER, owner(7, ""));
        }
    });
    assert!(world.run(COMMAND).stderr.contains("locked by process 7"));
    assert_eq!(
        world.files().into_keys().filter(|path| path.starts_with(LOCK)).collect::<Vec<_>>(),
        [OWNER]
    );
}

#[test]
fn a_waiter_that_died_while_reclaiming_only_delays_the_next() {
    let mut world = locked(&owner(8, ""));
    world.make_folder(&absolute(LOCK).join("reclaim-0"));
    assert_eq!(seconds_waited(world), 2);
}

#[test]
fn a_promoted_root_is_not_written() {
    check(
        project("//- .compass/state/promoted-root.json\n{}", &[]),
        COMMAND,
        expect![[r#"
        exit 1
        Error: /work/.compass was promoted to hosted-only, so local changes would not reach the project
        Make the change in the hosted app, or set VIBECOMPASS_ALLOW_PROMOTED_ROOT_WRITES=1.
    "#]],
    );
}
