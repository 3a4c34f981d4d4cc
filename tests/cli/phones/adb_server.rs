//! Where the adb server is, and what it lists.

use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::thread;

use super::lab::Lab;
use crate::support::{Run, finish};

const WIRELESS: &str = "adb-R58M12-x7Yq2b (2)._adb-tls-connect._tcp";
const NO_PERMISSIONS: &str = "no permissions (missing udev rules? user is in the plugdev group); see [http://x]";

fn framed(text: &str) -> String {
    format!("{:04x}{text}", text.len())
}

/// Stands before the lab's server, which cannot be given such serials, and lists its phone as a wireless one.
fn renaming_server(lab: &Lab) -> u16 {
    let (listener, server, serial) = (TcpListener::bind("127.0.0.1:0").unwrap(), lab.adb_address(), lab.serial(0));
    let port = listener.local_addr().unwrap().port();
    let relay = move |mut client: TcpStream| -> io::Result<()> {
        let mut length = [0; 4];
        client.read_exact(&mut length)?;
        let length = u64::from_str_radix(str::from_utf8(&length).unwrap(), 16).unwrap();
        let request = io::read_to_string((&client).take(length))?;
        if request == "host:devices" {
            return write!(client, "OKAY{}", framed(&format!("0123ABC\t{NO_PERMISSIONS}\n{WIRELESS}\tdevice\n")));
        }
        let server = TcpStream::connect(server)?;
        (&server).write_all(framed(&request.replace(WIRELESS, &serial)).as_bytes())?;
        thread::scope(|scope| {
            scope.spawn(|| io::copy(&mut &client, &mut &server).and_then(|_| server.shutdown(Shutdown::Both)));
            io::copy(&mut &server, &mut &client).and_then(|_| client.shutdown(Shutdown::Both))
        })
    };
    thread::spawn(move || {
        for client in listener.incoming().flatten() {
            let relay = relay.clone();
            thread::spawn(move || relay(client));
        }
    });
    port
}

fn through(lab: &Lab, socket: &str, line: &str) -> Run {
    finish(lab.command(line).env("ADB_SERVER_SOCKET", socket).spawn().unwrap(), b"")
}

#[test]
fn neither_a_wireless_serial_nor_a_phone_without_permissions_hides_the_others() {
    let lab = Lab::new(1);
    let mut doctor = lab.command("doctor");
    doctor.env("ANDROID_ADB_SERVER_PORT", renaming_server(&lab).to_string());
    let report = finish(doctor.spawn().unwrap(), b"").expect(1, &["1 of the checks"]).stdout;
    assert!(report.contains(&format!("{WIRELESS} takes input")), "{report}");
    assert!(report.contains("0123ABC may not be opened by this user"), "{report}");
}

#[test]
fn adb_server_socket_comes_before_the_port() {
    let (empty, other) = (Lab::new(0), Lab::new(1));
    let port = other.adb_address().port();
    for socket in [format!("tcp:{port}"), format!("tcp:localhost:{port}")] {
        through(&empty, &socket, "prune --phone").expect(0, &[]);
    }
    for socket in ["localabstract:adb", "tcp:0", "tcp:localhost"] {
        through(&empty, socket, "prune --phone").expect(1, &["ADB_SERVER_SOCKET is", "tcp:HOST:PORT"]);
    }
}

#[test]
fn a_pool_connects_to_a_phone_by_its_host_name() {
    let lab = Lab::new(1);
    lab.adb(&["disconnect", &lab.serial(0)]);
    let pool = format!("adb:localhost:{}", lab.phones[0].port());
    lab.run(&format!("eval --pool {pool} --template notes.add --episodes 1 --policy noop")).expect(0, &[]);
}
