//! Pasted and saved dumps.

use tapwright_screen::{Dump, Format, Options};

pub fn seeds() -> Vec<Vec<u8>> {
    let files = std::fs::read_dir(crate::in_repository("crates/screen/tests/quirks")).unwrap();
    files.map(|file| std::fs::read(file.unwrap().path()).unwrap()).collect()
}

pub fn run(input: &[u8]) {
    let dump = match Dump::from_bytes(input) {
        Ok(dump) => dump,
        Err(error) => return assert!(!error.to_string().is_empty()),
    };
    let options = Options::default().remain_nodes(input.len() % 2 == 1);
    for format in [Format::Paper, Format::Compact, Format::MobileRl, Format::AndroidLab, Format::Json] {
        dump.render(format, &options);
        dump.trace(format, &options);
    }
    let elements = dump.elements();
    assert_eq!(dump.render(Format::Compact, &Options::default()).lines().count(), elements.len());
    let again = Dump::parse(dump.xml()).expect("a mended dump is well formed").with_screen(dump.screen());
    assert_eq!(again.elements(), elements);
}
