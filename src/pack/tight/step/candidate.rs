use crate::pack::fit::Corner;
use crate::random::mix;
use crate::{Point, Sphere};

/// Power peaks at a corner if no share is negative. One that nearly peaks may do so after the step.
const LEAST_SHARE: f64 = -0.1;

/// A corner that may bind in the next step.
pub(in crate::pack::tight) struct Candidate {
    /// The same for corners of the same spheres that lie close together, from step to step.
    pub(super) key: u64,
    pub(super) point: Point,
    pub(super) power: f64,
    spheres: [u32; 4],
    shares: [f32; 4],
    count: u8,
}

impl Candidate {
    /// `None` if another corner is sure to bind first, or if another cell reports this one.
    #[inline]
    pub fn new(spheres: &[Sphere], grids: &[f64], corner: Corner, point: &Point, power: f64) -> Option<Self> {
        let (members, own) = (corner.spheres(), corner.spheres()[0]);
        if members.iter().any(|&other| other < own) {
            return None;
        }
        let shares = shares(spheres, &corner, point);
        shares.iter().all(|&share| share >= LEAST_SHARE).then(|| {
            let cell = point
                .iter()
                .fold(0, |cell, c| cell << 21 ^ u64::from(((c + 1.0) * grids[own as usize]) as u32));
            Self {
                key: mix(cell) ^ members.iter().fold(1, |key: u64, &k| key.rotate_left(16) ^ u64::from(k)),
                point: *point,
                power,
                spheres: std::array::from_fn(|k| *members.get(k).unwrap_or(&0)),
                shares: shares.map(|share| share as f32),
                count: members.len() as u8,
            }
        })
    }

    /// The spheres and their shares.
    #[inline]
    pub(super) fn blend(&self) -> impl Iterator<Item = (u32, f64)> {
        self.spheres.into_iter().zip(self.shares.map(f64::from)).take(self.count.into())
    }
}

/// The shares of the spheres whose blended power is level along the corner's edge, face or space.
#[inline]
fn shares(spheres: &[Sphere], corner: &Corner, point: &Point) -> [f64; 4] {
    let arm = |sphere: u32| spheres[sphere as usize].center - point;
    let shares = match *corner {
        Corner::Vertex(_) => return [1.0, 0.0, 0.0, 0.0],
        Corner::Edge([a, b], along) => [arm(b).dot(&along), -arm(a).dot(&along), 0.0, 0.0],
        Corner::Face([a, b, c], normal) => {
            let (a, b, c) = (arm(a), arm(b), arm(c));
            [b.cross(&c).dot(&normal), c.cross(&a).dot(&normal), a.cross(&b).dot(&normal), 0.0]
        }
        Corner::Inside([a, b, c, d]) => {
            let (a, b, c, d) = (arm(a), arm(b), arm(c), arm(d));
            let (ab, cd) = (a.cross(&b), c.cross(&d));
            [b.dot(&cd), -a.dot(&cd), d.dot(&ab), -c.dot(&ab)]
        }
    };
    let inverse = 1.0 / shares.iter().sum::<f64>();
    shares.map(|share| share * inverse)
}
