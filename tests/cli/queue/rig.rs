//! A Redis server, programs that use it, and a folder to work in.

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::{Child, Command};
use std::sync::LazyLock;

use redis::Connection;
use serde_json::Value;
use tapwright_queue::LocalRedis;

use super::proxy::{Breakpoint, Proxy};
use crate::phones::lab::{Lab, signal, wait_until};
use crate::support::Run;

pub const TRAINING: &str = "train rl --policy nano --set run.validation_episodes=4 --set run.checkpoint_seconds=0 \
    --set rl.iterations=12 --set rl.groups=4 --set rl.group_size=6 --set rl.max_steps=8 --set rl.rehearsal=1 \
    --set rl.temperature=2 --set tasks.templates=[notes.open,contacts.open,settings.open,launcher.open]";
/// Of that run: 12 iterations and 2 validations, of 4 groups each.
pub const GROUPS: usize = 56;

/// What that run comes to with one worker and no fault.
pub static UNDISTURBED: LazyLock<Trained> = LazyLock::new(|| {
    let rig = Rig::new(&[]);
    let _worker = rig.start("worker");
    rig.start(&format!("{TRAINING} --out run")).finish().expect(0, &[&format!("{GROUPS} jobs accepted")]);
    rig.trained()
});

#[derive(PartialEq)]
pub struct Trained {
    pub weights: Vec<u8>,
    /// Without their times.
    pub metrics: Vec<Value>,
}

pub struct Rig {
    pub lab: Lab,
    pub server: Option<LocalRedis>,
    pub port: u16,
}

/// It is killed when it is dropped.
pub struct Program {
    child: Child,
    output: [PathBuf; 2],
}

pub struct HeldWorker {
    pub program: Program,
    proxy: Proxy,
}

impl HeldWorker {
    pub fn resume(&self) {
        assert!(self.program.signal("CONT"));
        self.proxy.release();
    }
}

impl Rig {
    pub fn new(server_flags: &[&str]) -> Self {
        let server = LocalRedis::start(0, server_flags).unwrap();
        Self { lab: Lab::new(0), port: server.port(), server: Some(server) }
    }

    pub fn redis(&self) -> Connection {
        redis::Client::open(("127.0.0.1", self.port)).unwrap().get_connection().unwrap()
    }

    pub fn start(&self, line: &str) -> Program {
        self.spawn(self.lab.command(&format!("{line} --queue redis://127.0.0.1:{}", self.port)))
    }

    pub fn spawn(&self, mut command: Command) -> Program {
        let [stdout, stderr] =
            [(); 2].map(|()| tempfile::NamedTempFile::new_in(self.lab.path("")).unwrap().keep().unwrap());
        let [out, err]: [File; 2] = [stdout.0, stderr.0];
        Program { child: command.stdout(out).stderr(err).spawn().unwrap(), output: [stdout.1, stderr.1] }
    }

    pub fn status(&self) -> Value {
        self.start("status --json").finish().expect(0, &[]).json()
    }

    /// Starts a worker with slots to spare, and returns once it has reached `breakpoint`. A run must have been started.
    #[track_caller]
    pub fn held_worker(&self, breakpoint: Breakpoint) -> HeldWorker {
        let proxy = Proxy::start(self.port, breakpoint);
        let program =
            self.spawn(self.lab.command(&format!("worker --jobs 8 --queue redis://127.0.0.1:{}", proxy.port)));
        proxy.wait_for_breakpoint();
        HeldWorker { program, proxy }
    }

    /// A worker that has delivered `results`, and is frozen as it sends the next one.
    #[track_caller]
    pub fn frozen_worker(&self, results: usize) -> HeldWorker {
        let worker = self.held_worker(Breakpoint::Result { after: results });
        assert!(worker.program.signal("STOP"));
        worker
    }

    pub fn trained(&self) -> Trained {
        Trained { weights: fs::read(self.lab.path("run/weights.safetensors")).unwrap(), metrics: self.metrics() }
    }

    fn metrics(&self) -> Vec<Value> {
        crate::train::metrics(&self.lab.path("run"))
    }
}

impl Program {
    pub fn signal(&self, name: &str) -> bool {
        signal(name, self.child.id())
    }

    pub fn stderr(&self) -> String {
        fs::read_to_string(&self.output[1]).unwrap()
    }

    #[track_caller]
    pub fn wait_for(&self, words: &str) {
        wait_until(|| self.stderr().contains(words));
    }

    #[track_caller]
    pub fn finish(mut self) -> Run {
        wait_until(|| self.child.try_wait().unwrap().is_some());
        let (code, stdout) = (self.child.wait().unwrap().code().unwrap(), fs::read_to_string(&self.output[0]).unwrap());
        Run { code, stdout, stderr: self.stderr() }
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("--- a program had said:\n{}", self.stderr());
        }
        drop((self.child.kill(), self.child.wait()));
    }
}
