//! Changes to one level's spheres, each followed by a descent.

use super::descent::{Descent, Schedule};
use super::moves::{Change, rearranged};
use super::obstacles::{Obstacle, intrusions};
use super::plan::Plan;
use super::survey::{Patch, survey};
use crate::pack::fit::{Layout, Proposal, Surface, Task};
use crate::random::Generator;
use crate::{Point, Sphere};

/// The triangles of the coarse surface, beside those for each sphere.
const LEAST_DETAIL: usize = 600;

/// A surface this much finer than the coarse one is met in two stages.
const MIDDLE_DETAIL: usize = 12;

/// Steps in which spheres ignore their families, so that the borders can settle.
const LOOSE: Schedule = Schedule { steps: 5, first: 0.3, last: 0.2 };

#[derive(Clone)]
pub(super) struct State {
    pub layout: Layout,
    pub patches: Vec<Patch>,
    /// The volume that these spheres would have, once they cover.
    pub volume: f64,
}

pub(super) struct Search<'a> {
    task: &'a Task<'a>,
    plan: &'a Plan,
    area: f64,
    /// Stand-ins for a fine surface: the one that most steps use, and perhaps a finer one.
    coarse: Option<Surface>,
    middle: Option<Surface>,
    /// If set, a sphere pays more for its volume while it sticks out by more than this.
    pub protrusion_limit: Option<f64>,
    pub obstacles: Vec<Obstacle>,
}

impl<'a> Search<'a> {
    /// A search whose detail suits up to `count` spheres.
    pub fn new(task: &'a Task<'a>, plan: &'a Plan, count: usize) -> Self {
        let detail = LEAST_DETAIL + plan.detail * count;
        let simplified = |surface: &Surface, count| {
            (2 * surface.triangles.len() > 3 * count).then(|| surface.simplified(count))
        };
        let middle = simplified(task.surface, MIDDLE_DETAIL * detail);
        let coarse = simplified(middle.as_ref().unwrap_or(task.surface), detail);
        Self {
            task,
            plan,
            area: task.surface.area(),
            coarse,
            middle,
            protrusion_limit: None,
            obstacles: Vec::new(),
        }
    }

    /// The surface that most steps use.
    pub fn surface(&self) -> &Surface {
        self.coarse.as_ref().or(self.middle.as_ref()).unwrap_or(self.task.surface)
    }

    /// Each parent as its own only child.
    pub fn start(&self) -> State {
        self.surveyed(Layout::repeating(self.task.parents()))
    }

    /// A sphere around each separate part, if there are several and the budget allows.
    pub fn one_for_each_part(&self) -> Option<State> {
        let parts = if self.has_families() { Vec::new() } else { self.surface().parts() };
        let around = |part: &Vec<Point>| {
            Sphere::enclosing(part).map(|sphere| Sphere::new(sphere.center, sphere.radius + 1e-9))
        };
        let spheres = || parts.iter().filter_map(around).collect();
        (2..=self.task.branch).contains(&parts.len()).then(|| self.surveyed(Layout::flat(spheres())))
    }

    pub fn surveyed(&self, layout: Layout) -> State {
        let patches = survey(self.task.subject, self.surface(), &layout, &[]);
        State { layout, patches, volume: f64::INFINITY }
    }

    pub fn advance(&self, state: &State, change: Change, rng: &mut Generator) -> State {
        let (mut layout, depths) = rearranged(self.task.subject, &state.layout, &state.patches, change, rng);
        let is_full = change.size == self.task.branch;
        let shared = is_full.then(|| self.loosen(self.surface(), &mut layout, &depths)).flatten();
        let surface = shared.as_ref().unwrap_or(self.surface());
        let mut descent = self.descent(surface, &layout, &depths);
        let volume = descent.relax(&mut layout, Schedule { steps: self.plan.steps, first: 0.3, last: 0.1 });
        let mut patches = survey(self.task.subject, surface, &layout, descent.holds());
        intrusions(&self.obstacles, &layout.spheres).for_each(|(own, cost, _)| patches[own].waste += cost);
        State { patches, layout, volume }
    }

    /// Settles the spheres on the true surface.
    pub fn finish(&self, State { mut layout, patches, .. }: State) -> Proposal {
        let depths: Vec<f64> = patches.iter().map(|patch| patch.depth).collect();
        let mut schedule = Schedule { steps: self.plan.last_steps, first: 0.15, last: 0.005 };
        if let Some(middle) = &self.middle {
            let shared = self.loosen(middle, &mut layout, &depths);
            self.descent(shared.as_ref().unwrap_or(middle), &layout, &depths).relax(&mut layout, schedule);
            schedule = Schedule { steps: schedule.steps / 5, first: 0.03, ..schedule };
        }
        let shared = match self.middle {
            Some(_) => self.has_families().then(|| self.task.handed_over(self.task.surface, &layout)),
            None => self.loosen(self.task.surface, &mut layout, &depths),
        };
        let mut descent = self.descent(shared.as_ref().unwrap_or(self.task.surface), &layout, &depths);
        descent.relax(&mut layout, schedule);
        descent.restore(&mut layout);
        Proposal { layout, shared }
    }

    fn has_families(&self) -> bool {
        self.task.parents().len() > 1
    }

    /// Lets the spheres of all families move as one set, and shares out `surface` to suit them.
    fn loosen(&self, surface: &Surface, layout: &mut Layout, depths: &[f64]) -> Option<Surface> {
        self.has_families().then(|| {
            let mut flat = Layout::flat(layout.spheres.clone());
            self.descent(self.surface(), &flat, depths).relax(&mut flat, LOOSE);
            layout.spheres = flat.spheres;
            self.task.handed_over(surface, layout)
        })
    }

    fn descent<'b>(&'b self, surface: &'b Surface, layout: &Layout, depths: &[f64]) -> Descent<'b> {
        let spacing = (self.area / layout.spheres.len() as f64).sqrt();
        let mut descent = Descent::new(self.task.subject, surface, layout, depths, spacing);
        descent.protrusion_limit = self.protrusion_limit;
        descent.obstacles = &self.obstacles;
        descent
    }
}
