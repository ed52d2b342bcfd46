//! Colors for how far spheres stick out. The scale is fixed, so that any two pictures can be compared.

use osculate::measure::sphere_protrusions;
use osculate::presentation::quantity::PROTRUSION;
use osculate::{Mesh, Sphere};

use crate::{Color, ColorBar};

/// Percentages of the mesh's diagonal. The colors run from cold to warm, and stop short of the red of gaps.
const STOPS: [(f64, Color); 5] = [
    (0.5, Color(60, 60, 170)),
    (1.5, Color(40, 150, 210)),
    (4.0, Color(80, 195, 115)),
    (10.0, Color(240, 220, 45)),
    (30.0, Color(235, 135, 35)),
];

pub(crate) fn color_bar() -> ColorBar {
    ColorBar {
        title: PROTRUSION.title(),
        stops: STOPS.map(|(percent, color)| (percent.to_string(), color)).into(),
    }
}

pub(crate) fn colors(mesh: &Mesh, spheres: &[Sphere]) -> Vec<Color> {
    let diagonal = mesh.bounds().diagonal();
    sphere_protrusions(mesh, spheres).into_iter().map(|length| color(100.0 * length / diagonal)).collect()
}

fn color(percent: f64) -> Color {
    let above = STOPS.partition_point(|stop| stop.0 < percent).clamp(1, STOPS.len() - 1);
    let [(low, from), (high, to)] = [STOPS[above - 1], STOPS[above]];
    let fraction = (percent.max(low).min(high) / low).log(high / low);
    let mix =
        |from: u8, to: u8| (f64::from(from) * (1.0 - fraction) + f64::from(to) * fraction).round() as u8;
    Color(mix(from.0, to.0), mix(from.1, to.1), mix(from.2, to.2))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_scale_meets_its_legend_and_ends_flat() {
        assert_eq!(STOPS.map(|stop| color(stop.0)), STOPS.map(|stop| stop.1));
        assert_eq!([0.0, f64::NAN, 1e9].map(color), [STOPS[0].1, STOPS[0].1, STOPS[4].1]);
    }
}
