//! The command line: argv in, one operation, text out.

mod commands;
mod flags;
mod guided;
mod report;

use clap::error::ErrorKind;
use clap::{Command, CommandFactory, FromArgMatches, Parser};
use serde::{Deserialize, Serialize};
use ts_rs::TS;
use vibecompass_engine::ask::Terminal;
use vibecompass_engine::{Error, Host, PACKAGE_VERSION, Result};

use self::report::Report;

#[derive(Default, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Invocation {
    pub args: Vec<String>,
    pub stdin_is_terminal: bool,
    pub stdout_is_terminal: bool,
    pub stderr_is_terminal: bool,
}

impl Invocation {
    fn terminal(&self) -> Terminal {
        Terminal { can_ask: self.stdin_is_terminal, shows_progress: self.stderr_is_terminal }
    }
}

#[derive(Serialize, TS)]
#[ts(rename = "CliOutput")]
pub struct Output {
    pub stdout: String,
    pub stderr: String,
    pub code: u8,
}

/// Project memory for AI coding agents, kept as Markdown in your repository.
#[derive(Parser)]
#[command(
    name = "vibecompass",
    no_binary_name = true,
    bin_name = "vibecompass",
    args_override_self = true
)]
#[command(after_help = "Start with `vibecompass init --guided`. Every command has --help.")]
struct Cli {
    /// Print the version
    #[arg(short = 'v', long)]
    version: bool,
    #[command(subcommand)]
    command: Option<commands::Command>,
}

pub async fn run(host: &Host, invocation: Invocation) -> Output {
    let mut report = Report::default();
    if let Err(error) = execute(host, &invocation, &mut report).await {
        report.fail(&error);
    }
    let wants_colour = async || {
        !matches!(host.variable("NO_COLOR").await, Ok(Some(_)))
            && host.variable("TERM").await.ok().flatten().as_deref() != Some("dumb")
    };
    let colour =
        (invocation.stdout_is_terminal || invocation.stderr_is_terminal) && wants_colour().await;
    report.finish(colour && invocation.stdout_is_terminal, colour && invocation.stderr_is_terminal)
}

/// Every command and flag, from which both the parser and the manual's reference are made.
pub fn grammar() -> Command {
    Cli::command()
}

async fn execute(host: &Host, invocation: &Invocation, report: &mut Report) -> Result<()> {
    let parsed = grammar()
        .try_get_matches_from(&invocation.args)
        .and_then(|mut matches| Cli::from_arg_matches_mut(&mut matches));
    match parsed {
        Ok(Cli { command: Some(command), version: false }) => {
            return command.run(host, invocation, report).await;
        }
        Ok(Cli { version: true, .. }) => report.line(PACKAGE_VERSION),
        Ok(_) => report.line(grammar().render_help().to_string().trim_end()),
        Err(help) if help.kind() == ErrorKind::DisplayHelp => {
            report.line(help.to_string().trim_end())
        }
        Err(misuse) => {
            return Err(Error::input(misuse.to_string().trim_start_matches("error: ").trim_end()));
        }
    }
    Ok(())
}
