//! Shell completions.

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
