//! The simulated phone's side of adb: its packets, its services and its shell.
//!
//! An input is the name of a service and then what the host writes to it, parted by NULs. One that starts with a `!` is
//! sent as it is.

use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, Shutdown, TcpStream};
use std::sync::{LazyLock, Mutex};
use std::time::Duration;

use tapwright_adbd::{Settings, SimDevice};

/// A new phone now and then, so that an input seldom depends on what earlier ones left.
const INPUTS_FOR_A_PHONE: usize = 200;
/// A service that waits for more input is left after this.
const PATIENCE: Duration = Duration::from_millis(20);

static PHONE: LazyLock<Mutex<(SimDevice, usize)>> = LazyLock::new(|| Mutex::new((phone(), 0)));

fn phone() -> SimDevice {
    let mut settings = Settings::default();
    settings.image_side = Some(32);
    SimDevice::serve(0, settings).unwrap()
}

pub fn seeds() -> Vec<Vec<u8>> {
    let services: [&[u8]; 14] = [
        b"shell:input tap 540 1200; input swipe 1 2 3.5 4 400; input text 'a%sb'; input keyevent --longpress KEYCODE_BACK 67",
        b"shell,v2,raw:uiautomator dump /sdcard/a.xml && cat /sdcard/a.xml | grep -oE 'text=\"[^\"]+\"' | head -n 2 | wc -l",
        b"exec:screencap -p > /sdcard/s.png 2>&1; ls -l /sdcard; rm -f /sdcard/*; mkdir -p /sdcard/x/y",
        b"shell:A=\"$(getprop ro.hardware)\"; if [ \"${A}\" = x ]; then echo -n $? `id`; else (exit 3) || test -f a; fi # c",
        b"shell:am start -n com.android.settings/.Main -a b -d c; am broadcast -a ADB_INPUT_B64 --es msg aGk= --ei n 1",
        b"shell:pm list packages -3; cmd package resolve-activity --brief x; monkey -p x -c android.intent.category.LAUNCHER 1",
        b"shell:settings put global wifi_on 0; settings get global wifi_on; wm size; dumpsys window; ime list -s; sleep 0.5",
        b"shell:sim reset contacts.add 7; sim score 'x'; sh -c \"for a in 1 2; do echo \\$a; done\"",
        b"shell:\0echo a\n\0exit\n",
        b"sync:\0SEND\x0d\x01\x01\x01/sdcard/a,420DATA\x02\x01\x01\x01hiDONE\x01\x01\x01\x01\0QUIT\x01\x01\x01\x01",
        b"sync:\0STAT\x07\x01\x01\x01/sdcardLIST\x07\x01\x01\x01/sdcardRECV\x09\x01\x01\x01/sdcard/a",
        b"shell,v2,pty:cat\0\x01\x02\x01\x01\x01hi\x04\x01\x01\x01\x01",
        b"root:",
        b"reboot:",
    ];
    let raw =
        [b"!".to_vec(), greeting(), packet(b"OPEN", [1, 0], b"shell:id\0"), packet(b"CLSE", [1, 1], b"")].concat();
    services.map(Vec::from).into_iter().chain([raw]).collect()
}

pub fn run(input: &[u8]) {
    let (device, inputs) = &mut *PHONE.lock().unwrap();
    *inputs += 1;
    if inputs.is_multiple_of(INPUTS_FOR_A_PHONE) {
        *device = phone();
    }
    // The phone may hang up at any time. What counts is that none of its threads panics.
    drop(talk(device.port(), input));
}

fn talk(port: u16, input: &[u8]) -> io::Result<()> {
    let mut socket = TcpStream::connect((Ipv4Addr::LOCALHOST, port))?;
    socket.set_nodelay(true)?;
    socket.set_read_timeout(Some(PATIENCE))?;
    if let Some(raw) = input.strip_prefix(b"!") {
        socket.write_all(raw)?;
        socket.shutdown(Shutdown::Write)?;
        return io::copy(&mut socket, &mut io::sink()).map(drop);
    }
    let mut parts = input.split(|&byte| byte == 0);
    socket.write_all(&[greeting(), packet(b"OPEN", [1, 0], &[parts.next().unwrap(), b"\0"].concat())].concat())?;
    for _ in 0..1000 {
        let mut header = [[0; 4]; 6];
        socket.read_exact(header.as_flattened_mut())?;
        let [_, theirs, _, length, ..] = header.map(u32::from_le_bytes);
        io::copy(&mut (&socket).take(length.into()), &mut io::sink())?;
        match &header[0] {
            b"CLSE" => break,
            b"WRTE" => socket.write_all(&packet(b"OKAY", [1, theirs], b""))?,
            b"OKAY" if let Some(part) = parts.next() => {
                // NUL parts the input, so 1 stands for it here.
                let part: Vec<u8> = part.iter().map(|&byte| if byte == 1 { 0 } else { byte }).collect();
                socket.write_all(&packet(b"WRTE", [1, theirs], &part))?;
            }
            _ => {}
        }
    }
    Ok(())
}

fn greeting() -> Vec<u8> {
    packet(b"CNXN", [0x0100_0001, 1 << 20], b"host::features=shell_v2")
}

fn packet(kind: &[u8; 4], [first, second]: [u32; 2], payload: &[u8]) -> Vec<u8> {
    let kind = u32::from_le_bytes(*kind);
    [[kind, first, second, payload.len() as u32, 0, !kind].map(u32::to_le_bytes).as_flattened(), payload].concat()
}
