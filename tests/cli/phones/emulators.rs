//! Supervision, with a stand-in for the `emulator` program.

use std::net::TcpListener;
use std::process::Command;
use std::sync::atomic::{AtomicU16, Ordering};
use std::{env, fs};

use super::lab::{Lab, signal, wait_until};
use crate::support::{finish, repository};

const EXPERT: &str = "eval --split instance --policy expert --json";

/// A lab with the stand-in on its `PATH`, and ports of its own, far past those that adb looks at.
pub struct Host {
    pub lab: Lab,
    first_port: u16,
}

impl Host {
    pub fn new() -> Self {
        static NEXT_PORT: AtomicU16 = AtomicU16::new(14_000);
        let lab = Lab::new(0);
        std::os::unix::fs::symlink(repository().join("tests/emulator/emulator.py"), lab.path("emulator")).unwrap();
        let avd = lab.path(".android/avd/Pixel_6.avd");
        fs::create_dir_all(avd.join("snapshots/clean")).unwrap();
        lab.write(".android/avd/Pixel_6.ini", format!("avd.ini.encoding=UTF-8\npath={}\n", avd.display()));
        Self { lab, first_port: NEXT_PORT.fetch_add(100, Ordering::Relaxed) }
    }

    fn equip<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        let path = env::split_paths(&env::var_os("PATH").unwrap()).collect::<Vec<_>>();
        let path = env::join_paths([self.lab.path("")].into_iter().chain(path)).unwrap();
        command.env("PATH", path).env("TAPWRIGHT", env!("CARGO_BIN_EXE_tapwright"))
    }

    pub fn start(&self, line: &str) -> std::process::Child {
        self.equip(&mut self.lab.command(line)).spawn().unwrap()
    }

    fn start_pool(&self, flags: &str) -> std::process::Child {
        self.start(&format!("{EXPERT} --pool avd:Pixel_6 --first-port {} {flags}", self.first_port))
    }

    /// The port and the process of each event that starts so.
    fn events(&self, start: &str) -> Vec<(u16, u32)> {
        let log = fs::read_to_string(self.lab.path("events")).unwrap_or_default();
        let lines = log.lines().filter(|line| line.starts_with(start)).map(|line| line.split(' ').collect::<Vec<_>>());
        lines.map(|words| (words[1].parse().unwrap(), words[2].parse().unwrap())).collect()
    }

    /// A process that has ended may stay listed until its new parent notices.
    fn has_no_process_left(&self) -> bool {
        let state = |id: u32| Command::new("ps").args(["-o", "stat=", "-p", &id.to_string()]).output().unwrap().stdout;
        self.events("").into_iter().all(|(_, id)| matches!(state(id).trim_ascii().first(), None | Some(b'Z')))
    }
}

#[test]
fn emulators_boot_in_turn_start_afresh_for_each_episode_and_end_with_the_program() {
    let host = Host::new();
    let _taken = TcpListener::bind(("127.0.0.1", host.first_port + 3)).unwrap();
    let pool = host.start_pool(
        "--count 3 --episodes 6 --boots-at-once 1 --snapshot clean --emulator-flags '-gpu off -memory 2048'",
    );
    let report = finish(pool, b"").expect(0, &[&format!("emulator-{} has booted", host.first_port + 6)]).json();
    assert_eq!((&report["episodes"], &report["success_rate"], &report["faults"]), (&6.into(), &1.0.into(), &0.into()));

    assert!(host.events("booted-from-clean").len() >= 6);
    assert!(host.events("start").iter().all(|(port, _)| [0, 4, 6].contains(&(port - host.first_port))));
    let log = fs::read_to_string(host.lab.path("events")).unwrap();
    let order: Vec<&str> = log.lines().filter(|line| !line.starts_with("phone")).map(|line| &line[..4]).collect();
    assert!(!order.array_windows().any(|pair| pair == &["star"; 2]), "{log}");
    assert!(host.has_no_process_left());
}

#[test]
fn one_that_dies_is_started_again_and_one_that_cannot_start_goes_into_quarantine() {
    let host = Host::new();
    host.lab.write(&format!("crash-{}", host.first_port + 2), "");
    let pool = host.start_pool("--count 2 --episodes 16");
    let serial = format!("emulator-{}", host.first_port);
    wait_until(|| host.events("phone").len() >= 2);
    // Dead before, in or after an episode: each is the pool's to mend.
    signal("KILL", host.events("booted").last().unwrap().1);
    let run = finish(pool, b"").expect(0, &["requires hardware acceleration", "again in 4 s", "quarantine", &serial]);
    assert_eq!((&run.json()["episodes"], &run.json()["success_rate"]), (&16.into(), &1.0.into()));
    assert_eq!(host.events("start").iter().filter(|(port, _)| *port == host.first_port + 2).count(), 4);
    assert!(host.has_no_process_left());
}

#[test]
fn no_emulator_outlives_an_interrupted_or_killed_program() {
    for name in ["INT", "KILL"] {
        let host = Host::new();
        let mut pool = host.start_pool("--count 2 --episodes 1000");
        wait_until(|| host.events("phone").len() >= 2);
        // A shell's background job ignores INT until it has a handler, and the boot has none.
        wait_until(|| signal(name, pool.id()) && pool.try_wait().unwrap().is_some());
        assert!(!pool.wait().unwrap().success());
        wait_until(|| host.has_no_process_left());
    }
}

#[test]
fn what_cannot_start_is_refused_with_the_emulator_s_own_words() {
    let host = Host::new();
    finish(host.start("eval --split app --pool avd:Pixel_7"), b"").expect(1, &["no AVD \"Pixel_7\"; there is Pixel_6"]);
    finish(host.start("eval --split app --count 2"), b"").expect(2, &["for --phone avd:NAME"]);
    finish(host.start_pool("--snapshot claen"), b"").expect(1, &["has no snapshot \"claen\""]);
    host.lab.write("damaged-clean", "");
    finish(host.start_pool("--snapshot clean --episodes 1"), b"").expect(1, &["Failed to load snapshot 'clean'"]);
    host.lab.write(&format!("crash-{}", host.first_port), "");
    finish(host.start_pool(""), b"").expect(1, &["ended as it started: ERROR | x86_64 emulation"]);
}

#[test]
fn a_running_emulator_loads_its_snapshot_before_each_episode() {
    let host = Host::new();
    let mut emulator = Command::new(host.lab.path("emulator"));
    emulator.args(["-avd", "Pixel_6", "-port", &host.first_port.to_string()]);
    let mut emulator = host.lab.inside(host.equip(&mut emulator)).spawn().unwrap();
    wait_until(|| host.lab.adb(&["devices"]).ends_with("device"));

    let [loaded, missing] =
        ["clean", "nope"].map(|name| host.lab.run(&format!("{EXPERT} --episodes 3 --pool adb --snapshot {name}")));
    signal("KILL", host.events("phone")[0].1);
    emulator.kill().unwrap();
    emulator.wait().unwrap();
    assert_eq!(loaded.expect(0, &[]).json()["success_rate"], 1.0);
    assert!(host.events("load").len() >= 3);
    missing.expect(1, &["cannot load the snapshot nope", "does not exist"]);
}
