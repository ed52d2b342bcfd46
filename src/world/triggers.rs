//! What enters and leaves the bodies that are triggers.

use serde::Serialize;

use super::body::touching_where;
use super::{Body, BroadPhase, Role};
use crate::Result;

/// A body has entered or left a trigger.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Crossing {
    /// The trigger's index.
    pub trigger: usize,
    /// The body's index.
    pub body: usize,
    /// Whether it touches the trigger now.
    pub entered: bool,
}

/// Remembers what touches each body whose role is [`Role::Trigger`]. Triggers ignore each other.
#[derive(Clone, Debug, Default)]
pub struct Triggers {
    broad: BroadPhase,
    /// Each trigger and body that touch, in order.
    inside: Vec<[usize; 2]>,
}

impl Triggers {
    /// What has changed since the last call: those that left, then those that entered, each in order.
    ///
    /// A body is known by its index, and one that is gone has left. Only the present places count, so a
    /// body that passes right through between two calls is not seen: [`sweep`](crate::continuous::sweep) sees it.
    pub fn update(&mut self, bodies: &[Body<'_>]) -> Result<Vec<Crossing>> {
        let mut now =
            touching_where(&mut self.broad, bodies, |a, b| (a == Role::Trigger) != (b == Role::Trigger))?;
        now.iter_mut().filter(|pair| bodies[pair[1]].role == Role::Trigger).for_each(|pair| pair.reverse());
        now.sort_unstable();
        let mut crossings = Vec::new();
        for (pairs, others, entered) in [(&self.inside, &now, false), (&now, &self.inside, true)] {
            let changed = pairs.iter().filter(|pair| others.binary_search(pair).is_err());
            crossings.extend(changed.map(|&[trigger, body]| Crossing { trigger, body, entered }));
        }
        self.inside = now;
        Ok(crossings)
    }
}
