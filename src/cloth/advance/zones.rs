//! The fail-safe: impact zones (Provot 1997). The vertices of pairs that still come too near are joined into zones,
//! and a zone moves by one translation, which keeps every distance within it. A free zone keeps its momentum. One that
//! meets an obstacle or a pinned vertex is anchored, and moves with that.

use super::trial::Trial;
use crate::Vector;
use crate::cloth::pairs::Candidate;

#[derive(Default)]
struct Zone {
    members: Vec<u32>,
    anchor: Option<Vector>,
}

pub(super) struct Zones {
    zones: Vec<Zone>,
    /// For each vertex of the cloth.
    zone_of: Vec<Option<u32>>,
}

impl Zones {
    pub fn new(vertices: usize) -> Self {
        Self { zones: Vec::new(), zone_of: vec![None; vertices] }
    }

    /// How many vertices are in a zone.
    pub fn held(&self) -> usize {
        self.zones.iter().map(|zone| zone.members.len()).sum()
    }

    /// Puts the free vertices of each pair in one zone, and moves the zones. False if that changes nothing, which
    /// needs an anchor that moves: a zone that stands still has no pair that comes too near.
    pub fn absorb<'a>(
        &mut self,
        pairs: impl Iterator<Item = &'a Candidate> + Clone,
        trial: &mut Trial,
    ) -> bool {
        let mut has_changed = pairs.clone().fold(false, |changed, pair| self.join(pair, trial) | changed);
        if !has_changed {
            // Within a free zone, only the rounding of the translation can have cost a gap.
            for zone in pairs.flat_map(|pair| pair.corners).filter_map(|v| *self.zone_of.get(v as usize)?) {
                let anchor = &mut self.zones[zone as usize].anchor;
                has_changed |= anchor.is_none();
                anchor.get_or_insert_default();
            }
        }
        for Zone { members, anchor } in &self.zones {
            let masses = || members.iter().map(|&vertex| (vertex, 1.0 / trial.inverse_mass(vertex)));
            let travel = anchor.unwrap_or_else(|| {
                let momentum: Vector = masses().map(|(vertex, mass)| trial.travel(vertex) * mass).sum();
                momentum / masses().map(|(_, mass)| mass).sum::<f64>()
            });
            for &vertex in members {
                trial.cloth[vertex as usize] = trial.paths.start[vertex as usize] + travel;
            }
        }
        has_changed
    }

    /// The last resort: one zone that stands still.
    pub fn hold(&mut self, members: Vec<u32>, trial: &mut Trial) {
        for &vertex in &members {
            trial.cloth[vertex as usize] = trial.paths.start[vertex as usize];
            self.zone_of[vertex as usize] = Some(0);
        }
        self.zones = vec![Zone { members, anchor: Some(Vector::zeros()) }];
    }

    /// Says whether a zone has grown or been anchored.
    fn join(&mut self, pair: &Candidate, trial: &Trial) -> bool {
        let (mut whole, mut anchor, mut has_changed) = (None, None, false);
        for vertex in pair.corners {
            if trial.inverse_mass(vertex) == 0.0 {
                anchor = faster(anchor, Some(trial.travel(vertex)));
                continue;
            }
            let own = *self.zone_of[vertex as usize].get_or_insert_with(|| {
                has_changed = true;
                self.zones.push(Zone { members: vec![vertex], anchor: None });
                self.zones.len() as u32 - 1
            });
            has_changed |= whole.is_some_and(|other| other != own);
            whole = Some(whole.map_or(own, |other| self.merge(own, other)));
        }
        let Some(zone) = whole.map(|zone| &mut self.zones[zone as usize]) else { return false };
        has_changed |= zone.anchor.is_none() && anchor.is_some();
        zone.anchor = zone.anchor.or(anchor);
        has_changed
    }

    /// Moves the smaller of two zones into the larger, which it returns.
    fn merge(&mut self, one: u32, other: u32) -> u32 {
        let size = |zone: u32| self.zones[zone as usize].members.len();
        let (small, large) = if size(one) < size(other) { (one, other) } else { (other, one) };
        if small != large {
            let Zone { members, anchor } = std::mem::take(&mut self.zones[small as usize]);
            members.iter().for_each(|&vertex| self.zone_of[vertex as usize] = Some(large));
            let zone = &mut self.zones[large as usize];
            zone.members.extend(members);
            zone.anchor = faster(zone.anchor, anchor);
        }
        large
    }
}

fn faster(one: Option<Vector>, other: Option<Vector>) -> Option<Vector> {
    one.into_iter().chain(other).max_by(|a, b| a.norm_squared().total_cmp(&b.norm_squared()))
}
