//! Today's date in a system prompt.

use jiff::ZonedDateTime;
use jiff::civil::Date;

/// In this machine's time zone.
pub fn today() -> Date {
    ZonedDateTime::now().date()
}

/// Fills in `{date}` and `{date_zh}`, in the forms with which AutoGLM's English and Chinese prompts begin. Other braces
/// stay, since prompts show JSON.
pub fn with_date(text: &str, date: Date) -> String {
    let weekday = ['一', '二', '三', '四', '五', '六', '日'][date.weekday().to_monday_zero_offset() as usize];
    text.replace("{date}", &date.strftime("%Y-%m-%d, %A").to_string())
        .replace("{date_zh}", &format!("{} 星期{weekday}", date.strftime("%Y年%m月%d日")))
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;

    use super::*;

    #[test]
    fn only_the_two_placeholders_are_filled_in() {
        let text = "{date} | {date_zh} | {think} {\"date\": 1}";
        assert_eq!(
            with_date(text, date(2026, 3, 1)),
            "2026-03-01, Sunday | 2026年03月01日 星期日 | {think} {\"date\": 1}"
        );
        assert_eq!(with_date("{date_zh}", date(2025, 12, 8)), "2025年12月08日 星期一");
    }
}
