//! NumPy's `.npy` arrays of vertices and faces.
//!
//! The header is parsed here and not by the `npyz` crate, which refuses the shapes that Python 2
//! writes, such as `(2L, 3L)`, and overflows on a damaged one.

use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use super::builder::{Builder, check_size};
use super::fault::{Fault, Parsed, quoted, refuse, require};
use super::fields::vertex_index;
use super::input::open_regular;
use crate::{Place, Point};

const MAGIC: &[u8] = b"\x93NUMPY";
/// NumPy itself refuses headers of over 10,000 bytes.
const MAX_HEADER: usize = 1 << 16;
/// How many numbers are kept from one pass over an array in Fortran's order.
const BLOCK: usize = 1 << 22;
const CUT_OFF: &str = "the data ends early: the file is cut off";

/// An array whose header has been read. Its numbers are read when asked for, a frame at a time.
pub(super) struct Array {
    path: PathBuf,
    shape: Vec<usize>,
    /// NumPy's letter for the type: `f`, `i` or `u`.
    kind: u8,
    /// Bytes for each number.
    size: usize,
    is_big_endian: bool,
    is_fortran: bool,
    data_start: usize,
    /// In Fortran's order: the first of the frames that were read last, and their numbers.
    block: Mutex<(usize, Vec<f64>)>,
}

impl Array {
    pub fn open(path: &Path) -> Parsed<Self> {
        let (file, length) = open_regular(path)?;
        let mut start = Vec::new();
        file.take(MAX_HEADER as u64).read_to_end(&mut start)?;
        require!(!start.is_empty(), "the file is empty");
        require!(!start.starts_with(b"PK"), "this is an .npz archive: save each array with numpy.save");
        require!(
            !start.starts_with(b"version https://git-lfs"),
            "this is a Git LFS pointer: run `git lfs pull`"
        );
        let (header, data_start) = match start.strip_prefix(MAGIC) {
            Some(&[1, _, a, b, ..]) => (10, 10 + usize::from(u16::from_le_bytes([a, b]))),
            Some(&[2 | 3, _, a, b, c, d, ..]) => {
                (12, (u32::from_le_bytes([a, b, c, d]) as usize).saturating_add(12))
            }
            Some(&[version @ (0 | 4..), ..]) => refuse!("version {version} of the .npy format is not known"),
            Some(_) => refuse!("{CUT_OFF}"),
            None => refuse!("this is not a NumPy .npy file"),
        };
        require!(data_start <= length, "{CUT_OFF}");
        require!(data_start <= MAX_HEADER, "the header is longer than the limit of {MAX_HEADER} bytes");
        let header = String::from_utf8_lossy(&start[header..data_start]).replace('"', "'");
        let value = |key: &str| {
            let rest = header.split_once(&format!("'{key}'")).and_then(|(_, rest)| rest.split_once(':'));
            rest.map(|(_, value)| value.trim_start())
                .ok_or_else(|| Fault::new(format!("the header has no `{key}`")))
        };
        let descr = value("descr")?;
        let name = descr.strip_prefix('\'').and_then(|rest| rest.split('\'').next()).unwrap_or(descr);
        let (order, kind, size) = match *name.as_bytes() {
            [order @ (b'<' | b'>' | b'|'), kind @ (b'i' | b'u'), size @ (b'1' | b'2' | b'4' | b'8')]
            | [order @ (b'<' | b'>'), kind @ b'f', size @ (b'2' | b'4' | b'8')] => {
                (order, kind, usize::from(size - b'0'))
            }
            _ => refuse!("the array holds {}, not plain floats or integers of up to 64 bits", quoted(name)),
        };
        let tuple = value("shape")?.strip_prefix('(').and_then(|rest| rest.split_once(')'));
        let shape: Option<Vec<usize>> = tuple.and_then(|(sides, _)| {
            let sides = sides.split(',').map(|side| side.trim().trim_end_matches('L'));
            sides.filter(|side| !side.is_empty()).map(|side| side.parse().ok()).collect()
        });
        let Some(mut shape) = shape else { refuse!("the header's shape is not a tuple of counts") };
        let bytes = shape.iter().try_fold(size, |bytes, &side| bytes.checked_mul(side));
        require!(bytes.is_some_and(|bytes| bytes <= length - data_start), "{CUT_OFF}");
        require!(bytes == Some(length - data_start), "there is more data than the header declares");
        // A batch of one, as learning frameworks save it.
        while shape.len() > 3 && shape[0] == 1 {
            shape.remove(0);
        }
        let (is_big_endian, is_fortran) = (order == b'>', value("fortran_order")?.starts_with("True"));
        Ok(Self {
            path: path.to_owned(),
            shape,
            kind,
            size,
            is_big_endian,
            is_fortran,
            data_start,
            block: Mutex::default(),
        })
    }

    /// The number of frames, if the array holds vertices.
    pub fn frames(&self) -> Parsed<usize> {
        match self.shape[..] {
            [(1..), 3] => Ok(1),
            [frames @ (1..), (1..), 3] => Ok(frames),
            _ => {
                refuse!("the array has the shape {:?}, not vertices x 3 or frames x vertices x 3", self.shape)
            }
        }
    }

    /// Whether it has an axis for frames.
    pub fn is_stack(&self) -> bool {
        self.shape.len() == 3
    }

    /// The number of vertices in a frame, if [`Self::frames`] has found any.
    pub fn rows(&self) -> usize {
        self.shape[self.shape.len() - 2]
    }

    pub fn vertices(&self, frame: usize) -> Parsed<Vec<Point>> {
        let (frames, rows) = (self.frames()?, self.rows());
        check_size(rows, 0)?;
        let (numbers, mut builder) = (self.read(frame, frames, 3 * rows)?, Builder::with_capacity(rows, 0)?);
        let within = if self.is_stack() { format!("frame {frame}, ") } else { String::new() };
        for row in 0..rows {
            let point = Point::from([0, 1, 2].map(|column| numbers[self.index(row, rows, column, 3)]));
            builder.vertex(point).map_err(|fault| fault.at(Place::Part(format!("{within}vertex {row}"))))?;
        }
        Ok(builder.finish()?.vertices)
    }

    /// The rows as faces on `count` vertices. A row of four becomes two triangles, cut alike in all frames.
    pub fn faces(&self, count: usize) -> Parsed<Vec<[u32; 3]>> {
        let ([rows @ (1..), columns @ (3 | 4)] | [1, rows @ (1..), columns @ (3 | 4)]) = self.shape[..]
        else {
            refuse!("the array has the shape {:?}, not faces x 3 or faces x 4", self.shape)
        };
        let mut builder = Builder::with_capacity(0, rows * (columns - 2))?;
        let (numbers, mut corners) = (self.read(0, 1, rows * columns)?, [0; 4]);
        require!(
            columns == 3 || rows < 5 || (0..rows).any(|row| numbers[self.index(row, rows, 0, 4)] != 3.0),
            "every row starts with 3, which is how VTK counts corners: save faces[:, 1:]"
        );
        require!(
            numbers.contains(&0.0) || numbers.iter().copied().fold(0.0, f64::max) != count as f64,
            "the faces use vertex {count} of {count} and never vertex 0, so they count from 1: save faces - 1"
        );
        for row in 0..rows {
            for (column, corner) in corners[..columns].iter_mut().enumerate() {
                let index = numbers[self.index(row, rows, column, columns)];
                require!(
                    index.fract() == 0.0,
                    "face {row} uses vertex {index:?}, which is not a whole number"
                );
                *corner = vertex_index(index as i64, count)
                    .map_err(|f| f.at(Place::Part(format!("face {row}"))))?;
            }
            builder.fan(&corners[..columns])?;
        }
        Ok(builder.finish()?.faces)
    }

    /// The index of an element among the numbers of its frame.
    fn index(&self, row: usize, rows: usize, column: usize, columns: usize) -> usize {
        if self.is_fortran { column * rows + row } else { row * columns + column }
    }

    /// The `count` numbers of one frame.
    fn read(&self, frame: usize, frames: usize, count: usize) -> Parsed<Vec<f64>> {
        if !self.is_fortran || frames == 1 {
            return self.read_runs(frame * count, 1, count, 0);
        }
        // In Fortran's order the frames are interleaved, so reading one takes a pass over the whole file.
        // Each pass therefore reads a block of consecutive frames, which is kept.
        let most = (BLOCK / count).max(1);
        let first = frame - frame % most;
        let length = most.min(frames - first);
        let mut block = self.block.lock().unwrap_or_else(PoisonError::into_inner);
        if block.0 != first || block.1.is_empty() {
            *block = (first, self.read_runs(first, count, length, frames - length)?);
        }
        let numbers = block.1.iter().skip(frame - first).step_by(length).copied().collect();
        if frame + 1 == frames {
            block.1 = Vec::new();
        }
        Ok(numbers)
    }

    /// From number `first` on, `runs` runs of `length` numbers with `gap` numbers between them.
    fn read_runs(&self, first: usize, runs: usize, length: usize, gap: usize) -> Parsed<Vec<f64>> {
        let (mut file, _) = open_regular(&self.path)?;
        file.seek(SeekFrom::Start((self.data_start + first * self.size) as u64))?;
        let (mut file, mut numbers) =
            (std::io::BufReader::with_capacity(1 << 16, file), Vec::with_capacity(runs * length));
        for _ in 0..runs {
            for _ in 0..length {
                let mut bytes = [0; 8];
                file.read_exact(&mut bytes[..self.size])?;
                numbers.push(self.decode(bytes));
            }
            file.seek_relative((gap * self.size) as i64)?;
        }
        Ok(numbers)
    }

    fn decode(&self, bytes: [u8; 8]) -> f64 {
        let spare = 64 - 8 * self.size;
        let bits =
            if self.is_big_endian { u64::from_be_bytes(bytes) >> spare } else { u64::from_le_bytes(bytes) };
        match (self.kind, self.size) {
            (b'u', _) => bits as f64,
            (b'i', _) => ((bits << spare) as i64 >> spare) as f64,
            (_, 8) => f64::from_bits(bits),
            (_, 4) => f32::from_bits(bits as u32).into(),
            _ => half::f16::from_bits(bits as u16).into(),
        }
    }
}
