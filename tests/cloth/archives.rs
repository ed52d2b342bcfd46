//! NumPy's `.npz` archives.

use std::io::Write;

use flate2::write::DeflateEncoder;
use osculate::formats::SequenceFiles;
use osculate::{Point, Result};
use rand::RngExt;
use rawzip::{CompressionMethod, ZipArchiveWriter};

use crate::frames::{floats, npy, one_face};
use crate::support::rng;

fn npz(arrays: &[(&str, Vec<u8>)], deflates: bool) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut archive = ZipArchiveWriter::new(&mut bytes);
    for (name, array) in arrays {
        let (name, method) = (format!("{name}.npy"), [CompressionMethod::STORE, CompressionMethod::DEFLATE]);
        let file = archive.new_file(name.as_str()).compression_method(method[usize::from(deflates)]);
        let (mut entry, config) = file.start().unwrap();
        let mut writer = config.wrap(match deflates {
            true => {
                Box::new(DeflateEncoder::new(&mut entry, flate2::Compression::default())) as Box<dyn Write>
            }
            false => Box::new(&mut entry),
        });
        writer.write_all(array).unwrap();
        let (_, descriptor) = writer.finish().unwrap();
        entry.finish(descriptor).unwrap();
    }
    archive.finish().unwrap();
    bytes
}

/// The last vertex of each frame of `source`, backwards and then forwards.
fn read(bytes: &[u8], source: &str) -> Result<Vec<Point>> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("walk.npz"), bytes).unwrap();
    let (mut frames, paths) =
        SequenceFiles { frames: vec![folder.path().join(source)], ..Default::default() }.open()?;
    assert_eq!(paths, [folder.path().join("walk.npz")]);
    let order = (0..frames.count()).rev().chain(0..frames.count());
    order.map(|frame| Ok(frames.frame(frame)?.cloth.vertices()[2])).collect()
}

fn walk(deflates: bool) -> Vec<u8> {
    let label = npy("<U1", "False", "", [65, 0, 0, 0]);
    npz(
        &[("label", label), ("rest", floats("3, 3", 9)), ("verts", floats("2, 3, 3", 18)), ("t", one_face())],
        deflates,
    )
}

#[test]
fn arrays_are_found_by_shape_and_name() {
    let (first, second) = (Point::new(6.0, 7.0, 8.0), Point::new(15.0, 16.0, 17.0));
    for bytes in [walk(false), walk(true)] {
        assert_eq!(read(&bytes, "walk.npz").unwrap(), [second, first, first, second]);
        assert_eq!(read(&bytes, "").unwrap(), [second, first, first, second]);
        assert_eq!(read(&bytes, "walk.npz:rest").unwrap(), [first, first]);
    }
}

#[test]
fn faults_are_named() {
    let two = npz(&[("a", floats("3, 3", 9)), ("b", floats("3, 3", 9)), ("f", one_face())], true);
    for (bytes, source, cause) in [
        (walk(true), "walk.npz:pose", "no array `pose`, only `label`, `rest`"),
        (walk(true), "walk.npz:label", "not plain floats"),
        (two, "walk.npz", "2 of the archive's arrays could be the vertices"),
        (npz(&[("f", one_face())], false), "walk.npz", "none of the archive's arrays"),
        (npz(&[("v", floats("3, 3", 9))], false), "walk.npz", "hold no faces"),
        (walk(true)[..200].to_vec(), "walk.npz", "cut off"),
        (Vec::new(), "walk.npz", "empty"),
    ] {
        let error = read(&bytes, source).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_damaged_compressed_archive_is_refused_or_read_right() {
    let (mut rng, whole) = (rng(61), npz(&[("v", floats("2, 3, 3", 18)), ("f", one_face())], true));
    let expected = read(&whole, "walk.npz").unwrap();
    for _ in 0..400 {
        let mut bytes = whole.clone();
        bytes[rng.random_range(0..whole.len())] = rng.random();
        assert!(read(&bytes, "walk.npz").ok().is_none_or(|found| found == expected));
    }
}
