//! `adb devices`, `shell`, `exec-out`, `pull` and `push`.

use std::fs;
use std::net::TcpListener;

use crate::rig::{Rig, eventually};

#[test]
fn the_phone_is_listed_until_it_dies() {
    let mut rig = Rig::new();
    let listing = rig.run(&["devices", "-l"]).0;
    assert!(listing.contains(" device product:tapwright model:Tapwright_Sim device:tapwright"), "{listing}");
    rig.device = None;
    // A process that another test is just starting holds a copy of the socket for a moment.
    eventually("the port is free", || TcpListener::bind(&rig.serial).is_ok());
    rig.wait_for_state("offline");
}

#[test]
fn only_the_second_shell_protocol_has_errors_and_a_status() {
    let (rig, complaint) = (Rig::new(), "/system/bin/sh: frobnicate: inaccessible or not found\n");
    assert_eq!(rig.shell("echo a; frobnicate"), ("a\n".into(), complaint.into(), 127));
    let merged = (format!("a\n{complaint}"), String::new(), 0);
    assert_eq!(rig.run(&["shell", "-x", "echo a; frobnicate"]), merged);
    assert_eq!(rig.run(&["exec-out", "echo a; frobnicate"]), merged);
    assert_eq!(rig.run(&["exec-out", "echo", "a  'b'", "$c"]).0, "a  'b' $c\n");
}

#[test]
fn commands_and_data_come_from_standard_input() {
    let rig = Rig::new();
    let script = b"A='1\n2'\necho \"$A\" |\ntail -1\nexit 3\necho unreached\n";
    assert_eq!(rig.run_with_input(&["shell"], script), ("2\n".into(), String::new(), 3));
    assert_eq!(rig.run_with_input(&["shell", "sh"], b"echo unended").0, "unended\n");
    assert_eq!(rig.run_with_input(&["shell", "wc -c"], &vec![7; 3_000_000]).0, "3000000\n");
}

#[test]
fn a_terminal_has_a_prompt_an_echo_and_editing_keys() {
    let (output, _, status) = Rig::new().run_with_input(&["shell", "-tt"], b"echo ax\x7fb\rno\x03false\r\x04");
    let lines = ["echo ax\x08 \x08b\r\nab\r\n", "no^C\r\n", "false\r\n", ""];
    assert_eq!((output, status), (lines.map(|line| format!("tapwright:/ $ {line}")).concat(), 1));
}

#[test]
fn files_are_pushed_and_pulled() {
    let rig = Rig::new();
    let local = |name: &str| rig.home.path().join(name);
    let content: Vec<u8> = (0..3_000_000_u32).map(|at| (at % 251) as u8).collect();
    fs::write(local("sent"), &content).unwrap();
    assert_eq!(rig.run(&["push", "sent", "/sdcard/folder/file"]).2, 0);
    rig.ok("uiautomator dump /sdcard/folder/dump.xml");

    assert_eq!(rig.run(&["pull", "/sdcard/folder/file", "one"]).2, 0);
    assert_eq!(rig.run(&["pull", "/sdcard/folder", "all"]).2, 0);
    assert!(fs::read(local("one")).unwrap() == content && fs::read(local("all/file")).unwrap() == content);
    assert!(fs::read_to_string(local("all/dump.xml")).unwrap().ends_with("</hierarchy>"));

    for (arguments, complaint) in
        [(["pull", "/sdcard/none", "none"], "does not exist"), (["push", "sent", "/system/file"], "Read-only")]
    {
        let (output, errors, status) = rig.run(&arguments);
        assert!((output + &errors).contains(complaint) && status == 1, "{arguments:?}");
    }
}

#[test]
fn files_are_listed_and_removed() {
    let rig = Rig::new();
    rig.ok("touch /sdcard/a.png /sdcard/b.png /sdcard/deep/c.png; echo text > /sdcard/../sdcard/d.txt");
    assert_eq!(rig.ok("ls; ls /data; ls /sdcard/"), "data\nsdcard\nlocal\na.png\nb.png\nd.txt\ndeep\n");
    assert!(rig.ok("ls -l /sdcard/d.txt").starts_with("-rw-rw---- 1 shell shell 5 "));
    assert_eq!(rig.ok("rm /sdcard/*.png; rm -f /sdcard/none; ls /sdcard"), "d.txt\ndeep\n");
    let errors = "rm: /sdcard/none: No such file or directory\nrm: /sdcard/deep: Is a directory\n";
    assert_eq!(rig.shell("rm /sdcard/none /sdcard/deep /sdcard/d.txt"), (String::new(), errors.into(), 1));
    assert_eq!(rig.ok("rm -r /sdcard/deep; ls /sdcard"), "");
    assert_eq!(rig.shell("cat /sdcard/d.txt").1, "cat: /sdcard/d.txt: No such file or directory\n");
}
