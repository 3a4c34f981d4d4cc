//! `cat`, `ls`, `rm` and `touch`.

use super::options::Options;
use crate::call::{Call, Failure, Outcome};
use crate::machine::{Entry, FileError};

pub fn cat(arguments: &[&str], call: &mut Call) -> Outcome {
    let options = Options::read("cat", arguments, "", "")?.or_operand("-");
    options.for_each_operand(call, |path, call| call.read_file(path).map(|content| call.write(&*content)))
}

pub fn ls(arguments: &[&str], call: &mut Call) -> Outcome {
    let options = Options::read("ls", arguments, "1al", "")?.or_operand("/");
    let line = |name: &str, entry| match entry {
        _ if !options.has('l') => name.to_owned(),
        Entry::Folder => format!("drwxrwx--x 2 shell shell 4096 1970-01-01 00:00 {name}"),
        Entry::File { size } => format!("-rw-rw---- 1 shell shell {size} 1970-01-01 00:00 {name}"),
    };
    options.for_each_operand(call, |path, call| {
        let entry = call.machine.files().entry(path).ok_or(FileError::Missing)?;
        if entry == Entry::Folder {
            let inside = call.machine.files().list(path);
            let shown = inside.iter().filter(|(name, _)| options.has('a') || !name.starts_with('.'));
            shown.for_each(|(name, &entry)| call.say(line(name, entry)));
        } else {
            call.say(line(path, entry));
        }
        Ok::<_, FileError>(())
    })
}

pub fn rm(arguments: &[&str], call: &mut Call) -> Outcome {
    let options = Options::read("rm", arguments, "frR", "")?;
    if options.operands.is_empty() && !options.has('f') {
        return Err(Failure::new(1, "rm: Needs 1 argument"));
    }
    options.for_each_operand(call, |path, call| {
        let removed = call.machine.files().remove(path, options.has('r') || options.has('R'));
        if removed == Err(FileError::Missing) && options.has('f') { Ok(()) } else { removed }
    })
}

pub fn touch(arguments: &[&str], call: &mut Call) -> Outcome {
    Options::read("touch", arguments, "", "")?
        .for_each_operand(call, |path, call| call.machine.files().append(path, &[]))
}
