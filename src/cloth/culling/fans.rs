//! The faces around each vertex: the smallest patches, and the ones that hold most pairs.

use crate::geometry::tolerance::{UNDERFLOW, UNIT_ROUNDING};
use crate::{Point, Vector};

/// Fewer vertices than this are not worth a second thread.
const GRAIN: usize = 1024;

/// A face's corner, seen from its vertex.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::cloth) struct Wedge {
    /// Three times the face, plus the corner's place in it.
    corner: u32,
    next: u32,
    previous: u32,
}

impl Wedge {
    #[inline]
    pub fn face(&self) -> u32 {
        self.corner / 3
    }

    /// The face's two other vertices.
    #[inline]
    pub fn rim(&self) -> [u32; 2] {
        [self.next, self.previous]
    }
}

#[derive(Clone, Debug)]
pub(in crate::cloth) struct Fans {
    /// By vertex, and in order around it as far as each starts where another ends.
    wedges: Vec<Wedge>,
    starts: Vec<u32>,
}

impl Fans {
    pub fn new(faces: &[[u32; 3]], vertices: usize) -> Self {
        let mut fans = Self::unordered(faces, vertices);
        order_all(&mut fans.wedges, &fans.starts);
        fans
    }

    /// Enough to list the faces around a vertex.
    pub fn unordered(faces: &[[u32; 3]], vertices: usize) -> Self {
        let mut starts = vec![0u32; vertices + 1];
        for_each_wedge(faces, |vertex, _| starts[vertex] += 1);
        (1..starts.len()).for_each(|vertex| starts[vertex] += starts[vertex - 1]);
        let mut wedges = vec![Wedge::default(); starts[vertices] as usize];
        for_each_wedge(faces, |vertex, wedge| {
            starts[vertex] -= 1;
            wedges[starts[vertex] as usize] = wedge;
        });
        Self { wedges, starts }
    }

    #[inline]
    pub fn around(&self, vertex: usize) -> &[Wedge] {
        &self.wedges[self.starts[vertex] as usize..self.starts[vertex + 1] as usize]
    }

    /// The front-facing test for one fan: whether, seen along its mean normal, each wedge turns the
    /// same way and together they go round at most once.
    pub fn is_clear(&self, vertex: usize, vertices: &[Point], arms: &mut Vec<Vector>) -> bool {
        let fan = self.around(vertex);
        if fan.len() < 2 || fan.windows(2).any(|pair| pair[0].previous != pair[1].next) {
            return fan.len() < 2;
        }
        let arm = |to: u32| vertices[to as usize] - vertices[vertex];
        arms.clear();
        arms.push(arm(fan[0].next));
        let (mut direction, mut last, mut reach) = (Vector::zeros(), arms[0], arms[0].norm_squared());
        for wedge in fan {
            let next = arm(wedge.previous);
            direction += last.cross(&next);
            (last, reach) = (next, if reach > next.norm_squared() { reach } else { next.norm_squared() });
            arms.push(next);
        }
        let error = 32.0 * UNIT_ROUNDING * reach * direction.abs().sum() + UNDERFLOW;
        let across = direction.cross(&arms[0]);
        // A closed fan ends on its first arm, which is a whole turn and no more.
        let inner = 1..fan.len() - usize::from(fan[0].next == fan[fan.len() - 1].previous);
        let turns = |i: usize| arms[i].cross(&arms[i + 1]).dot(&direction) > error;
        let stops_short = |i: usize| (arms[i].dot(&across) > error) | (arms[i + 1].dot(&across) < -error);
        (0..fan.len()).fold(true, |all, i| all & turns(i)) & inner.fold(true, |all, i| all & stops_short(i))
    }

    /// For each half-edge, named by the corner that it leaves, one that runs the other way, or `u32::MAX`.
    pub(super) fn twins(&self, faces: usize) -> Vec<u32> {
        let mut twins = vec![u32::MAX; 3 * faces];
        for fan in (1..self.starts.len()).map(|end| self.around(end - 1)) {
            for (before, wedge) in fan.last().into_iter().chain(fan).zip(fan) {
                let (out, back) = (wedge.corner, before.face() * 3 + (before.corner + 2) % 3);
                let are_free = twins[out as usize] == u32::MAX && twins[back as usize] == u32::MAX;
                if before.previous == wedge.next && are_free {
                    (twins[out as usize], twins[back as usize]) = (back, out);
                }
            }
        }
        twins
    }
}

/// A face that repeats a vertex is in its fan once.
#[inline(always)]
fn for_each_wedge(faces: &[[u32; 3]], mut visit: impl FnMut(usize, Wedge)) {
    for (&[a, b, c], corner) in faces.iter().zip((0..).step_by(3)) {
        visit(a as usize, Wedge { corner, next: b, previous: c });
        if b != a {
            visit(b as usize, Wedge { corner: corner + 1, next: c, previous: a });
        }
        if c != a && c != b {
            visit(c as usize, Wedge { corner: corner + 2, next: a, previous: b });
        }
    }
}

fn order_all(wedges: &mut [Wedge], starts: &[u32]) {
    let place = |vertex: usize| (starts[vertex] - starts[0]) as usize;
    if starts.len() <= GRAIN {
        return (1..starts.len()).for_each(|end| order(&mut wedges[place(end - 1)..place(end)]));
    }
    let middle = starts.len() / 2;
    let (low, high) = wedges.split_at_mut(place(middle));
    rayon::join(|| order_all(low, &starts[..=middle]), || order_all(high, &starts[middle..]));
}

fn order(fan: &mut [Wedge]) {
    // In an open fan, all but the first and the last arm cancel.
    let ends = fan.iter().fold(0, |ends, wedge| ends ^ wedge.next ^ wedge.previous);
    let is_first = |wedge: &Wedge| fan.iter().all(|other| other.previous != wedge.next);
    if ends != 0
        && let Some(first) = fan.iter().position(is_first)
    {
        fan.swap(0, first);
    }
    for place in 1..fan.len().saturating_sub(1) {
        let arm = fan[place - 1].previous;
        let found = (place..fan.len()).fold(place, |found, k| if fan[k].next == arm { k } else { found });
        fan.swap(place, found);
    }
}
