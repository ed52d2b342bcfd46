//! A cloth and its obstacles over many frames.

mod frame;
mod tangle;
mod untangle;

use std::fmt;
use std::sync::Arc;
use std::sync::mpsc::Receiver;

use serde::Serialize;

pub use self::frame::Frame;
pub use self::tangle::{Tangle, TangleOptions};
pub use self::untangle::UntangledFrame;
use super::seams::Welding;
use super::{CheckOptions, Cloth, Crossings};
use crate::Result;
use crate::error::ensure;

/// Frames that are read one at a time, and one hierarchy that is refitted to each. With a second thread, the next
/// frame is read during the work on this one.
/// [`SequenceFiles`](crate::formats::SequenceFiles) makes one from files.
pub struct Sequence<'a> {
    count: usize,
    read: Box<dyn Fn(usize) -> Result<Frame> + Send + 'a>,
    /// The frame that has been read before it was asked for. An error waits until it is.
    ahead: Option<(usize, Result<Frame>)>,
    welds: bool,
    welding: Option<Welding>,
    /// A frame with the faces that the hierarchy was built for.
    kept: Option<(Arc<Frame>, Cloth)>,
    warnings: Vec<String>,
    /// The warnings that `read` sends as it opens files.
    reader_warnings: Option<Receiver<String>>,
    warned: Vec<WarningKind>,
}

/// Each kind of warning is given once, however many frames deserve it.
#[derive(Clone, Copy, PartialEq)]
enum WarningKind {
    Seams,
    OpenedSeam,
    ChangedFaces,
    Thickness,
    Stretch,
}

/// The answer of [`Sequence::check`].
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct FrameCrossings {
    /// The frame's index.
    pub frame: usize,
    /// Its name.
    pub source: String,
    /// What was found.
    #[serde(flatten)]
    pub crossings: Crossings,
    /// What was checked.
    #[serde(skip)]
    pub meshes: Arc<Frame>,
}

impl<'a> Sequence<'a> {
    /// `read` gives each of `count` frames by its index.
    pub fn new(count: usize, read: impl Fn(usize) -> Result<Frame> + Send + 'a) -> Self {
        let (ahead, welds, welding, kept, warnings, warned) = Default::default();
        Self {
            count,
            read: Box::new(read),
            ahead,
            welds,
            welding,
            kept,
            warnings,
            reader_warnings: None,
            warned,
        }
    }

    /// Takes the cloth's vertices that are at one position in the first frame as one, in all frames.
    /// Those that only meet later stay apart, since they are a contact.
    pub fn welded(self) -> Self {
        Self { welds: true, ..self }
    }

    pub(crate) fn with_warnings(self, warnings: Vec<String>, later: Receiver<String>) -> Self {
        Self { warnings, reader_warnings: Some(later), ..self }
    }

    /// The number of frames.
    pub fn count(&self) -> usize {
        self.count
    }

    /// What the user should know of the frames so far. Each warning is given once.
    pub fn take_warnings(&mut self) -> Vec<String> {
        self.warnings.extend(self.reader_warnings.iter().flat_map(Receiver::try_iter));
        std::mem::take(&mut self.warnings)
    }

    /// [`Cloth::check`] for one frame. One with other faces than the last gets a new hierarchy.
    pub fn check(&mut self, frame: usize, options: &CheckOptions) -> Result<FrameCrossings> {
        let meshes = self.frame(frame)?;
        let crossings = self.reading(frame + 1, &meshes, |cloth| cloth.check(meshes.positions(), options))?;
        self.warn_of_seams(&meshes, crossings.seam_pairs);
        Ok(FrameCrossings { frame, source: meshes.name.clone(), crossings, meshes })
    }

    /// [`Cloth::cleared_patches`] for a frame that was checked.
    pub fn cleared_patches(&mut self, checked: &FrameCrossings) -> Result<Vec<Option<u32>>> {
        self.cloth(&checked.meshes)?.cleared_patches(checked.meshes.positions())
    }

    /// Reads one frame.
    pub fn frame(&mut self, index: usize) -> Result<Arc<Frame>> {
        ensure!(index < self.count, "there is no frame {index} among {}", self.count);
        if self.welds && self.welding.is_none() && index > 0 {
            self.frame(0)?;
        }
        let ahead = self.ahead.take_if(|(own, _)| *own == index);
        let mut frame = ahead.map_or_else(|| (self.read)(index), |(_, frame)| frame)?;
        if self.welds {
            let kept = self.welding.take().filter(|welding| welding.fits(&frame.cloth));
            let welding = self.welding.insert(kept.unwrap_or_else(|| Welding::new(&frame.cloth)));
            let widest = welding.widest_gap(&frame.cloth);
            frame.cloth = welding.apply(&frame.cloth)?;
            if let Some(([first, duplicate], gap)) = widest {
                let name = &frame.name;
                self.warn(WarningKind::OpenedSeam, || {
                    format!(
                        "{name}: vertex {duplicate} is welded to vertex {first}, but is now {gap:.3e} from it"
                    )
                });
            }
        }
        Ok(Arc::new(frame))
    }

    /// The hierarchy for the faces of `frame`.
    fn cloth(&mut self, frame: &Arc<Frame>) -> Result<&mut Cloth> {
        if let Some(change) = self.kept.as_ref().and_then(|(earlier, _)| frame.difference(earlier)) {
            self.warn(WarningKind::ChangedFaces, || {
                format!("{change}; each such frame gets a new hierarchy")
            });
            self.kept = None;
        }
        let cloth = match self.kept.take() {
            Some((_, cloth)) => cloth,
            None => Cloth::new(&frame.cloth, &frame.obstacles)?,
        };
        Ok(&mut self.kept.insert((frame.clone(), cloth)).1)
    }

    /// Does `work` on the hierarchy for `frame`, while another thread reads the frame `next`.
    fn reading<T: Send>(
        &mut self,
        next: usize,
        frame: &Arc<Frame>,
        work: impl FnOnce(&mut Cloth) -> Result<T> + Send,
    ) -> Result<T> {
        self.cloth(frame)?;
        let Self { kept: Some((_, cloth)), read, .. } = self else { unreachable!("a hierarchy is kept") };
        if next >= self.count || rayon::current_num_threads() == 1 {
            return work(cloth);
        }
        // Reading takes one thread, so it starts first, and the work spreads over what is left.
        let (ahead, answer) = rayon::join(move || read(next), || work(cloth));
        self.ahead = Some((next, ahead));
        answer
    }

    fn warn_of_seams(&mut self, frame: &Frame, pairs: usize) {
        let name = &frame.name;
        let touch = if pairs == 1 { "pair of faces touches" } else { "pairs of faces touch" };
        if pairs > 0 && !self.welds {
            self.warn(WarningKind::Seams, || {
                format!(
                    "{name}: {pairs} {touch} at equal vertices with different indices; \
                     if that is a seam, use the option `welded`"
                )
            });
        }
    }

    fn warn(&mut self, kind: WarningKind, text: impl FnOnce() -> String) {
        if !self.warned.contains(&kind) {
            self.warned.push(kind);
            self.warnings.push(text());
        }
    }
}

impl fmt::Debug for Sequence<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sequence").field("count", &self.count).finish_non_exhaustive()
    }
}
