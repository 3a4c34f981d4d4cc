//! A TCP proxy between one worker and the server, which holds the worker at a known point of a run.

use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::{Arc, Condvar, Mutex};
use std::thread;

use crate::phones::lab::wait_until;

/// In the header of a result.
const RESULT: &str = r#""outcome":{"played""#;

/// Which of the worker's commands is held back. Its other connections stay open.
#[derive(Clone, Copy)]
pub enum Breakpoint {
    /// The result that follows so many others. Its group is played, and the server still counts it as taken.
    Result { after: usize },
    /// The first download of weights after so many results. The worker has a group, and has not begun to play it.
    Download { after: usize },
}

enum State {
    Armed(Breakpoint),
    Holding,
    Released,
    /// What was held never reaches the server.
    Closed,
}

struct Gate {
    state: Mutex<State>,
    changed: Condvar,
}

pub struct Proxy {
    pub port: u16,
    gate: Arc<Gate>,
}

impl Proxy {
    pub fn start(server_port: u16, breakpoint: Breakpoint) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let gate = Arc::new(Gate { state: Mutex::new(State::Armed(breakpoint)), changed: Condvar::new() });
        let proxy = Self { port: listener.local_addr().unwrap().port(), gate: gate.clone() };
        thread::spawn(move || {
            for worker in
                listener.incoming().flatten().take_while(|_| !matches!(*gate.state.lock().unwrap(), State::Closed))
            {
                let gate = gate.clone();
                thread::spawn(move || relay(&worker, &TcpStream::connect(("127.0.0.1", server_port))?, &gate));
            }
        });
        proxy
    }

    #[track_caller]
    pub fn wait_for_breakpoint(&self) {
        wait_until(|| matches!(*self.gate.state.lock().unwrap(), State::Holding));
    }

    pub fn release(&self) {
        self.gate.set(State::Released);
    }
}

impl Drop for Proxy {
    fn drop(&mut self) {
        self.gate.set(State::Closed);
        // Wakes the thread that accepts connections, so that it ends.
        let _ = TcpStream::connect(("127.0.0.1", self.port));
    }
}

impl Gate {
    fn set(&self, state: State) {
        *self.state.lock().unwrap() = state;
        self.changed.notify_all();
    }

    /// Waits if `bytes` are the command to hold, and says whether to pass them on.
    fn admits(&self, bytes: &[u8]) -> bool {
        let (text, mut state) = (String::from_utf8_lossy(bytes), self.state.lock().unwrap());
        let is_hit = match &mut *state {
            State::Armed(Breakpoint::Result { after: 0 }) => text.contains(RESULT),
            State::Armed(Breakpoint::Download { after: 0 }) => text.contains("\r\nLINDEX\r\n"),
            State::Armed(Breakpoint::Result { after } | Breakpoint::Download { after }) => {
                *after -= usize::from(text.contains(RESULT));
                false
            }
            _ => false,
        };
        if is_hit {
            *state = State::Holding;
            state = self.changed.wait_while(state, |state| matches!(state, State::Holding)).unwrap();
        }
        !matches!(*state, State::Closed)
    }
}

/// A worker writes each command at once and then waits for the reply, so one read has the whole start of a command.
fn relay(mut worker: &TcpStream, mut server: &TcpStream, gate: &Gate) -> io::Result<()> {
    worker.set_nodelay(true)?;
    server.set_nodelay(true)?;
    thread::scope(|scope| {
        scope.spawn(move || {
            let _ = io::copy(&mut server, &mut worker);
            worker.shutdown(Shutdown::Both)
        });
        let mut buffer = vec![0; 1 << 16];
        while let Ok(count @ 1..) = worker.read(&mut buffer)
            && gate.admits(&buffer[..count])
            && server.write_all(&buffer[..count]).is_ok()
        {}
        server.shutdown(Shutdown::Both)
    })
}
