//! The pairs of faces in which two posed meshes may come within a margin, at rest or in a short motion.

use std::ops::ControlFlow;

use fearless_simd::f32x8;
use fearless_simd::prelude::*;

use super::{PlaneCulling, Posed};
use crate::bvh::oriented::{BoxPairs, Displacement, Query, Subtree, Travel, near_keys};

impl Posed<'_> {
    /// Offers `accept` those pairs until it accepts one. This body is the A of the `displacement`.
    pub(crate) fn find_near_faces(
        &self,
        other: &Posed,
        displacement: Option<&Displacement>,
        margin: f64,
        accept: &mut dyn FnMut([usize; 2]) -> bool,
    ) -> bool {
        let shifts = displacement.map(|displacement| {
            [self, other].map(|body| displacement.at(&body.pose.place(&body.mesh.box_tree().origin)))
        });
        let farthest = shifts.map_or(0.0, |[a, b]| a.lp_norm(1).max(b.lp_norm(1)));
        let pair = self.pair(other, &self.spacing(other).0, self.drift() + other.drift(), farthest);
        let travels = displacement.zip(shifts).map(|(Displacement { turn, .. }, shifts)| {
            let (turns, angle) = (pair.relative(turn), turn.norm() as f32);
            [0, 1].map(|side| Travel {
                shift: pair.relative(&(shifts[side] / pair.unit))[side],
                turn: turns[side],
                angle,
            })
        });
        let at_rest = displacement.is_none().then(|| ([self, other], margin + self.drift() + other.drift()));
        let (margin, culling) = ((margin / pair.unit) as f32, PlaneCulling::default());
        let mut query = NearQuery { travels, margin, at_rest, culling, accept, found: false };
        pair.walk(&mut query);
        query.found
    }
}

struct NearQuery<'a> {
    travels: Option<[Travel; 2]>,
    margin: f32,
    /// The bodies if they stand still, and the gap that a plane must then leave between their faces.
    at_rest: Option<([&'a Posed<'a>; 2], f64)>,
    culling: PlaneCulling,
    accept: &'a mut dyn FnMut([usize; 2]) -> bool,
    found: bool,
}

impl Query for NearQuery<'_> {
    #[inline(always)]
    fn keys<S: Simd>(&self, boxes: &BoxPairs<S>) -> f32x8<S> {
        near_keys(boxes, self.travels.as_ref().map(|travels| &travels[boxes.side]), self.margin)
    }

    #[inline(always)]
    fn limit(&self) -> f32 {
        f32::MAX
    }

    #[inline(always)]
    fn visit(&mut self, faces: [usize; 2], _: f32) -> ControlFlow<()> {
        self.found = (self.accept)(faces);
        if self.found { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    #[cold]
    fn culls(&mut self, subtrees: [Subtree; 2], _: f32) -> bool {
        self.at_rest.is_some_and(|(bodies, gap)| self.culling.separates(bodies, subtrees, |_| gap))
    }
}
