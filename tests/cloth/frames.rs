//! Sequences of files and NumPy arrays.

use std::path::{Path, PathBuf};

use osculate::formats::{Frames, ReadOptions, ensure_same_faces, write_mesh};
use osculate::{Point, Result, shapes};

use crate::support::mesh;

fn npy(descr: &str, fortran: &str, shape: &str, data: impl IntoIterator<Item = u8>) -> Vec<u8> {
    let header = format!("{{'descr': '{descr}', 'fortran_order': {fortran}, 'shape': ({shape}), }}  \n");
    [b"\x93NUMPY\x01\x00", &(header.len() as u16).to_le_bytes()[..], header.as_bytes(), &Vec::from_iter(data)]
        .concat()
}

fn floats(shape: &str, count: u8) -> Vec<u8> {
    npy("<f8", "False", shape, (0..count).flat_map(|k| f64::from(k).to_le_bytes()))
}

fn read(vertices: &[u8], faces: &[u8]) -> Result<Vec<Vec<Point>>> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("walk.npy"), vertices).unwrap();
    std::fs::write(folder.path().join("faces.npy"), faces).unwrap();
    let frames =
        Frames::open(&[folder.path()], Some(&folder.path().join("faces.npy")), &ReadOptions::default())?;
    (0..frames.count()).map(|frame| Ok(frames.read(frame)?.vertices().to_vec())).collect()
}

fn one_face() -> Vec<u8> {
    npy("|u1", "False", "1, 3", [0, 1, 2])
}

#[test]
fn every_type_and_order_reads_alike() {
    let expected = read(&floats("2, 3, 3", 18), &one_face()).unwrap();
    assert_eq!((expected.len(), expected[1][2]), (2, Point::new(15.0, 16.0, 17.0)));
    let fortran = (0..18u8).map(|k| k % 2 * 9 + k / 2 % 3 * 3 + k / 6);
    let half =
        |k: u32| k.checked_ilog2().map_or(0, |power| (power + 15) << 10 | (k << 10 >> power) & 0x3ff) as u16;
    for bytes in [
        npy(">f4", "False", "2, 3, 3", (0..18u8).flat_map(|k| f32::from(k).to_be_bytes())),
        npy("<i8", "True", "2L, 3L, 3L", fortran.flat_map(|k| i64::from(k).to_le_bytes())),
        npy("<f2", "False", "2, 3, 3", (0..18).flat_map(|k| half(k).to_le_bytes())),
    ] {
        assert_eq!(read(&bytes, &one_face()).unwrap(), expected);
    }
}

#[test]
fn bad_arrays_get_their_cause() {
    let good = floats("3, 3", 9);
    for (vertices, faces, cause) in [
        (floats("3, 3", 8), one_face(), "cut off"),
        (floats("3, 3", 10), one_face(), "more data"),
        (floats("99999999999, 99999999999, 3", 9), one_face(), "cut off"),
        (floats("9,", 9), one_face(), "shape [9]"),
        (floats("0, 3, 3", 0), one_face(), "shape [0, 3, 3]"),
        (npy("|O", "False", "3, 3", []), one_face(), "holds `|O`"),
        (npy("<f4", "False", "1, 3, 3", [0xff; 36]), one_face(), "frame 0, vertex 0"),
        (b"PK\x03\x04".to_vec(), one_face(), ".npz"),
        (good.clone(), npy("|i1", "False", "1, 3", [1, 2, 3]), "vertex 3"),
        (good.clone(), npy("|i1", "False", "1, 3", [1, 2, 0xff]), "vertex -1"),
    ] {
        let error = read(&vertices, &faces).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    assert!((0..good.len()).all(|length| read(&good[..length], &one_face()).is_err()));
}

#[test]
fn folders_and_globs_are_in_natural_order() {
    let (folder, sheet) = (tempfile::tempdir().unwrap(), shapes::sheet(1.0, 1.0, 1, 1).unwrap());
    let paths = ["f10.obj", "F2.obj", "f009.obj", "._f1.obj"].map(|name| folder.path().join(name));
    paths.iter().for_each(|path| write_mesh(path, &sheet).unwrap());
    std::fs::write(folder.path().join("notes.txt"), "").unwrap();
    let order = |sources: &[PathBuf]| -> Vec<usize> {
        let frames = Frames::open(sources, None, &ReadOptions::default()).unwrap();
        frames.paths().map(|found: &Path| paths.iter().position(|path| path == found).unwrap()).collect()
    };
    assert_eq!(order(&[folder.path().into()]), [1, 2, 0]);
    assert_eq!(order(&paths[..3]), [1, 2, 0]);
    assert_eq!(order(&paths[..2]), [0, 1]);
    assert_eq!(order(&paths), [0, 1, 2, 3]);
}

#[test]
fn frames_that_differ_say_how() {
    let first = mesh(&[[0; 3]; 3], &[[0, 1, 2]]);
    let how = |vertices, faces: &[[u32; 3]]| {
        ensure_same_faces(&first, &mesh(&vec![[0; 3]; vertices], faces)).unwrap_err().to_string()
    };
    assert_eq!(how(3, &[[0, 1, 2]; 2]), "it has 2 faces, not 1");
    assert_eq!(how(4, &[[0, 1, 2]]), "it has 4 vertices, not 3");
    assert_eq!(how(3, &[[0, 2, 1]]), "its face 0 is [0, 2, 1], not [0, 1, 2]");
}
