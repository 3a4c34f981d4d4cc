//! Bytes to text.

use std::borrow::Cow;

/// Decodes UTF-8, or UTF-16 after a byte order mark. The flag says that some bytes were invalid.
#[cfg(not(target_family = "wasm"))]
pub(crate) fn decode(bytes: &[u8]) -> (Cow<'_, str>, bool) {
    let (text, _, had_errors) = encoding_rs::UTF_8.decode(bytes);
    (text, had_errors)
}

// Any decoder of encoding_rs links in the tables of every legacy encoding, over half of the page's size budget.
#[cfg(target_family = "wasm")]
pub(crate) use decode_without_tables as decode;

#[cfg(any(target_family = "wasm", test))]
pub(crate) fn decode_without_tables(bytes: &[u8]) -> (Cow<'_, str>, bool) {
    let (body, unit): (_, fn([u8; 2]) -> u16) = match bytes {
        [0xff, 0xfe, body @ ..] => (body, u16::from_le_bytes),
        [0xfe, 0xff, body @ ..] => (body, u16::from_be_bytes),
        _ => {
            let text = String::from_utf8_lossy(bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes));
            let had_errors = matches!(text, Cow::Owned(_));
            return (text, had_errors);
        }
    };
    let (pairs, odd_byte) = body.as_chunks();
    let mut units: Vec<u16> = pairs.iter().copied().map(unit).collect();
    // Half a unit is one more error, unless it belongs to a character that is already incomplete.
    if !odd_byte.is_empty() && !matches!(units.last(), Some(0xd800..=0xdbff)) {
        units.push(0xd800);
    }
    (String::from_utf16_lossy(&units).into(), char::decode_utf16(units).any(|decoded| decoded.is_err()))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::select;
    use proptest::test_runner::RngSeed;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn the_page_decodes_as_the_command_line_does(
            mark in select(vec![&b""[..], b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff"]),
            body in prop::collection::vec(select(&b"\0a\x80\xa9\xc3\xd8\xdc\xe7\xed\xf0\x9f\xff"[..]), 0..10),
        ) {
            let bytes = [mark, &body].concat();
            prop_assert_eq!(super::decode_without_tables(&bytes), super::decode(&bytes));
        }
    }
}
