//! A robot's measures, for people to read.

use std::fmt;

use osculate::robot::{BlockedPoses, IgnoreReason, KeptTasks, PoseVerdict, RobotMeasures};

use crate::text::{count, number, table};

/// The pairs of links that are named for blocking poses. JSON has them all.
const BLAMED: usize = 5;

/// A name from a file, which must not drive the terminal.
pub fn name(text: &str) -> String {
    text.replace(char::is_control, "\u{fffd}")
}

fn pair([a, b]: &[String; 2]) -> String {
    format!("{} and {}", name(a), name(b))
}

fn percent(share: f64) -> String {
    format!("{}%", number(100.0 * share, 3))
}

pub fn write(f: &mut fmt::Formatter<'_>, all: &RobotMeasures) -> fmt::Result {
    let millimetres = |length: Option<f64>| length.map_or("-".into(), |length| number(1e3 * length, 3));
    let row = |link: &str, spheres: usize, uncovered: f64, gap, protrusion, waste: f64| {
        let (gap, protrusion) = (millimetres(gap), millimetres(protrusion));
        vec![name(link), spheres.to_string(), percent(uncovered), gap, protrusion, number(1e3 * waste, 3)]
    };
    let rows = all.links.iter().map(|link| {
        let uncovered = link.surface_uncovered.value;
        row(
            &link.link,
            link.spheres,
            uncovered,
            link.worst_gap,
            link.worst_protrusion,
            link.waste_volume.value,
        )
    });
    let uncovered = all.surface_uncovered.value;
    let total =
        row("(all)", all.spheres, uncovered, all.worst_gap, all.worst_protrusion, all.waste_volume.value);
    let headings = ["link", "spheres", "uncovered", "worst gap, mm", "worst protrusion, mm", "waste, L"];
    table(f, &headings, &Vec::from_iter(rows.chain([total])))?;
    let gaps = all.links.iter().filter(|link| !link.covers_surface).count();
    let hollow = all.links.iter().filter(|link| link.covers_solid == Some(false)).count();
    match (gaps, hollow) {
        (0, 0) if all.covers_solid.is_none() => writeln!(
            f,
            "\nEvery surface in the table is proven to be covered. Not every link bounds a solid."
        )?,
        (0, 0) if all.skipped_links.is_empty() => writeln!(f, "\nEvery link is proven to be covered.")?,
        (0, 0) => writeln!(f, "\nEvery link in the table is proven to be covered.")?,
        (0, _) => writeln!(
            f,
            "\nEvery surface is covered, but not the inside of {}.",
            count(hollow, "link", "links")
        )?,
        _ => writeln!(f, "\n{} not covered.", count(gaps, "link is", "links are"))?,
    }
    if !all.skipped_links.is_empty() {
        writeln!(f, "Left out: {}.", name(&all.skipped_links.join(", ")))?;
    }
    if let Some(mount) = all.mount {
        let [band, depth] = [Some(mount.band), all.below_mount].map(millimetres);
        writeln!(
            f,
            "The base is exempt up to {band} mm above the mounting plane, and its spheres reach {depth} mm below."
        )?;
    }
    let always = all.ignored_pairs.iter().filter(|ignored| ignored.reason == IgnoreReason::Always);
    let always = Vec::from_iter(always.map(|ignored| pair(&ignored.links)));
    if !always.is_empty() {
        writeln!(f, "Ignored, since their shapes always meet: {}.", always.join("; "))?;
    }
    all.blocked_poses.iter().try_for_each(|blocked| write_blocked(f, blocked, "random"))?;
    all.named_poses.iter().try_for_each(|pose| write_named(f, pose))?;
    all.keep_free.iter().try_for_each(|tasks| write_tasks(f, tasks))
}

fn write_blocked(f: &mut fmt::Formatter<'_>, blocked: &BlockedPoses, kind: &str) -> fmt::Result {
    let BlockedPoses { poses, free, share, missed, pairs, .. } = blocked;
    let [value, low, high] = [share.value, share.low, share.high].map(percent);
    writeln!(
        f,
        "Of {poses} {kind} poses {free} are free, and the spheres block {value} of those ({low} to {high})."
    )?;
    for blamed in pairs.iter().take(BLAMED) {
        writeln!(f, "  {:>8}  {}", percent(blamed.share), pair(&blamed.links))?;
    }
    if *missed > 0 {
        writeln!(f, "In {} the shapes collide and the spheres do not.", count(*missed, "pose", "poses"))?;
    }
    Ok(())
}

fn write_tasks(f: &mut fmt::Formatter<'_>, tasks: &KeptTasks) -> fmt::Result {
    let KeptTasks { free, kept, blocked_poses: Some(blocked), .. } = tasks else {
        return writeln!(f, "The shapes themselves collide in every given pose.");
    };
    write_blocked(f, blocked, "given")?;
    writeln!(
        f,
        "The spheres keep {kept} of {} free for the shapes.",
        count(*free, "task that is", "tasks that are")
    )
}

fn write_named(f: &mut fmt::Formatter<'_>, pose: &PoseVerdict) -> fmt::Result {
    let list = |pairs: &[[String; 2]]| Vec::from_iter(pairs.iter().map(pair)).join("; ");
    let verdict = match (&pose.colliding_pairs[..], &pose.blocking_pairs[..]) {
        ([], []) => "free".into(),
        ([], pairs) => format!("blocked by the spheres of {}", list(pairs)),
        (pairs, _) => format!("the shapes themselves collide: {}", list(pairs)),
    };
    writeln!(f, "Pose {}: {verdict}.", name(&pose.name))
}
