//! NumPy archives, with frames of vertices and with faces.
//!
//! A change to a deflated array almost always breaks its checksum. So an input that is not a zip file is taken
//! as `.npy` files in a row, and packed into a sound archive.
#![no_main]

use std::io::Write;

use flate2::write::DeflateEncoder;
use osculate::cloth::CheckOptions;
use osculate::formats::SequenceFiles;
use rawzip::{CompressionMethod, ZipArchiveWriter};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let archive =
        if bytes.starts_with(b"PK") { bytes.to_vec() } else { deflated(bytes).expect("an archive") };
    osculate_fuzz::with_file("input.npz", &archive, |path| {
        for faces in [None, Some("builtin:box".into())] {
            let files = SequenceFiles { frames: vec![path.into()], faces, ..Default::default() };
            if let Ok((mut frames, _)) = files.open() {
                for frame in [frames.count() - 1, 0] {
                    _ = frames.check(frame, &CheckOptions { first: true, ..Default::default() });
                }
            }
        }
    })
});

/// An archive of the first few `.npy` files in `bytes`.
fn deflated(bytes: &[u8]) -> Result<Vec<u8>, rawzip::Error> {
    let is_start = |&offset: &usize| bytes[offset..].starts_with(b"\x93NUMPY");
    let bounds = Vec::from_iter((0..bytes.len()).filter(is_start).chain([bytes.len()]));
    let mut packed = Vec::new();
    let mut archive = ZipArchiveWriter::new(&mut packed);
    for (name, array) in ["verts.npy", "faces.npy", "other.npy"].into_iter().zip(bounds.windows(2)) {
        let (mut entry, config) =
            archive.new_file(name).compression_method(CompressionMethod::DEFLATE).start()?;
        let mut writer = config.wrap(DeflateEncoder::new(&mut entry, flate2::Compression::fast()));
        writer.write_all(&bytes[array[0]..array[1]])?;
        let (encoder, descriptor) = writer.finish()?;
        encoder.finish()?;
        entry.finish(descriptor)?;
    }
    archive.finish()?;
    Ok(packed)
}
