//! The shapes that move as one body, in an OBB tree.

use std::sync::Arc;

use super::Item;
use super::form::Form;
use crate::bvh::oriented::{BoxTree, OrientedBox};
use crate::{Point, Pose, Sphere};

/// One shape of a link or an object.
#[derive(Clone, Debug)]
pub(super) struct Piece {
    pub item: Item,
    pub form: Arc<Form>,
    /// Its pose in the body's frame.
    pub offset: Pose,
    /// Around it, radius included, in the body's frame.
    pub bounds: OrientedBox,
    is_at_origin: bool,
}

impl Piece {
    pub fn new(item: Item, form: Arc<Form>, offset: Pose) -> Self {
        let bounds =
            OrientedBox { half: form.bounds.half.add_scalar(form.radius), ..form.bounds }.placed(&offset);
        Self { item, form, offset, bounds, is_at_origin: offset == Pose::identity() }
    }

    /// Its pose while the body is at `pose`.
    #[inline]
    pub fn pose(&self, pose: &Pose) -> Pose {
        if self.is_at_origin { *pose } else { pose.compose(&self.offset) }
    }
}

#[derive(Debug)]
pub(super) struct Group {
    pub pieces: Vec<Piece>,
    /// Over the pieces' bounds.
    pub tree: BoxTree,
    /// Both hold all the pieces, up to rounding.
    pub bounds: OrientedBox,
    pub sphere: Sphere,
    /// No point is farther from the body's origin.
    pub reach: f64,
}

impl Group {
    /// `None` if there are no pieces.
    pub fn new(pieces: Vec<Piece>) -> Option<Arc<Self>> {
        let corners = Vec::from_iter(pieces.iter().map(|piece| piece.bounds.corners()));
        let tree = BoxTree::over_boxes(corners.first().map(|_| &corners)?);
        let bounds = if let [only] = &pieces[..] { only.bounds } else { tree.root_box() };
        let center = Point::from(bounds.center);
        let farthest = |piece: &Piece| {
            let (from, form) = (piece.offset.unplace(&center), &piece.form);
            (from - form.sphere.center).norm() + form.sphere.radius + form.radius
        };
        let radius = pieces.iter().map(farthest).fold(0.0, f64::max).min(bounds.half.norm());
        let sphere = Sphere::new(center, radius * (1.0 + 1e-9));
        Some(Arc::new(Self { pieces, tree, bounds, sphere, reach: center.coords.norm() + sphere.radius }))
    }
}
