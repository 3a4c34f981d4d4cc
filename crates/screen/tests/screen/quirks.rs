//! Every row of `tests/quirks/EXPECTED.tsv`.

use std::path::Path;

use tapwright_screen::{Dump, Error, Format, Options};

fn read(file: &str) -> Result<Dump, Error> {
    Dump::from_bytes(&std::fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/quirks").join(file)).unwrap())
}

#[test]
fn each_quirk_has_its_outcome() {
    let compact = |file| read(file).expect(file).render(Format::Compact, &Options::default());
    let says = |message: String, words: &str| message.to_lowercase().contains(&words.to_lowercase());
    for row in include_str!("../quirks/EXPECTED.tsv").lines().skip(1) {
        let (file, rest) = row.split_once('\t').unwrap();
        let holds = match rest.split('\t').next().unwrap().split_once(':').unwrap() {
            ("same-as", other) => compact(file) == compact(other) && read(file).unwrap().warnings().is_empty(),
            ("text-kept", text) => compact(file).contains(text),
            ("warn", words) => read(file).unwrap().warnings().iter().any(|warning| says(warning.to_string(), words)),
            ("refuse", words) => says(read(file).unwrap_err().to_string(), words),
            (kind, _) => panic!("unknown outcome {kind}"),
        };
        assert!(holds, "{row}");
    }
}

#[test]
fn invalid_bytes_give_a_warning() {
    for file in ["gbk-bytes.xml", "cp1252-byte.xml"] {
        assert_eq!(read(file).unwrap().warnings(), [tapwright_screen::Warning::Encoding]);
    }
}
