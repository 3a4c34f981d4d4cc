//! Passwords and TLS.

use std::fs;
use std::net::TcpListener;
use std::process::Command;

use tapwright_queue::LocalRedis;
use walkdir::WalkDir;

use super::rig::{Rig, TRAINING};

/// Generated ones look like this.
const PASSWORD: &str = "Xq7/hunter2+@#z=";

#[test]
fn a_password_works_as_typed_encoded_or_in_the_environment_and_is_written_nowhere() {
    let rig = Rig::new(&["--requirepass", PASSWORD, "--user", "ana", "on", ">hunter2", "~tapwright:*", "+@all"]);
    let at = |login: &str| format!("redis://{login}127.0.0.1:{}/3", rig.port);
    let mut worker = rig.lab.command(&format!("worker --queue {}", at("")));
    worker.env("TAPWRIGHT_QUEUE_PASSWORD", PASSWORD);
    let _worker = rig.spawn(worker);
    let right = at(&format!(":{PASSWORD}@"));
    for (line, code, words) in [
        (format!("{TRAINING} --set rl.iterations=1 --out run --queue {right}"), 0, "12 jobs accepted"),
        (format!("status --queue {}", at(":Xq7%2Fhunter2%2B%40%23z%3D@")), 0, ""),
        (format!("status --queue {}", at("ana:hunter2@")), 0, ""),
        (format!("status --queue {}", at("")), 1, "TAPWRIGHT_QUEUE_PASSWORD"),
        (format!("worker --queue {}", at(":hunter2@")), 1, "password"),
        (format!("status --queue {}?password=hunter2", at("")), 1, "redis://[[USER]:PASSWORD@]HOST"),
        (format!("status {right}"), 2, "redis://***@127.0.0.1"),
        (format!("train {right} --out other"), 2, "redis://***@127.0.0.1"),
        (format!("train --config {right} --out other"), 1, "redis://***@127.0.0.1"),
    ] {
        rig.spawn(rig.lab.command(&line)).finish().expect(code, &[words]);
    }
    // The programs' output is in this folder too.
    for file in WalkDir::new(rig.lab.path("")).into_iter().map(Result::unwrap).filter(|it| it.file_type().is_file()) {
        let text = String::from_utf8_lossy(&fs::read(file.path()).unwrap()).into_owned();
        assert!(!text.contains("hunter2"), "{}: {text:.300}", file.path().display());
    }
}

#[test]
fn tls_checks_both_sides() {
    let rig = Rig::new(&[]);
    for (name, signing) in [
        ("ca", ""),
        ("server", "-CA ca.pem -CAkey ca.key -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE"),
        ("client", "-CA ca.pem -CAkey ca.key -addext basicConstraints=CA:FALSE"),
    ] {
        let line =
            format!("req -x509 -newkey rsa:2048 -nodes -subj /CN={name} -keyout {name}.key -out {name}.pem {signing}");
        let made =
            Command::new("openssl").args(line.split_whitespace()).current_dir(rig.lab.path("")).output().unwrap();
        assert!(made.status.success(), "{}", String::from_utf8_lossy(&made.stderr));
    }
    let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    let flags = format!(
        "--port 0 --tls-port {port} --dir {} --tls-cert-file server.pem --tls-key-file server.key \
         --tls-ca-cert-file ca.pem --requirepass secret",
        rig.lab.path("").display()
    );
    let _server = LocalRedis::start(port, &Vec::from_iter(flags.split_whitespace())).unwrap();

    let (queue, own) =
        (format!("--queue rediss://:secret@127.0.0.1:{port}"), "--queue-cert client.pem --queue-key client.key");
    let start = |line: String| rig.spawn(rig.lab.command(&line));
    let _worker = start(format!("worker {queue} --queue-ca ca.pem {own}"));
    let evaluation = start(format!("eval --split app --episodes 2 --json {queue} --queue-ca ca.pem {own}"));
    assert_eq!(evaluation.finish().expect(0, &[]).json()["episodes"], 2);
    start(format!("status {queue} {own}")).finish().expect(1, &["--queue-ca"]);
    start(format!("status {queue} --queue-ca ca.pem")).finish().expect(1, &["--queue-cert"]);
    start(format!("status --queue 127.0.0.1:{port}")).finish().expect(1, &["rediss://"]);
}
