//! The tables of a report: how well the spheres fit, how they answer queries, and every run.

use std::collections::HashSet;

use super::Report;
use crate::compare::group::{Covered, Group, Measure};
use crate::compare::{CoverGoal, Row};
use crate::presentation::{Cell, Column, Table, quantity};

/// What a column of measures shows besides their means.
#[derive(Clone, Copy)]
struct Extras {
    interval: bool,
    best: bool,
}

const PLAIN: Extras = Extras { interval: false, best: false };
const BEST: Extras = Extras { best: true, ..PLAIN };

const FIT: [(Measure, Extras); 6] = [
    (Measure::EXCESS, Extras { interval: true, best: true }),
    (Measure::MISSED, PLAIN),
    (Measure::RELATIVE_EXCESS, Extras { interval: true, ..PLAIN }),
    (Measure::WORST_GAP, PLAIN),
    (Measure::WORST_PROTRUSION, BEST),
    (Measure::CPU_TIME, BEST),
];

const QUERIES: [(Measure, Extras); 8] = [
    (Measure::FALSE_POINTS, BEST),
    (Measure::FALSE_SMALL, BEST),
    (Measure::FALSE_LARGE, BEST),
    (Measure::FALSE_BODY, BEST),
    (Measure::PROBE_MISSES, PLAIN),
    (Measure::BODY_MISSES, PLAIN),
    (Measure::PROBE_TIME, BEST),
    (Measure::BODY_TIME, BEST),
];

/// The groups of one mesh or of all common ones, as tables.
pub(super) struct Tables<'a> {
    pub report: &'a Report,
    pub groups: Vec<Group<'a>>,
    /// The sentence that says which runs these are.
    scope: String,
}

impl<'a> Tables<'a> {
    pub fn of_summary(report: &'a Report) -> Self {
        let (common, all) = (report.common_meshes.len(), report.meshes);
        let scope = match &report.common_meshes[..] {
            [only] if all == 1 => format!("On the mesh {only}"),
            _ if common == all => format!("Means over {all} meshes"),
            _ => format!("Means over the {common} of {all} meshes on which every method succeeded"),
        };
        Self { report, groups: report.groups(&report.rows, &report.common_meshes), scope }
    }

    /// `rows` are those of one mesh.
    pub fn of_mesh(report: &'a Report, rows: &'a [Row]) -> Self {
        let mesh = &rows[0].mesh;
        Self {
            report,
            groups: report.groups(rows, std::slice::from_ref(mesh)),
            scope: format!("On the mesh {mesh}"),
        }
    }

    pub fn fit(&self) -> Table {
        let mut columns = self.names();
        if self
            .groups
            .iter()
            .any(|group| group.mean(Measure::SPHERES).is_some_and(|n| n != group.setting.budget as f64))
        {
            columns.push(self.column(quantity::SPHERES.column(), sphere_count));
        }
        columns.push(self.column(Column::text("cover"), cover));
        let has_others = self.groups.iter().any(|group| !group.is_reference);
        let wanted =
            FIT.iter().filter(|(measure, _)| has_others || measure.name != Measure::RELATIVE_EXCESS.name);
        columns.extend(wanted.map(|column| self.measured(*column)));
        columns.push(self.column(Column::new("failed"), |group| group.failures.to_string()));
        let mut table = self.table(columns);
        let is_shown = |measure: Measure| table.columns.iter().any(|own| own.label == measure.quantity.label);
        let reference = self.groups.iter().find(|group| group.is_reference).map_or("", |group| &group.name);
        let definitions = [
            (Measure::EXCESS, format!("Excess is {}.", quantity::EXCESS.meaning)),
            (Measure::MISSED, format!("Missed is {}.", quantity::MISSED.meaning)),
            (
                Measure::RELATIVE_EXCESS,
                format!("The reference is {reference}, and ratios are taken mesh by mesh."),
            ),
        ];
        let shown = definitions.into_iter().filter(|(measure, _)| is_shown(*measure)).map(|(_, note)| note);
        table.notes = [self.scope()].into_iter().chain(shown).chain(self.marks(true)).collect();
        table
    }

    pub fn queries(&self) -> Table {
        let columns = self.names().into_iter().chain(QUERIES.map(|column| self.measured(column)));
        let body = self
            .report
            .against
            .as_ref()
            .map_or("a copy of the same spheres".into(), |m| format!("the mesh {m}"));
        let method = format!(
            "The probes are points, and balls with radii of 2% and 10% of the diagonal. The body is {body}, in any \
             pose. A false hit touches the spheres alone, and a miss the solid alone."
        );
        let notes = [self.scope(), method].into_iter().chain(self.marks(false)).collect();
        Table { notes, ..self.table(columns.collect()) }
    }

    fn scope(&self) -> String {
        let seeds = self.groups.iter().flat_map(|group| group.runs.chunk_by(|a, b| a.mesh == b.mesh));
        let seeds = match seeds.map(<[_]>::len).max() {
            Some(seeds @ 2..) => format!(", with {seeds} seeds"),
            _ => String::new(),
        };
        let runs = || self.groups.iter().flat_map(|group| &group.runs);
        let solids =
            HashSet::<_>::from_iter(runs().filter(|row| row.excess.is_some()).map(|row| &row.mesh)).len();
        let volumes = match (solids, runs().any(|row| row.excess.is_none())) {
            (_, false) => String::new(),
            (0, true) => " A sheet has no volumes, and no point hits it.".into(),
            (_, true) => format!(" Volumes and points leave out the sheets, which leaves {solids}."),
        };
        format!("{}{seeds}.{volumes}", self.scope)
    }

    fn names(&self) -> Vec<(Column, Vec<Cell>)> {
        let level = |group: &Group<'_>| group.setting.level.map_or("-".into(), |level| level.to_string());
        let name = |group: &Group<'_>| {
            format!("{}{}", group.name, if group.count(|row| row.grown) > 0 { "†" } else { "" })
        };
        vec![
            self.column(Column::new("level"), level),
            self.column(Column::new("budget"), |group| group.setting.budget.to_string()),
            self.column(Column::text("method"), name),
        ]
    }

    fn column(&self, head: Column, text: impl Fn(&Group<'_>) -> String) -> (Column, Vec<Cell>) {
        (head, self.groups.iter().map(|group| text(group).into()).collect())
    }

    /// Means that read alike share the first place. A lone candidate has nothing to be the best of.
    fn measured(&self, (measure, extras): (Measure, Extras)) -> (Column, Vec<Cell>) {
        let (text, goal) = (|value: f64| measure.quantity.number(value), self.report.options.cover);
        let mut cells = Vec::new();
        for groups in self.by_budget() {
            let ranked =
                groups.iter().filter(|group| group.is_ranked(goal)).filter_map(|group| group.mean(measure));
            let least =
                ranked.clone().reduce(f64::min).filter(|_| extras.best && ranked.count() > 1).map(text);
            cells.extend(groups.iter().map(|group| {
                let mean = group.mean(measure).map(text);
                let interval = extras.interval.then(|| group.interval(measure)).flatten();
                Cell {
                    is_best: least.is_some() && mean == least && group.is_ranked(goal),
                    interval: interval.map(|ends| ends.map(text)).filter(|[low, high]| low != high),
                    text: mean.unwrap_or("-".into()),
                }
            }));
        }
        (measure.quantity.column(), cells)
    }

    fn by_budget(&self) -> impl Iterator<Item = &[Group<'a>]> {
        self.groups.chunk_by(|a, b| a.setting.budget == b.setting.budget)
    }

    fn table(&self, columns: Vec<(Column, Vec<Cell>)>) -> Table {
        let has_solids = self.groups.iter().any(|group| group.count(|row| row.covers_solid.is_some()) > 0);
        let goal =
            if has_solids && self.report.options.cover == CoverGoal::Solid { "solid" } else { "surface" };
        Table {
            best: format!(
                "the least at each budget among the methods that always cover the {goal} within it"
            ),
            ..from_columns(columns, self.by_budget().map(<[_]>::len))
        }
    }

    /// What the marks and the words of cover mean, as far as they occur.
    fn marks(&self, shows_cover: bool) -> Vec<String> {
        let any = |test: &dyn Fn(&Group<'_>) -> bool| self.groups.iter().any(test);
        let covers =
            |kind| shows_cover && any(&|group| group.least_cover().is_some_and(|(least, _)| least == kind));
        let grown = match self.report.options.cover {
            CoverGoal::Solid => "† Grown about their centres to cover the solid.",
            CoverGoal::Surface => "† Grown about their centres to cover the surface.",
        };
        let notes = [
            (covers(Covered::Hollow), "Hollow spheres cover the surface but not the solid."),
            (covers(Covered::Gaps), "Spheres with gaps leave some surface uncovered."),
            (covers(Covered::Surface), "Of a sheet or a soup only the surface can be proven covered."),
            (
                shows_cover && any(&|group| cover(group).contains('/')),
                "A fraction counts the runs of which that holds.",
            ),
            (any(&|group| group.count(|row| row.grown) > 0), grown),
            (shows_cover && any(&|group| group.is_over_budget()), "‡ Over the budget in some run."),
            (
                shows_cover && any(&|group| group.setting.level.is_some()),
                "A tree's time stands at its last level.",
            ),
        ];
        notes.into_iter().filter(|(holds, _)| *holds).map(|(_, note)| note.into()).collect()
    }
}

/// The table of one mesh's `rows`, with no means taken.
pub(super) fn runs(rows: &[Row]) -> Table {
    let column = |head: Column, text: &dyn Fn(&Row) -> Option<String>| {
        (head, rows.iter().map(|row| text(row).unwrap_or("-".into()).into()).collect())
    };
    let cover = |row: &Row| if row.error.is_some() { "failed" } else { Covered::of(row).word() };
    let mut columns = vec![
        column(Column::new("budget"), &|row| Some(row.budget.to_string())),
        column(Column::text("method"), &|row| Some(row.method.clone())),
        column(Column::new("effort"), &|row| Some(row.effort?.to_string())),
        column(Column::new("seed"), &|row| Some(row.seed?.to_string())),
        column(quantity::SPHERES.column(), &|row| Some(row.spheres?.to_string())),
        column(Column::text("cover"), &|row| {
            Some(format!("{}{}", cover(row), if row.grown { ", grown" } else { "" }))
        }),
    ];
    use Measure as M;
    for measure in
        [M::EXCESS, M::MISSED, M::WASTE, M::UNCOVERED, M::WORST_GAP, M::WORST_PROTRUSION, M::CPU_TIME]
    {
        columns.push(column(measure.quantity.column(), &|row| {
            Some(measure.quantity.number((measure.of)(row)?))
        }));
    }
    from_columns(columns, rows.chunk_by(|a, b| a.budget == b.budget).map(<[_]>::len))
}

/// A table of the columns that hold more than zeros and blanks, in groups of these `lengths`.
fn from_columns(mut columns: Vec<(Column, Vec<Cell>)>, lengths: impl Iterator<Item = usize>) -> Table {
    columns
        .retain(|(head, cells)| head.is_text || cells.iter().any(|cell| !["0", "-"].contains(&&*cell.text)));
    let (columns, cells): (Vec<_>, Vec<_>) = columns.into_iter().unzip();
    let mut rows = (0..).map(|row| cells.iter().map(|column| column[row].clone()).collect());
    Table {
        columns,
        groups: lengths.map(|length| rows.by_ref().take(length).collect()).collect(),
        ..Table::default()
    }
}

fn sphere_count(group: &Group<'_>) -> String {
    let mark = if group.is_over_budget() { "‡" } else { "" };
    group.mean(Measure::SPHERES).map_or("-".into(), |mean| format!("{mark}{}", (mean * 10.0).round() / 10.0))
}

fn cover(group: &Group<'_>) -> String {
    match group.least_cover() {
        None => "-".into(),
        Some((least, count)) if count == group.runs.len() => least.word().into(),
        Some((Covered::Surface, _)) => "solid or surface".into(),
        Some((least, count)) => format!("{} {count}/{}", least.word(), group.runs.len()),
    }
}
