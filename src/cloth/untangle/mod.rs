//! Untangling: positions near the given ones at which no two faces meet. `docs/untangling.md` explains the method.
//!
//! The `schedule` runs heuristics in turn: the choice of `sides`, the minimisation of `contours` and a local `search`.
//! Once a frame is free, `safe_path` moves it only by steps that keep it so. No heuristic bears on the verdict, which
//! is the exact check.

mod contours;
mod options;
mod order;
mod piercing;
mod problem;
mod projection;
mod report;
mod safe_path;
mod schedule;
mod search;
mod sides;
mod solids;
mod surface;
mod task;

pub use self::options::{UntangleMethod, UntangleOptions};
use self::problem::Problem;
pub use self::report::Untangled;
use self::task::Task;
use super::{Cloth, Positions};
use crate::Result;

impl Cloth {
    /// Positions near `at` at which no two faces meet and no vertex is inside an obstacle.
    ///
    /// It tries to move vertices little and to keep the lengths of edges. What is far from a crossing stays where it
    /// is, and so does all of a frame that is free and keeps the thickness. Success is not promised:
    /// [`Untangled::free`] is the exact check of the result, which is the best frame that was found.
    ///
    /// ```
    /// use osculate::cloth::{Cloth, UntangleOptions};
    /// use osculate::{Vector, shapes};
    ///
    /// let (sheet, ball) = (shapes::sheet(4.0, 4.0, 30, 30)?, shapes::sphere(1.0, 3)?);
    /// let sunk: Vec<_> = sheet.vertices().iter().map(|p| p + Vector::y() * 0.8).collect();
    /// let repaired = Cloth::new(&sheet, &[ball])?.untangle(&sunk, &UntangleOptions::default())?;
    /// assert!(repaired.pairs_before > 0 && repaired.free && repaired.max_move < 0.25);
    /// # Ok::<(), osculate::Error>(())
    /// ```
    #[doc(alias = "resolve_intersections", alias = "intersection_contour_minimization")]
    pub fn untangle<'a>(
        &mut self,
        at: impl Into<Positions<'a>>,
        options: &UntangleOptions,
    ) -> Result<Untangled> {
        self.repair(None, at.into(), options)
    }

    /// The same, by a path with no crossing from a `free` frame, whose order of layers the result therefore has.
    /// It is the result of [`Cloth::untangle`] instead if `at` is free already and no straight step is asked for, and
    /// may be if the path is blocked, or snags and doubles an edge's length.
    ///
    /// The result is always free, as long as the obstacles stand where they do in that frame. If `free` is not, that
    /// is an error.
    pub fn untangle_from<'a>(
        &mut self,
        free: impl Into<Positions<'a>>,
        at: impl Into<Positions<'a>>,
        options: &UntangleOptions,
    ) -> Result<Untangled> {
        self.repair(Some(free.into()), at.into(), options)
    }

    fn repair(
        &mut self,
        free: Option<Positions>,
        at: Positions,
        options: &UntangleOptions,
    ) -> Result<Untangled> {
        let problem = Problem::new(self, at, options)?;
        let mut task = Task::new(&problem, self);
        let vertices = match &free {
            Some(free) => task.follow(free)?,
            None => task.unaided()?.at,
        };
        task.report(vertices, free.filter(|_| options.straight))
    }
}
