//! Shell completions, and the exit code of bad usage.

use std::process::Command;

use crate::support::tapwright;

#[test]
fn bash_completes_commands_flags_and_values() {
    let script = tapwright(&["completions", "bash"]).expect(0, &[]).stdout;
    for (words, expected) in [
        ("tapwright wo", "worker"),
        ("tapwright data ex", "export"),
        ("tapwright train --max-st", "--max-staleness"),
        ("tapwright worker --device w", "wgpu"),
        ("tapwright eval --split t", "template"),
        ("tapwright train r", "reason rl"),
    ] {
        let ask = format!(
            "COMP_WORDS=({words}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
             _tapwright tapwright ${{COMP_WORDS[COMP_CWORD]}} ${{COMP_WORDS[COMP_CWORD - 1]}}; echo ${{COMPREPLY[*]}}"
        );
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, format!("{script}\n{ask}")).unwrap();
        assert_eq!(
            String::from_utf8(Command::new("bash").arg(file.path()).output().unwrap().stdout).unwrap().trim(),
            expected
        );
    }
}

#[test]
fn flags_that_do_not_go_together_are_bad_usage() {
    for (line, cause) in [
        ("prune clean.xml --no-bounds", "--format compact"),
        ("act --dump clean.xml --task go --int8", "need a pretrained model"),
        ("act --dump clean.xml --task go --temperature 1", "need --policy openai:"),
        ("run contacts.add --count 2", "are for --phone avd:NAME"),
        ("run contacts.add --snapshot clean", "--snapshot is for emulators"),
        ("eval --split app --judge openai:http://127.0.0.1:9#m", "--judge is for"),
        ("eval --split app --queue redis://127.0.0.1:9 --claim-after 0.5", "--claim-after must"),
        ("data import . --from page --splits splits.json --out set", "--splits is for"),
        ("bench pool --step-time 0", "--step-time must"),
    ] {
        let run = tapwright(&Vec::from_iter(line.split(' '))).expect(2, &[cause]);
        assert_eq!(run.stdout, "", "{line}");
    }
}
