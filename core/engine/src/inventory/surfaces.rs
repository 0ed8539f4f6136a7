//! What a path says about a file: an API, a job, a screen. The first rule that fits decides.
//!
//! Stored plans refer to the ids that these names give, so a rule's result must not change.

use vibecompass_format::text;

use super::Sign;

pub const AUTH: &str = "auth_session";
const PROVIDERS: [&str; 8] =
    ["anthropic", "clerk", "github", "google", "openai", "stripe", "supabase", "tiktok"];

pub fn of(path: &str) -> Option<Sign> {
    let path = &Segments(path.split('/').collect());
    let is_about_auth = path.find(&["auth", "session", "sessions", "login", "oauth"]).is_some();
    let rules = [integration, api, job, data, route, screen, runtime, platform];
    match rules.iter().find_map(|rule| rule(path)) {
        Some(sign) => Some(Sign { is_about_auth, ..sign }),
        None => is_about_auth.then(|| Sign::new(AUTH, "auth session", "named for sign-in")),
    }
}

/// The folders, then the file's name.
struct Segments<'a>(Vec<&'a str>);

impl<'a> Segments<'a> {
    fn find(&self, names: &[&str]) -> Option<usize> {
        self.0
            .iter()
            .position(|segment| names.iter().any(|name| segment.eq_ignore_ascii_case(name)))
    }

    fn file(&self) -> &'a str {
        self.0[self.0.len() - 1]
    }

    /// The segment after this one, or itself if it is the file.
    fn next(&self, at: usize) -> &'a str {
        self.0.get(at + 1).unwrap_or(&self.0[at])
    }

    fn folder_stem_after(&self, at: usize) -> Option<&'a str> {
        stem(self.folders_after(at).first()?)
    }

    fn folders_after(&self, at: usize) -> &[&'a str] {
        self.0.get(at + 1..self.0.len() - 1).unwrap_or_default()
    }
}

/// A name such as `.env` has none.
fn stem(name: &str) -> Option<&str> {
    Some(name.rsplit_once('.').map_or(name, |(stem, _)| stem)).filter(|stem| !stem.is_empty())
}

fn integration(path: &Segments) -> Option<Sign> {
    let is_named = |provider: &&str| {
        path.0.iter().enumerate().any(|(at, segment)| {
            text::strip_prefix_any_case(segment, provider)
                .is_some_and(|rest| rest.is_empty() || (at > 0 && rest.starts_with('.')))
        })
    };
    if let Some(provider) = PROVIDERS.into_iter().find(is_named) {
        return Some(Sign::new("integration", provider, "named for a provider"));
    }
    let name = path.next(path.find(&["integration", "integrations"])?);
    Some(Sign::new("integration", name, "in an integrations folder").likely())
}

fn api(path: &Segments) -> Option<Sign> {
    let first = path.find(&["api"])?;
    let after = |router: &str| {
        let start = path.find(&[router])?;
        (start..path.0.len()).find(|at| path.0[*at].eq_ignore_ascii_case("api"))
    };
    let names = match (after("app"), after("pages")) {
        (None, Some(at)) => &path.0[at + 1..],
        (at, _) => path.folders_after(at.unwrap_or(first)),
    };
    let name =
        names.iter().filter(|name| !name.starts_with(['(', '@'])).find_map(|name| stem(name));
    let name = name.map_or("api".to_owned(), |name| name.replace(['[', ']'], ""));
    Some(Sign::new("api_surface", name, "in an api folder"))
}

fn job(path: &Segments) -> Option<Sign> {
    let folders =
        ["job", "jobs", "task", "tasks", "cron", "worker", "workers", "inngest", "trigger"];
    Some(Sign::new("job_task", stem(path.next(path.find(&folders)?))?, "in a folder of jobs"))
}

fn data(path: &Segments) -> Option<Sign> {
    if path.find(&["migrations"]).is_some() {
        return Some(Sign::new("data_boundary", "migrations", "in a migrations folder"));
    }
    let is_schema = path.find(&["schema", "schemas", "models", "db", "database"]).is_some()
        || stem(path.file()).is_some_and(|stem| stem.eq_ignore_ascii_case("schema"));
    is_schema.then(|| Sign::new("data_boundary", "database schema", "named for a schema"))
}

fn route(path: &Segments) -> Option<Sign> {
    let ending = text::strip_prefix_any_case(path.file(), "page.")?.to_ascii_lowercase();
    let router = path.find(&["app"]).or_else(|| path.find(&["pages"]))?;
    let mut names = path.folders_after(router).iter().filter_map(|name| stem(name));
    let name = names.find(|name| !name.starts_with(['(', '@', '[']));
    matches!(ending.as_str(), "ts" | "tsx" | "js" | "jsx")
        .then(|| Sign::new("route_group", name.unwrap_or("root"), "a page"))
}

fn screen(path: &Segments) -> Option<Sign> {
    let file = stem(path.file()).unwrap_or_default();
    let less_suffix = text::strip_suffix_any_case(file, "screen");
    let by_file = less_suffix.filter(|name| !name.is_empty()).unwrap_or(file);
    let name = match path.find(&["screen", "screens"]) {
        Some(at) => path.folder_stem_after(at).unwrap_or(by_file),
        None => less_suffix.and(Some(by_file))?,
    };
    (!name.is_empty()).then(|| Sign::new("screen_group", name, "a screen"))
}

fn runtime(path: &Segments) -> Option<Sign> {
    let name = match (path.file().to_ascii_lowercase().as_str(), &path.0[..]) {
        ("package.json", _) => "package runtime",
        ("dockerfile", _) => "docker runtime",
        ("vercel.json", _) => "vercel runtime",
        ("wrangler.toml", _) => "worker runtime",
        (file, _) if file.starts_with("next.config.") => "next runtime",
        (_, [".github", "workflows", _, ..]) => "github actions",
        _ => return None,
    };
    Some(Sign::new("runtime_surface", name, "says how the code is run").likely())
}

fn platform(path: &Segments) -> Option<Sign> {
    let sign = |name, reason| Some(Sign::new("platform_subsystem", name, reason).likely());
    if path.find(&["cli", "commands"]).is_some() {
        return sign("cli commands".to_owned(), "in a folder of commands");
    }
    let name = match path.folder_stem_after(path.find(&["config", "configs"])?) {
        Some(folder) if folder.eq_ignore_ascii_case("fonts") => "font configuration".to_owned(),
        Some(folder) => format!("{folder} configuration"),
        None => stem(path.file())?.to_owned(),
    };
    sign(name, "in a config folder")
}
