//! Pictures and cameras on disk.

use std::path::{Path, PathBuf};
use std::{fs, io};

use image::DynamicImage;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use osculate::formats::{check_output, decode_text, ensure_not_input, write_atomic};

use crate::camera::Camera;
use crate::{Error, Result, ViewOptions};

/// Fails before anything is drawn if a file could not be written, or would replace one that matters.
pub(crate) fn check_outputs(options: &ViewOptions, frames: usize, inputs: &[&Path]) -> Result<()> {
    let inputs = || inputs.iter().copied().chain(options.camera.as_deref());
    for path in options.screenshot.iter().chain(&options.save_camera) {
        ensure_not_input(path, inputs())?;
        check_output(path)?;
    }
    if let Some(path) = &options.screenshot {
        if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png")) {
            return Err(fault(path, "a screenshot is a PNG, so its name must end in .png"));
        }
        if options.save_camera.as_ref() == Some(path) {
            return Err(fault(path, "this cannot be both the screenshot and the camera"));
        }
    }
    if let Some(folder) = &options.record {
        (0..frames).try_for_each(|frame| ensure_not_input(frame_path(folder, frame), inputs()))?;
        // A video encoder would run on into the old frames.
        if frame_path(folder, frames).exists() {
            return Err(fault(
                folder,
                "this holds a longer recording: delete that, or choose another folder",
            ));
        }
    }
    Ok(())
}

pub(crate) fn frame_path(folder: &Path, frame: usize) -> PathBuf {
    folder.join(format!("frame-{frame:05}.png"))
}

/// The first of `STEM-1.EXTENSION`, `STEM-2.EXTENSION`, ... that is not in the current folder.
pub(crate) fn unused_name(stem: &str, extension: &str) -> PathBuf {
    let mut names = (1..).map(|number| PathBuf::from(format!("{stem}-{number}.{extension}")));
    names.find(|name| name.symlink_metadata().is_err()).expect("the names never end")
}

pub(crate) fn create_folder(path: &Path) -> Result<()> {
    fs::create_dir_all(path).map_err(|source| io_fault(path, source))
}

pub(crate) fn write_png(path: &Path, image: &DynamicImage) -> Result<()> {
    Ok(write_atomic(path, |out| encode_png(out, image))?)
}

pub(crate) fn encode_png(out: &mut dyn io::Write, image: &DynamicImage) -> io::Result<()> {
    let encoder = PngEncoder::new_with_quality(out, CompressionType::Default, FilterType::Adaptive);
    image.write_with_encoder(encoder).map_err(io::Error::other)
}

pub(crate) fn write_camera(path: &Path, camera: &Camera) -> Result<()> {
    Ok(write_atomic(path, |out| writeln!(out, "{}", serde_json::to_string(camera)?))?)
}

pub(crate) fn read_camera(path: &Path) -> Result<Camera> {
    // A pipe or a device could block, or never end.
    if !fs::metadata(path).map_err(|source| io_fault(path, source))?.is_file() {
        return Err(fault(path, "this is not a file"));
    }
    let bytes = fs::read(path).map_err(|source| io_fault(path, source))?;
    let camera: Camera = serde_json::from_str(&decode_text(&bytes))
        .map_err(|cause| fault(path, &format!("this is not a saved camera: {cause}")))?;
    if !camera.is_valid() {
        return Err(fault(
            path,
            "the camera's distance must be positive, and it and the target within range",
        ));
    }
    Ok(camera)
}

fn fault(path: &Path, cause: &str) -> Error {
    osculate::Error::File { path: path.to_owned(), place: None, cause: cause.to_owned() }.into()
}

fn io_fault(path: &Path, source: io::Error) -> Error {
    osculate::Error::Io { path: path.to_owned(), source }.into()
}
