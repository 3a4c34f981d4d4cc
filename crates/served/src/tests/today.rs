use super::mock::{Mock, says};
use super::*;
use crate::today::{today, with_date};

#[test]
fn a_system_prompt_is_sent_with_the_date() {
    let (mock, text) = (Mock::new(|_| says(BACK)), "今天的日期是: {date_zh}");
    let before = today();
    act(mock.endpoint(), Settings { system_prompt: Some(text.to_owned()), ..Settings::default() }, &turn()).unwrap();
    let sent = mock.asked().remove(0).body["messages"][0]["content"].take();
    assert!([before, today()].iter().any(|date| sent == with_date(text, *date)), "{sent}");
}
