//! `osculate queries`

use std::fmt;
use std::path::PathBuf;
use std::time::Instant;

use osculate::continuous::{FeatureHit, FeaturePair, LinearOptions};
use osculate::formats::read_queries;
use rayon::prelude::*;
use serde::Serialize;

use crate::context::Context;
use crate::failure::{Failure, Result};
use crate::text::{count, number};

const EXAMPLES: &str = "\
A query is eight rows: four corners at time 0, then at time 1 (the vertex and then the face, or one
edge and then the other). A row is xn,xd,yn,yd,zn,zd, whole numerators and denominators, and may end
in the true answer, 0 or 1. With --json there is a line for each query.

Examples:
  osculate queries data/queries/vertex-face.csv --kind vertex-face
  osculate queries data/queries/edge-edge.csv --kind edge-edge --clearance 1e-3 --json";

/// Answer vertex-face or edge-edge queries on linear paths, exactly
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Query files in the format of the public benchmark (Wang et al. 2021)
    #[arg(required = true, value_name = "CSV")]
    files: Vec<PathBuf>,
    /// What the four corners are
    #[arg(long, value_enum)]
    kind: Kind,
    /// Report coming within this distance, conservatively; at 0 the test is exact
    #[arg(long, value_name = "D", default_value_t = 0.0)]
    clearance: f64,
    /// Ignore contacts after this time
    #[arg(long, value_name = "T", default_value_t = 1.0)]
    until: f64,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Kind {
    VertexFace,
    EdgeEdge,
}

#[derive(Serialize)]
struct Answer {
    hit: bool,
    #[serde(flatten)]
    contact: Option<FeatureHit>,
    #[serde(skip_serializing_if = "Option::is_none")]
    label: Option<bool>,
}

struct Summary<'a> {
    answers: &'a [Answer],
    /// Summed over the threads.
    seconds: f64,
    /// Labels say whether the features touch at any time, which other options do not ask.
    labels_apply: bool,
}

pub fn run(args: &Args, context: &Context) -> Result {
    let options = LinearOptions { until: args.until, clearance: args.clearance, ..Default::default() };
    options.check().map_err(Failure::call)?;
    let pair = match args.kind {
        Kind::VertexFace => FeaturePair::VertexFace,
        Kind::EdgeEdge => FeaturePair::EdgeEdge,
    };
    let files = context.watch("reading the queries", |_| args.files.iter().map(read_queries).collect());
    let queries = osculate::Result::<Vec<_>>::map(files, |files| files.concat())?;
    let batches = queries.par_chunks(1024).map(|batch| {
        let (mut answers, started) = (Vec::with_capacity(batch.len()), Instant::now());
        for query in batch {
            let contact = pair.linear(&query.start, &query.end, &options)?;
            answers.push(Answer { hit: contact.is_some(), contact, label: query.label });
        }
        Ok((answers, started.elapsed().as_secs_f64()))
    });
    let batches: Vec<_> = context.watch("testing", |_| batches.collect::<osculate::Result<_>>())?;
    let seconds = batches.iter().map(|(_, seconds)| seconds).sum();
    let answers: Vec<Answer> = batches.into_iter().flat_map(|(answers, _)| answers).collect();
    let labels_apply = options == LinearOptions::default();
    context.print_rows(&answers, &Summary { answers: &answers, seconds, labels_apply })
}

impl fmt::Display for Summary<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let answers = self.answers;
        let labelled = answers.iter().filter(|answer| answer.label.is_some()).count();
        writeln!(f, "queries     {}", answers.len())?;
        writeln!(f, "hits        {}", answers.iter().filter(|answer| answer.hit).count())?;
        if let Some((index, hit)) = (answers.iter().enumerate())
            .filter_map(|(index, answer)| Some((index, answer.contact?)))
            .min_by(|a, b| a.1.time.total_cmp(&b.1.time))
        {
            writeln!(f, "earliest    query {index}, at time {}", number(hit.time, 6))?;
        }
        if labelled > 0 && self.labels_apply {
            writeln!(f, "labelled    {labelled}")?;
            for (name, label) in [("misses", true), ("false hits", false)] {
                let is_wrong =
                    |&index: &usize| answers[index].label == Some(label) && answers[index].hit != label;
                let wrong: Vec<usize> = (0..answers.len()).filter(is_wrong).collect();
                let first = wrong.first().map(|index| format!(", first query {index}")).unwrap_or_default();
                writeln!(f, "{name:<12}{}{first}", wrong.len())?;
            }
        }
        writeln!(f, "time        {} µs a query", number(1e6 * self.seconds / answers.len() as f64, 3))?;
        if labelled > 0 && !self.labels_apply {
            let labels = count(labelled, "label is", "labels are");
            writeln!(f, "\n{labels} not compared: a label holds for the whole step, with no clearance.")?;
        }
        Ok(())
    }
}
