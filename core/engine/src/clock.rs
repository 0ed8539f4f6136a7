//! An instant, in the spellings that the formats use.

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::Offset;
use serde::Deserialize;
use ts_rs::TS;

#[derive(Clone, Copy, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Moment {
    pub epoch_ms: i64,
    /// Local time less UTC.
    pub offset_minutes: i32,
}

impl Moment {
    /// Local `2026-10-18`.
    pub fn date(self) -> String {
        self.local().date().to_string()
    }

    /// Local `2026-10-18T09:05:00+02:00`.
    pub fn local_seconds(self) -> String {
        format!("{:.0}{}", self.local(), self.offset())
    }

    /// Local `2026-10-18 09:05 +02:00`.
    pub fn local_minutes(self) -> String {
        let local = self.local();
        format!("{} {:02}:{:02} {}", local.date(), local.hour(), local.minute(), self.offset())
    }

    /// Local `2026-10-18 09:05 UTC+02:00`.
    pub fn local_minutes_from_utc(self) -> String {
        let (minutes, offset) = (self.local_minutes(), self.offset());
        let zone = if self.offset_minutes == 0 { "" } else { &offset };
        minutes.replace(&format!(" {offset}"), &format!(" UTC{zone}"))
    }

    /// `2026-10-18T07:05:00.000Z`.
    pub fn utc(self) -> String {
        format!("{:.3}", self.timestamp())
    }

    fn timestamp(self) -> Timestamp {
        Timestamp::from_millisecond(self.epoch_ms).unwrap_or_default()
    }

    fn local(self) -> DateTime {
        Offset::from_seconds(self.offset_minutes * 60)
            .unwrap_or(Offset::UTC)
            .to_datetime(self.timestamp())
    }

    fn offset(self) -> String {
        let (sign, minutes) =
            (if self.offset_minutes < 0 { '-' } else { '+' }, self.offset_minutes.abs());
        format!("{sign}{:02}:{:02}", minutes / 60, minutes % 60)
    }
}

/// Reads an ISO 8601 instant.
pub fn epoch_ms(text: &str) -> Option<i64> {
    text.parse::<Timestamp>().ok().map(Timestamp::as_millisecond)
}

/// Whole days from one `YYYY-MM-DD` to another.
pub fn days_between(from: &str, to: &str) -> Option<i32> {
    Some(
        from.parse::<jiff::civil::Date>()
            .ok()?
            .until(to.parse::<jiff::civil::Date>().ok()?)
            .ok()?
            .get_days(),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dates_are_local_and_offsets_spelled_out() {
        let moment = Moment {
            epoch_ms: epoch_ms("2026-10-18T01:05:00.999Z").unwrap(),
            offset_minutes: -210,
        };
        assert_eq!(moment.local_seconds(), "2026-10-17T21:35:00-03:30");
        assert_eq!(moment.local_minutes(), "2026-10-17 21:35 -03:30");
        assert_eq!(moment.local_minutes_from_utc(), "2026-10-17 21:35 UTC-03:30");
        assert_eq!(moment.utc(), "2026-10-18T01:05:00.999Z");
        assert_eq!(days_between(&moment.date(), "2026-11-01"), Some(15));
    }
}
