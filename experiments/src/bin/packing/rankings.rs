//! The measures held against each other, and against false hits.
//!
//! Only covering packings of one mesh at one budget are ranked, since that is the choice a user faces.

use osculate_experiments::{Result, Run, say};
use serde::Serialize;

use crate::Row;

/// What each of a row's tallies is against.
const SIZES: [&str; 4] = ["points", "small balls", "large balls", "another body"];

pub type Measure = fn(&Row) -> f64;

const MEASURES: [(&str, Measure); 5] = [
    ("volume_ratio", |row| row.volume_ratio),
    ("excess", |row| row.excess),
    ("sum_ratio", |row| row.sum_ratio),
    ("worst_protrusion", |row| row.worst_protrusion),
    ("mean_protrusion", |row| row.mean_protrusion),
];

/// Values closer than this fraction are a tie: the worst protrusion is known no better.
const TIE: f64 = 0.01;

#[derive(Serialize)]
struct Ranking<'a> {
    mesh: &'a str,
    budget: usize,
    measure: &'static str,
    best_first: String,
    /// The pairs that it and the volume ratio put in opposite orders.
    reversed_pairs: usize,
}

#[derive(Serialize)]
struct Prediction {
    probes: &'static str,
    measure: &'static str,
    /// Pairs of packings whose false hits differ by more than chance.
    pairs: usize,
    /// The fraction of them in which the measure prefers the one with fewer.
    agreement: Option<f64>,
}

fn covering(contest: &[Row]) -> impl Iterator<Item = &Row> + Clone {
    contest.iter().filter(|row| row.method.covers_surface())
}

fn pairs(contest: &[Row]) -> impl Iterator<Item = [&Row; 2]> {
    covering(contest).enumerate().flat_map(|(k, a)| covering(contest).skip(k + 1).map(move |b| [a, b]))
}

fn ranking<'a>(contest: &'a [Row], (measure, of): (&'static str, Measure)) -> Ranking<'a> {
    let mut order: Vec<&Row> = covering(contest).collect();
    order.sort_by(|a, b| of(a).total_cmp(&of(b)));
    let is_reversed = |[a, b]: &[&Row; 2]| {
        let [own, volume] = [of, MEASURES[0].1].map(|of| (of(a) / of(b)).ln());
        own * volume < 0.0 && own.abs().min(volume.abs()) > TIE
    };
    Ranking {
        mesh: &contest[0].mesh,
        budget: contest[0].budget,
        measure,
        best_first: order.iter().map(|row| row.method.name()).collect::<Vec<_>>().join(" "),
        reversed_pairs: pairs(contest).filter(is_reversed).count(),
    }
}

fn prediction(contests: &[&[Row]], size: usize, (measure, of): (&'static str, Measure)) -> Prediction {
    let verdict = |[a, b]: [&Row; 2]| {
        // Each rate, and its variance as that of a count. Probes that the two share only make their difference surer.
        let [(of_a, var_a), (of_b, var_b)] = [a, b].map(|row| {
            let (false_hits, true_hits) =
                (row.tallies[size].false_hits as f64, row.tallies[size].true_hits as f64);
            (false_hits / true_hits, false_hits * (1.0 + false_hits / true_hits) / true_hits.powi(2))
        });
        ((of_a - of_b).abs() > 2.0 * (var_a + var_b).sqrt()).then(|| (of(a) < of(b)) == (of_a < of_b))
    };
    let verdicts: Vec<bool> =
        contests.iter().flat_map(|contest| pairs(contest)).filter_map(verdict).collect();
    let (pairs, right) = (verdicts.len(), verdicts.iter().filter(|&&is_right| is_right).count());
    Prediction {
        probes: SIZES[size],
        measure,
        pairs,
        agreement: (pairs > 0).then(|| right as f64 / pairs as f64),
    }
}

/// Writes `rankings.csv` and `prediction.csv`. A budget of one is left out: most methods give the same sphere.
pub fn report(contests: &[Vec<Row>], run: &Run) -> Result {
    let contests: Vec<&[Row]> =
        contests.iter().map(Vec::as_slice).filter(|rows| rows[0].budget > 1).collect();
    let rankings: Vec<Ranking> =
        contests.iter().flat_map(|contest| MEASURES.map(|measure| ranking(contest, measure))).collect();
    let total = contests.iter().flat_map(|contest| pairs(contest)).count();
    for (measure, _) in &MEASURES[1..] {
        let own = rankings.iter().filter(|ranking| ranking.measure == *measure);
        let reversed: usize = own.map(|ranking| ranking.reversed_pairs).sum();
        say(format_args!("{measure} reverses the volume ratio's order in {reversed} of {total} pairs."));
    }
    run.write_table("rankings.csv", &rankings)?;

    let predictions: Vec<Prediction> = (0..SIZES.len())
        .flat_map(|size| MEASURES.map(|measure| prediction(&contests, size, measure)))
        .collect();
    run.table("prediction.csv", &predictions)?;
    for size in predictions.chunks(MEASURES.len()) {
        let Some(most) = size.iter().filter_map(|own| own.agreement).reduce(f64::max) else { continue };
        let best: Vec<_> =
            size.iter().filter(|own| own.agreement == Some(most)).map(|own| own.measure).collect();
        say(format_args!("False hits of {} are best predicted by {}.", size[0].probes, best.join(" and ")));
    }
    Ok(())
}
