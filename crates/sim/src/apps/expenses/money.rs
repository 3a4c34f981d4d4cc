//! Amounts of money, between cents and text.

/// `24.50`
pub fn plain(cents: impl Into<u64>) -> String {
    let cents = cents.into();
    format!("{}.{:02}", cents / 100, cents % 100)
}

/// `$24.50`
pub fn dollars(cents: impl Into<u64>) -> String {
    format!("${}", plain(cents))
}

/// The cents of `24`, `24.5` or `$24.50`; `None` for anything else, and for zero.
pub fn parse(text: &str) -> Option<u32> {
    let text = text.trim().trim_start_matches('$');
    let (whole, part) = text.split_once('.').unwrap_or((text, ""));
    let digits = format!("{whole}{part:0<2}");
    let is_amount = part.len() <= 2 && digits.bytes().all(|byte| byte.is_ascii_digit());
    digits.parse().ok().filter(|&cents| is_amount && cents > 0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_amounts_are_read() {
        assert_eq!(["24", "24.5", " $24.05", ".99"].map(parse), [2400, 2450, 2405, 99].map(Some));
        assert_eq!(["", "0", "-3", "+3", "1.234", "1.2.", "lunch", "99999999999"].map(parse), [None; 8]);
    }
}
