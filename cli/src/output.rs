//! Standard output and standard error. Unlike `println!`, nothing here panics on a closed pipe.

use std::fmt::Display;
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use crate::failure::{Failure, Result};

/// How the library's messages name its options, and the flags that set them.
const FLAGS: [(&str, &str); 6] = [
    ("the option `faces`", "--faces"),
    ("the option `gltf_up`", "--gltf-up"),
    ("the option `obstacle_faces`", "--obstacle-faces"),
    ("the option `packages`, as", "--package"),
    ("the option `skip`", "--skip"),
    ("the option `welded`", "--weld"),
];

/// Writes to standard output. A reader that has left, such as `head`, is no error.
pub fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result {
    let mut out = BufWriter::new(io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Failure::Input(format!("standard output: {error}")))
        }
        _ => Ok(()),
    }
}

pub fn warn(message: impl Display) {
    print_line("warning", &message);
}

pub fn error(message: impl Display) {
    print_line("error", &message);
}

/// A message may quote a file or its name, whose control characters must not reach the terminal.
fn print_line(label: &str, message: &dyn Display) {
    let message = FLAGS.iter().fold(message.to_string(), |text, (option, flag)| text.replace(option, flag));
    let mut line = String::new();
    for letter in message.chars() {
        if letter.is_control() { line.extend(letter.escape_default()) } else { line.push(letter) }
    }
    writeln!(io::stderr(), "{label}: {line}").ok();
}

/// `curves.obj` for a lone frame, and `curves-00012.obj` in a sequence.
pub fn numbered(path: &Path, frame: usize, frames: usize) -> PathBuf {
    let (Some(stem), Some(extension), 2..) = (path.file_stem(), path.extension(), frames) else {
        return path.to_owned();
    };
    let mut name = stem.to_owned();
    name.push(format!("-{frame:05}."));
    name.push(extension);
    path.with_file_name(name)
}
