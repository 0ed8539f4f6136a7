use clap::Args;
use vibecompass_engine::memory::compatibility::InspectOptions;
use vibecompass_engine::status::{get_project_status, render_status_text};
use vibecompass_engine::{Host, Result};

use crate::flags::Place;
use crate::report::{Colour, Report};

#[derive(Args)]
pub struct Status {
    #[command(flatten)]
    place: Place,
}

impl Status {
    pub async fn run(self, host: &Host, report: &mut Report) -> Result<()> {
        let status = get_project_status(
            host,
            InspectOptions { location: self.place.location(), package_version: None },
        )
        .await?;
        if self.place.common.json {
            report.json(&status);
            return Ok(());
        }
        let text = render_status_text(&status);
        let (headline, rest) = text.trim_end().split_once('\n').unwrap_or_default();
        report
            .coloured_line(if status.has_errors() { Colour::Red } else { Colour::Green }, headline);
        report.line(rest);
        Ok(())
    }
}
