use expect_test::expect;

use crate::world::World;
use crate::{check, project};

/// The questions asked, and the top of the project file that the answers gave.
fn interview(mut world: World, flags: &str, answers: &[&'static str]) -> String {
    world.answers = Some(answers.iter().copied().collect());
    let output = world.run(&format!("init --guided {flags}"));
    let transcript: String = world
        .prompts
        .iter()
        .zip(answers)
        .map(|(prompt, answer)| format!("{}\n", format!("{prompt}{answer}").trim_end()))
        .collect();
    let written = world.files().into_iter().find(|(path, _)| path.ends_with("project.yaml"));
    let top = written.map(|(path, text)| {
        format!("{path}:\n{}", text.split("  package_version").next().unwrap_or_default())
    });
    format!("{transcript}exit {}\n{}{}", output.code, output.stderr, top.unwrap_or_default())
}

#[test]
fn enter_takes_each_default_and_a_bad_answer_is_asked_again() {
    let mut world = World::default();
    world.lay("//- package.json\n{\"name\": \"shop\"}\n//- AGENTS.md\nMine\n");
    let answers =
        ["", "7", "2", "", "", "", "", "", "", "", "", "maybe", "y", "yes", "Fix the cart", "", ""];
    expect![[r#"
        Project name [shop]:
        Goal (1 share-later, 2 local-only, 3 hosted-only) [share-later]: 7
        Answer with one of the numbers or names.
        Goal (1 share-later, 2 local-only, 3 hosted-only) [share-later]: 2
        Number of repos [1]:
        Repo id [work]:
        Git remote of work (none for a local folder):
        Use the primary-repo placement [yes]:
        Folder that holds the memory [.]:
        Add a README to each memory folder [yes]:
        Create CLAUDE.md if there is none [yes]:
        Create AGENTS.md if there is none [yes]:
        Append the managed block to AGENTS.md [no]: maybe
        Answer yes or no.
        Append the managed block to AGENTS.md [no]: y
        Open a lane now [no]: yes
        What the lane is for [Set up project memory]: Fix the cart
        Lane id [fix-the-cart]:
        Have agents commit and push when they close a session [no]:
        exit 0
        .compass/project.yaml:
        format_version: 1
        name: shop
        mode: local-only
        repos:
          - id: work
            source: local
            path: .
        metadata:
          setup:
            placement_pattern: primary-repo
    "#]]
    .assert_eq(&interview(world, "", &answers));
}

#[test]
fn several_repos_lead_to_the_placement_questions_and_flags_skip_theirs() {
    let answers = [
        "2",
        "api",
        "git@host:api.git",
        "main",
        "api",
        "web",
        "git@host:web.git",
        "",
        "n",
        "n",
        "",
        "",
        "",
        "",
        "p1",
        "",
        "",
        "",
    ];
    expect![[r#"
        Number of repos [1]: 2
        Repo id [repo-1]: api
        Git remote of api (--repo): git@host:api.git
        Default branch of api: main
        Repo id [repo-2]: api
        That id is taken.
        Repo id [repo-2]: web
        Git remote of web (--repo): git@host:web.git
        Default branch of web:
        Are the repos side by side in one workspace [yes]: n
        Is one of them the central repo [no]: n
        Use the dedicated-memory-repo placement [yes]:
        Folder that holds the memory [.]:
        Connect to the hosted app now [yes]:
        Address of the hosted app [https://vibecompass.dev]:
        Project id (--sync-project-id): p1
        Variable that will hold the token [VIBECOMPASS_SYNC_TOKEN]:
        Open a lane now [no]:
        Have agents commit and push when they close a session [no]:
        exit 0
        project.yaml:
        format_version: 1
        name: Shop
        mode: hosted-only
        repos:
          - id: api
            remote: git@host:api.git
            default_branch: main
          - id: web
            remote: git@host:web.git
        sync:
          provider: vibecompass
          api_url: https://vibecompass.dev
          project_id: p1
          credential_source: env
          credential_env_var: VIBECOMPASS_SYNC_TOKEN
        metadata:
          setup:
            placement_pattern: dedicated-memory-repo
    "#]]
    .assert_eq(&interview(
        World::default(),
        "--name Shop --mode hosted-only --with-claude --with-agents",
        &answers,
    ));
}

#[test]
fn input_that_ends_early_writes_nothing() {
    expect![[r#"
        Project name [work]: Shop
        exit 1
        Error: the input ended before the questions did, so nothing was written
    "#]]
    .assert_eq(&interview(World::default(), "", &["Shop"]));
}

#[test]
fn an_existing_root_is_left_alone() {
    check(
        project("", &[]),
        "init --guided",
        expect![[r#"
        exit 0
        Project memory for Demo already exists at /work/.compass, so nothing was written.
        Next:
        - vibecompass status
        - vibecompass start-session --id LANE_ID --working-on "TASK"
    "#]],
    );
    let mut two = project("", &[]);
    two.put("/.compass/project.yaml", "name: Outer");
    check(
        two,
        "init --guided",
        expect![[r#"
        exit 1
        Error: there are several memory roots here:
        - /work/.compass
        - /.compass
        Pass --root to say which you mean.
    "#]],
    );
}

#[test]
fn bad_options_leave_nothing_behind() {
    let flags = [
        "--repo a=x --repo a=y",
        "--repo-local app=. --start-session --session-id new --session-working-on W",
        "--repo-local app=. --sync-api-url https://host --sync-project-id p --sync-credential-env-var V",
        "--repo app",
        "",
    ];
    let errors = flags.map(|flags| {
        let mut world = World::default();
        let output = world.run(&format!("init --name N --mode local-only {flags}"));
        assert!(output.code == 1 && !world.has(".compass"));
        output.stderr
    });
    expect![[r#"
        Error: these options do not make a valid project:
        - repo id "a" is used twice
        Run `vibecompass init --help` for an example.
        Error: "new" is reserved and cannot be a lane id
        Name the lane after its work, such as auth-flow.
        Error: a local-only project cannot have sync settings
        Pass --mode local-primary, or leave them out.
        Error: expected --repo ID=REMOTE
        Error: a project needs a repo
        Pass --repo-local app=. or --repo app=REMOTE, or use --guided.
    "#]]
    .assert_eq(&errors.concat());
}
