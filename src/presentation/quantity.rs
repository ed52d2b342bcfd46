//! The one label and unit of each measure.

use super::number::{interval, number};
use super::table::Column;
use crate::Estimate;

/// How a measure is shown.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Quantity {
    /// Its name.
    pub label: &'static str,
    /// The unit that it is shown in.
    pub unit: &'static str,
    /// Takes a stored value into that unit. Volumes and lengths are stored as fractions of the mesh's.
    pub factor: f64,
    /// The words that follow "LABEL is" in a table's notes.
    pub meaning: &'static str,
}

impl Quantity {
    /// The label with the unit, for an axis or a colour bar.
    pub fn title(&self) -> String {
        if self.unit.is_empty() { self.label.into() } else { format!("{} ({})", self.label, self.unit) }
    }

    /// The head of its column in a table.
    pub fn column(&self) -> Column {
        Column { unit: self.unit.into(), ..Column::new(self.label) }
    }

    /// A stored value in the unit, to three digits.
    pub fn number(&self, value: f64) -> String {
        number(self.factor * value, 3)
    }

    /// A stored estimate in the unit.
    pub fn interval(&self, Estimate { value, low, high }: &Estimate) -> String {
        let [value, low, high] = [value, low, high].map(|stored| self.factor * stored);
        interval(&Estimate { value, low, high })
    }
}

macro_rules! quantities {
    ($($name:ident: $label:literal, $unit:expr, $meaning:literal;)*) => {$(
        #[doc = concat!("Is ", $meaning, ".")]
        pub const $name: Quantity = Quantity { label: $label, unit: $unit.0, factor: $unit.1, meaning: $meaning };
    )*};
}

const VOLUME: (&str, f64) = ("× volume", 1.0);
const LENGTH: (&str, f64) = ("% diagonal", 100.0);
const HITS: (&str, f64) = ("% true hits", 100.0);
const MICROSECONDS: (&str, f64) = ("µs", 1e6);

quantities! {
    SPHERES: "spheres", ("", 1.0), "the number that the method gave";
    EXCESS: "excess", VOLUME, "the spheres' volume outside the solid, over the solid's";
    MISSED: "missed", VOLUME, "the solid's volume outside the spheres, over the solid's";
    VOLUME_RATIO: "volume ratio", VOLUME, "the volume of the spheres' union, over the solid's";
    WASTE: "waste", VOLUME, "the volume ratio less 1";
    SUM_RATIO: "sum of volumes", VOLUME, "the spheres' volumes added up, over the solid's";
    UNION_VOLUME: "union's volume", ("mesh units³", 1.0), "the volume of the spheres' union";
    RELATIVE_EXCESS: "relative excess", ("× reference", 1.0), "the ratio to the reference's excess on the same mesh";
    UNCOVERED: "uncovered", ("% area", 100.0), "the surface outside the spheres";
    WORST_GAP: "worst gap", LENGTH, "the greatest distance from the surface to the spheres";
    WORST_PROTRUSION: "worst protrusion", LENGTH, "the greatest distance from the spheres to the solid";
    PROTRUSION: "protrusion", LENGTH, "the greatest distance from one sphere to the solid";
    MEAN_PROTRUSION: "mean protrusion", LENGTH, "the mean of the spheres' protrusions";
    CPU_TIME: "packing time", ("CPU s", 1.0), "the processor time of the packing alone";
    FALSE_POINTS: "false hits, points", HITS, "the points that hit the spheres and not the solid";
    FALSE_SMALL: "false hits, small balls", HITS, "the balls of radius 2% of the diagonal that hit the spheres and not the solid";
    FALSE_LARGE: "false hits, large balls", HITS, "the balls of radius 10% of the diagonal that hit the spheres and not the solid";
    FALSE_BODY: "false hits, body", HITS, "the poses in which the other body hits the spheres and not the solid";
    PROBE_MISSES: "misses, probes", HITS, "the points and balls that hit the solid and not the spheres";
    BODY_MISSES: "misses, body", HITS, "the poses in which the other body hits the solid and not the spheres";
    PROBE_TIME: "query time, probe", MICROSECONDS, "the time to test the spheres against one point or ball";
    BODY_TIME: "query time, body", MICROSECONDS, "the time to test the spheres against the other body";
}
