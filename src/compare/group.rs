//! The runs of one method at one budget, from which every summary, table and plot is made.

use std::collections::{HashMap, HashSet};

use super::statistics::Sample;
use super::{CoverGoal, Row};
use crate::presentation::{Quantity, quantity};

/// A column of the rows, with how it is shown.
#[derive(Clone, Copy)]
pub(super) struct Measure {
    /// Its name in file names.
    pub name: &'static str,
    pub quantity: Quantity,
    pub of: fn(&Row) -> Option<f64>,
    /// Whether it is divided by the reference's, mesh by mesh.
    is_relative: bool,
}

macro_rules! measures {
    ($($constant:ident: $name:literal, $field:ident;)*) => {$(
        #[cfg_attr(not(feature = "plots"), allow(dead_code))]
        pub const $constant: Self =
            Self { name: $name, quantity: quantity::$constant, of: |row| row.$field, is_relative: false };
    )*};
}

impl Measure {
    measures! {
        EXCESS: "excess", excess;
        MISSED: "missed", missed;
        WASTE: "waste", waste;
        SUM_RATIO: "sum-of-volumes", sum_ratio;
        UNCOVERED: "uncovered", surface_uncovered;
        WORST_GAP: "worst-gap", worst_gap_of_diagonal;
        WORST_PROTRUSION: "worst-protrusion", worst_protrusion_of_diagonal;
        CPU_TIME: "time", cpu_seconds;
        FALSE_POINTS: "false-points", false_points;
        FALSE_SMALL: "false-small", false_small;
        FALSE_LARGE: "false-large", false_large;
        FALSE_BODY: "false-body", false_body;
        PROBE_MISSES: "probe-misses", probe_misses;
        BODY_MISSES: "body-misses", body_misses;
        PROBE_TIME: "probe-query", probe_seconds;
        BODY_TIME: "body-query", body_seconds;
    }
    pub const SPHERES: Self = Self {
        name: "spheres",
        quantity: quantity::SPHERES,
        of: |row| Some(row.spheres? as f64),
        ..Self::EXCESS
    };
    pub const RELATIVE_EXCESS: Self =
        Self { name: "relative-excess", quantity: quantity::RELATIVE_EXCESS, ..Self::EXCESS.relative() };

    pub const fn relative(self) -> Self {
        Self { is_relative: true, ..self }
    }
}

/// What a set of spheres covers, from the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Covered {
    /// Not even the surface.
    Gaps,
    /// The surface, but not the solid.
    Hollow,
    /// The surface of a sheet or a soup, of which no more can be proven.
    Surface,
    Solid,
}

impl Covered {
    pub fn of(row: &Row) -> Self {
        match (row.covers_surface, row.covers_solid) {
            (Some(true), Some(true)) => Self::Solid,
            (Some(true), None) => Self::Surface,
            (Some(true), Some(false)) => Self::Hollow,
            _ => Self::Gaps,
        }
    }

    pub fn word(self) -> &'static str {
        ["gaps", "hollow", "surface", "solid"][self as usize]
    }
}

/// One method at one effort and budget.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Setting {
    pub method: String,
    pub effort: Option<u8>,
    pub budget: usize,
    pub level: Option<usize>,
}

impl Setting {
    pub fn of(Row { method, effort, budget, level, .. }: &Row) -> Self {
        Self { method: method.clone(), effort: *effort, budget: *budget, level: *level }
    }
}

/// The rows of one setting.
pub(super) struct Group<'a> {
    pub setting: Setting,
    /// The method's name, and its effort if it ran at several.
    pub name: String,
    /// Those that succeeded on the chosen meshes, by mesh and then by seed.
    pub runs: Vec<&'a Row>,
    /// The number with an error, on any mesh.
    pub failures: usize,
    /// The reference's runs at this budget.
    reference: Vec<&'a Row>,
    pub is_reference: bool,
    seed: u64,
}

impl<'a> Group<'a> {
    /// A group for each of `settings`, of the `rows` on `meshes`. The `reference` counts at its first effort.
    pub fn all(
        settings: &[Setting],
        rows: &'a [Row],
        meshes: &[String],
        reference: &str,
        seed: u64,
    ) -> Vec<Self> {
        let meshes: HashSet<&String> = meshes.iter().collect();
        let mut found: HashMap<Setting, (Vec<&Row>, usize)> = HashMap::new();
        for row in rows {
            let (runs, failures) = found.entry(Setting::of(row)).or_default();
            *failures += usize::from(row.error.is_some());
            runs.extend((row.error.is_none() && meshes.contains(&row.mesh)).then_some(row));
        }
        let group = |setting: &Setting| {
            let Setting { method, effort, budget, .. } = setting;
            let held_against =
                settings.iter().find(|other| other.method == reference && other.budget == *budget);
            let has_others = settings.iter().any(|other| other.method == *method && other.effort != *effort);
            let (runs, failures) = found.get(setting).cloned().unwrap_or_default();
            Self {
                setting: setting.clone(),
                name: effort
                    .filter(|_| has_others)
                    .map_or(method.clone(), |e| format!("{method}, effort {e}")),
                runs,
                failures,
                reference: held_against
                    .and_then(|other| Some(found.get(other)?.0.clone()))
                    .unwrap_or_default(),
                is_reference: held_against == Some(setting),
                seed,
            }
        };
        settings.iter().map(group).collect()
    }

    /// Over seeds, and then over the meshes that have the measure.
    pub fn mean(&self, Measure { of, is_relative, .. }: Measure) -> Option<f64> {
        let own = Sample::of(&self.runs, of);
        if is_relative { own.mean_ratio(&Sample::of(&self.reference, of)) } else { own.mean() }
    }

    /// The 95% interval of the [`mean`](Self::mean), if there is more than one run.
    pub fn interval(&self, measure @ Measure { of, is_relative, .. }: Measure) -> Option<[f64; 2]> {
        self.mean(measure).filter(|_| !(is_relative && self.is_reference))?;
        let base = is_relative.then(|| Sample::of(&self.reference, of));
        Sample::of(&self.runs, of).interval(base.as_ref(), self.seed)
    }

    pub fn count(&self, test: impl Fn(&Row) -> bool) -> usize {
        self.runs.iter().filter(|row| test(row)).count()
    }

    /// The least that a run covers, and how many cover just that.
    pub fn least_cover(&self) -> Option<(Covered, usize)> {
        let least = self.runs.iter().map(|row| Covered::of(row)).min()?;
        Some((least, self.count(|row| Covered::of(row) == least)))
    }

    pub fn most_spheres(&self) -> Option<usize> {
        self.runs.iter().filter_map(|row| row.spheres).max()
    }

    pub fn is_over_budget(&self) -> bool {
        self.most_spheres() > Some(self.setting.budget)
    }

    /// Whether it does the job that was asked, and so may be ranked with the others that do.
    pub fn is_ranked(&self, goal: CoverGoal) -> bool {
        !self.runs.is_empty() && !self.is_over_budget() && self.runs.iter().all(|row| row.meets(goal))
    }
}
