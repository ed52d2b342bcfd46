//! A binary hierarchy of bounding spheres over the parts of a mesh.

use crate::{Aabb, Sphere};

/// A node: one part, or the parts of two smaller groups.
#[derive(Clone, Debug)]
pub(crate) struct PartGroup {
    /// Around the parts, up to rounding.
    pub sphere: Sphere,
    /// Whether one of the parts stands for a tree of bridges, or has no bridge.
    pub has_root: bool,
    pub members: Members,
}

#[derive(Clone, Debug)]
pub(crate) enum Members {
    Part(usize),
    Halves(Box<[PartGroup; 2]>),
}

impl PartGroup {
    /// Splits `parts` at the median of their boxes' centres, along the longest side.
    pub(super) fn new(parts: &mut [usize], bounds: &[Aabb], is_root: &dyn Fn(usize) -> bool) -> Self {
        let whole = parts.iter().fold(Aabb::EMPTY, |whole, &part| whole.merged(&bounds[part]));
        let sphere = Sphere::new(whole.center(), whole.diagonal() / 2.0);
        if let [part] = *parts {
            return Self { sphere, has_root: is_root(part), members: Members::Part(part) };
        }
        let (axis, middle) = (whole.extents().imax(), parts.len() / 2);
        let place = |part: usize| bounds[part].min[axis] + bounds[part].max[axis];
        parts.select_nth_unstable_by(middle, |&a, &b| place(a).total_cmp(&place(b)).then(a.cmp(&b)));
        let (first, second) = parts.split_at_mut(middle);
        let halves = [first, second].map(|half| Self::new(half, bounds, is_root));
        Self {
            sphere,
            has_root: halves[0].has_root || halves[1].has_root,
            members: Members::Halves(Box::new(halves)),
        }
    }

    /// The first result of `test` for a part, among the groups that it `enters`.
    pub fn find_map<T>(
        &self,
        enters: &impl Fn(&Self) -> bool,
        test: &impl Fn(usize) -> Option<T>,
    ) -> Option<T> {
        match &self.members {
            _ if !enters(self) => None,
            Members::Part(part) => test(*part),
            Members::Halves(halves) => halves.iter().find_map(|half| half.find_map(enters, test)),
        }
    }
}
