//! The faces around each vertex: the smallest patches, and the ones that hold most pairs.

use foldhash::{HashMap, HashSet};

use crate::geometry::tolerance::{UNDERFLOW, UNIT_ROUNDING};
use crate::{Point, Vector};

/// Fewer vertices than this are not worth a second thread.
const GRAIN: usize = 1024;

/// Up to this many wedges, a linear search for each next one is quicker than a table.
const FEW_WEDGES: usize = 32;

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
    /// same way and together they go round at most once. `spokes` is scratch space for the edges at the vertex.
    ///
    /// Each sign is that of a triple product of two spokes and the direction, and must exceed its rounding error.
    pub fn is_clear(&self, vertex: usize, vertices: &[Point], spokes: &mut Vec<Vector>) -> bool {
        let fan = self.around(vertex);
        if fan.len() < 2 || fan.windows(2).any(|pair| pair[0].previous != pair[1].next) {
            return fan.len() < 2;
        }
        let spoke = |to: u32| vertices[to as usize] - vertices[vertex];
        spokes.clear();
        spokes.push(spoke(fan[0].next));
        let (mut direction, mut last, mut longest_squared) =
            (Vector::zeros(), spokes[0], spokes[0].norm_squared());
        for wedge in fan {
            let next = spoke(wedge.previous);
            direction += last.cross(&next);
            (last, longest_squared) = (
                next,
                if longest_squared > next.norm_squared() { longest_squared } else { next.norm_squared() },
            );
            spokes.push(next);
        }
        let error = 32.0 * UNIT_ROUNDING * longest_squared * direction.abs().sum() + UNDERFLOW;
        let across = direction.cross(&spokes[0]);
        // A closed fan ends on its first spoke, which is a whole turn and no more.
        let inner = 1..fan.len() - usize::from(fan[0].next == fan[fan.len() - 1].previous);
        let turns = |i: usize| spokes[i].cross(&spokes[i + 1]).dot(&direction) > error;
        let avoids_first_spoke =
            |i: usize| (spokes[i].dot(&across) > error) | (spokes[i + 1].dot(&across) < -error);
        (0..fan.len()).fold(true, |all, i| all & turns(i))
            & inner.fold(true, |all, i| all & avoids_first_spoke(i))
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

/// Puts each wedge after the one that ends where it starts, if the fan is one such chain.
fn order(fan: &mut [Wedge]) {
    if fan.len() > FEW_WEDGES {
        return order_by_table(fan);
    }
    // In an open fan, all but the first and the last spoke cancel.
    let ends = fan.iter().fold(0, |ends, wedge| ends ^ wedge.next ^ wedge.previous);
    let is_first = |wedge: &Wedge| fan.iter().all(|other| other.previous != wedge.next);
    if ends != 0
        && let Some(first) = fan.iter().position(is_first)
    {
        fan.swap(0, first);
    }
    for place in 1..fan.len().saturating_sub(1) {
        let spoke = fan[place - 1].previous;
        let found = (place..fan.len()).fold(place, |found, k| if fan[k].next == spoke { k } else { found });
        fan.swap(place, found);
    }
}

#[cold]
fn order_by_table(fan: &mut [Wedge]) {
    let ends: HashSet<u32> = fan.iter().map(|wedge| wedge.previous).collect();
    let mut by_start: HashMap<u32, Wedge> = fan.iter().map(|wedge| (wedge.next, *wedge)).collect();
    let first = fan.iter().find(|wedge| !ends.contains(&wedge.next)).unwrap_or(&fan[0]);
    let chain = std::iter::successors(by_start.remove(&first.next), |wedge| by_start.remove(&wedge.previous));
    let chain: Vec<Wedge> = chain.collect();
    if chain.len() == fan.len() {
        fan.copy_from_slice(&chain);
    }
}
