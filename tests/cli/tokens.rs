//! Exact token counts, and the token budgets of `compact`.

use std::fs;

use serde_json::json;

use crate::support::{Run, repository, tapwright, tapwright_in};

fn tokens_out(run: Run) -> usize {
    let run = run.expect(0, &["tokens: "]);
    let line = run.stderr.lines().find(|line| line.starts_with("tokens: ")).unwrap();
    line.split(' ').nth(3).unwrap().parse().unwrap()
}

#[test]
fn a_tokenizer_file_gives_exact_counts_whatever_its_length_limit() {
    let one_token_a_word = json!({
        "truncation": {"max_length": 3, "strategy": "LongestFirst", "stride": 0, "direction": "Right"},
        "pre_tokenizer": {"type": "WhitespaceSplit"},
        "model": {"type": "WordLevel", "vocab": {"?": 0}, "unk_token": "?"},
    });
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, one_token_a_word.to_string()).unwrap();
    let run = tapwright(&["prune", "clean.xml", "--tokenizer", file.path().to_str().unwrap()]);
    assert_eq!(run.stdout.split_whitespace().count(), tokens_out(run));
}

#[test]
fn a_long_dump_has_the_tokens_of_its_whole_text() {
    let texts = ["1".repeat(150_001), "ab".repeat(70_001), " ".repeat(70_001), "番茄 a1".repeat(20_000)];
    let nodes = (0..3000).map(|row| "ab 1".repeat(row % 7)).chain(texts);
    let nodes: String = nodes.map(|text| format!(r#"<node text="{text}" bounds="[0,0][9,9]"/>"#)).collect();
    let xml = format!("<hierarchy>{nodes}</hierarchy>");

    let vocab = json!({"?": 0, "a": 1, "b": 2, "1": 3, "▁": 4, "ab": 5, "abab": 6, "11": 7, "▁▁": 8, "▁ab": 9});
    let merges = ["a b", "ab ab", "1 1", "▁ ▁", "▁ ab"];
    let bpe = json!({"type": "BPE", "vocab": vocab, "merges": merges, "unk_token": "?"});
    // No split into words, and a mark before the text; digits in threes; one token for a word of any length.
    for tokenizer in [
        json!({"pre_tokenizer": {"type": "Metaspace", "replacement": "▁", "split": false}, "model": bpe}),
        json!({"pre_tokenizer": {"type": "Split", "pattern": {"Regex": r"\d{1,3}|\s+"}, "behavior": "Isolated", "invert": false}, "model": bpe}),
        json!({"pre_tokenizer": {"type": "WhitespaceSplit"}, "model": {"type": "WordLevel", "vocab": {"?": 0}, "unk_token": "?"}}),
    ] {
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, tokenizer.to_string()).unwrap();
        let whole = tokenizers::Tokenizer::from_file(&file).unwrap();
        let count = |text: &str| whole.encode_fast(text, false).unwrap().len();
        let run = tapwright_in(&repository(), &["prune", "--tokenizer", file.path().to_str().unwrap()], xml.as_bytes());
        let expected = format!("tokens: {} -> {} ", count(&xml), count(&run.stdout));
        run.expect(0, &[&expected]);
    }
}

#[test]
fn a_bad_tokenizer_is_named() {
    tapwright(&["prune", "clean.xml", "--tokenizer", "clean.xml"]).expect(1, &["cannot read the tokenizer clean.xml"]);
}

#[test]
#[ignore = "needs ../shared, and downloads a tokenizer"]
fn compact_stays_within_its_share_of_mobilerl_tokens_from_shared_with_download() {
    let shared = repository().join("../shared");
    let index = fs::read_to_string(shared.join("expected/INDEX.tsv")).unwrap();
    let rows =
        index.lines().filter_map(|row| Some((row.split('\t').next()?, row.split('\t').nth(3)?.parse::<usize>().ok()?)));
    let (files, counts): (Vec<_>, Vec<_>) = rows.unzip();
    let mobilerl: usize = counts.iter().sum();

    let args = ["prune", "--format", "compact", "--tokenizer", "hf:HuggingFaceTB/SmolVLM-256M-Instruct"];
    for (flags, percent) in [(&[][..], 85), (&["--no-bounds"], 45)] {
        let compact = tokens_out(tapwright_in(&shared.join("dumps"), &[&args, flags, &files].concat(), b""));
        println!("{flags:?}: {compact} tokens against {mobilerl}");
        assert!(compact * 100 <= mobilerl * percent);
    }
}
