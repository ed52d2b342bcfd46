//! NumPy's `.npz` archives: zip files of `.npy` arrays. `walk.npz:verts` names one array of an archive.

use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use flate2::CrcReader;
use flate2::bufread::DeflateDecoder;
use rawzip::{CompressionMethod, RECOMMENDED_BUFFER_SIZE, ZipArchive};

use super::fault::{Fault, Parsed, quoted, refuse, require};
use super::input::open_regular;
use super::meshes::extension;

/// Deflate cannot shrink data by more than this factor.
const MAX_RATIO: u64 = 1032;

/// Where the bytes of an array are.
#[derive(Clone, Debug)]
pub(super) struct Member {
    pub name: String,
    pub length: usize,
    path: PathBuf,
    start: u64,
    /// The checksum, if the bytes are deflated.
    deflated: Option<u32>,
}

/// The archive that `path` names, and the array in it if it names one too.
pub(super) fn split(path: &Path) -> Option<(&Path, Option<&str>)> {
    if extension(path) == "npz" {
        return Some((path, None));
    }
    let (archive, name) = path.to_str()?.rsplit_once(':')?;
    (extension(archive.as_ref()) == "npz" && !path.exists()).then_some((archive.as_ref(), Some(name)))
}

/// The file on disk that `path` refers to.
pub(super) fn file(path: &Path) -> &Path {
    split(path).map_or(path, |(archive, _)| archive)
}

/// The arrays of an archive, in its order.
pub(super) fn members(path: &Path) -> Parsed<Vec<Member>> {
    let (file, length) = open_regular(path)?;
    require!(length > 0, "the file is empty");
    let damaged =
        |error: rawzip::Error| Fault::new(format!("this is not an .npz archive, or it is cut off: {error}"));
    let (mut buffer, mut members) = (vec![0; RECOMMENDED_BUFFER_SIZE], Vec::new());
    let archive = ZipArchive::from_file(file, &mut buffer).map_err(damaged)?;
    let mut entries = archive.entries(&mut buffer);
    while let Some(entry) = entries.next_entry().map_err(damaged)? {
        let name = String::from_utf8_lossy(entry.file_path().as_ref()).into_owned();
        let Some(name) = name.strip_suffix(".npy") else { continue };
        let (start, end) = archive.get_entry(entry.wayfinder()).map_err(damaged)?.compressed_data_range();
        let (packed, size) = (end.saturating_sub(start), entry.uncompressed_size_hint());
        let deflated = match entry.compression_method() {
            _ if entry.flags().is_encrypted() => refuse!("the array {} is encrypted", quoted(name)),
            CompressionMethod::STORE => None,
            CompressionMethod::DEFLATE => Some(entry.crc32()),
            _ => refuse!("the array {} is compressed in a way that NumPy does not write", quoted(name)),
        };
        let most = packed.saturating_mul(if deflated.is_some() { MAX_RATIO } else { 1 });
        require!(
            end <= length as u64 && size <= most,
            "the array {} is larger than the archive can hold: the file is damaged",
            quoted(name)
        );
        let length = usize::try_from(size).unwrap_or(usize::MAX);
        members.push(Member { name: name.to_owned(), length, path: path.to_owned(), start, deflated });
    }
    Ok(members)
}

impl Member {
    /// A file that is one array.
    pub fn whole(path: &Path) -> Parsed<Self> {
        let (name, length) = (String::new(), open_regular(path)?.1);
        Ok(Self { name, length, path: path.to_owned(), start: 0, deflated: None })
    }

    /// Reads from the first byte on.
    pub fn open(&self) -> io::Result<Stream> {
        let (mut file, _) = open_regular(&self.path)?;
        file.seek(SeekFrom::Start(self.start))?;
        let file = BufReader::with_capacity(1 << 16, file);
        let bytes = match self.deflated {
            None => Bytes::Plain(file),
            Some(sum) => {
                Bytes::Deflated(Box::new(BufReader::new(CrcReader::new(DeflateDecoder::new(file)))), sum)
            }
        };
        Ok(Stream { bytes, position: 0, length: self.length })
    }
}

/// The bytes of an array, which are read forwards only. So a deflated one is never unpacked as a whole.
pub(super) struct Stream {
    bytes: Bytes,
    pub position: usize,
    length: usize,
}

enum Bytes {
    Plain(BufReader<std::fs::File>),
    /// With the checksum that they must end with.
    Deflated(Box<BufReader<CrcReader<DeflateDecoder<BufReader<std::fs::File>>>>>, u32),
}

impl Stream {
    /// Fills `buffer` from the byte `offset` on, which is not before the stream's position.
    pub fn read_at(&mut self, offset: usize, buffer: &mut [u8]) -> Parsed<()> {
        let skipped = offset - std::mem::replace(&mut self.position, offset + buffer.len());
        match &mut self.bytes {
            Bytes::Plain(file) => {
                file.seek_relative(skipped as i64)?;
                file.read_exact(buffer)?;
            }
            Bytes::Deflated(bytes, sum) => {
                let read = io::copy(&mut bytes.take(skipped as u64), &mut io::sink())
                    .and_then(|_| bytes.read_exact(buffer));
                require!(
                    read.is_ok() && (self.position < self.length || bytes.get_ref().crc().sum() == *sum),
                    "the compressed data is damaged"
                );
            }
        }
        Ok(())
    }
}
