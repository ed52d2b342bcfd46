//! Grows a robot's spheres from one for each link, giving each next few to the part that gains most by them.
//!
//! The objective is the cost of the [near misses](super::near_misses) plus that of each link's
//! [waste](super::clutter). A part *offers* the best of a few drafts with more spheres, each steered away from its
//! neighbours' spheres as they now are. The offer with the most gain for each sphere is taken, as in the lazy greedy
//! method (Minoux 1978). Only the last steps look at the budget, so a larger one follows the same sequence
//! until near that end; and a draft that blocks noticeably more of the sampled poses than the last is refused.

use rayon::prelude::*;

use super::clutter::clutter;
use super::near_misses::{Blocking, NearMisses};
use super::options::RobotPackOptions;
use super::parts::{Part, Parts};
use super::survey::Survey;
use crate::pack::{Draft, Drafter, KeepOut, Variation};
use crate::random::mix;
use crate::robot::Robot;
use crate::robot::names::of_link;
use crate::robot::sphere_checker::{LinkSpheres, SphereChecker};
use crate::{Result, Sphere};

/// The near misses are found anew, and every part is heard again, when the spheres have grown by this factor.
const ROUND: f64 = 1.3;

/// Growth ends after this many rounds in a row in which no part gains by more spheres.
const BARREN_ROUNDS: usize = 2;

/// The random poses of a survey, for each sphere of an average link and each step of effort.
const POSES_PER_SPHERE: usize = 800;

/// In the end there are this many more surveys. After each, the parts rearrange their spheres once for each step of effort.
const LAST_SURVEYS: usize = 2;

/// An offer tries this many more spheres, or this many eighths more, but at most a quarter more and `LOOKAHEAD`.
const STEPS: [usize; 5] = [1, 2, 4, 7, 12];
const LOOKAHEAD: usize = 12;

/// An offer that others' steps have left less than this fraction of its gain is made anew.
const STALE: f64 = 0.7;

/// Successive variations weigh the keep-outs by these factors.
const STRICTNESS: [f64; 3] = [1.0, 3.0, 0.3];

/// When the aim is a fraction of blocked poses, waste counts only this much, so that few spheres reach it.
const WASTE_FOR_A_SHARE: f64 = 0.05;

/// A part on its way.
struct Growing<'a> {
    part: &'a Part<'a>,
    drafter: Drafter<'a>,
    /// What a unit of waste costs, on all its links together.
    density: f64,
    /// What stands by it in every pose.
    fixtures: Vec<KeepOut>,
}

/// A draft for a part, and by how much it lowered the objective when it was made.
struct Offer {
    draft: Draft,
    gain: f64,
    /// The clock at that time.
    clock: u64,
}

pub(super) struct Growth<'a> {
    robot: &'a Robot,
    options: &'a RobotPackOptions,
    parts: &'a Parts<'a>,
    growing: Vec<Growing<'a>>,
    drafts: Vec<Draft>,
    offers: Vec<Option<Offer>>,
    /// The drafts' spheres on the robot, and what finds their near misses. Without it only waste counts.
    steering: Option<(SphereChecker<'a>, Survey<'a>)>,
    misses: NearMisses,
    /// The count of spheres at which the next round begins.
    next_round: usize,
    /// Counts the changes, to give each variation a seed of its own.
    clock: u64,
}

impl<'a> Growth<'a> {
    pub fn new(
        robot: &'a Robot,
        parts: &'a Parts<'a>,
        survey: Option<Survey<'a>>,
        options: &'a RobotPackOptions,
    ) -> Result<Self> {
        let clutter = clutter(robot, survey.is_some());
        let weight = if options.max_blocked.is_some() { WASTE_FOR_A_SHARE } else { 1.0 };
        let start = |(index, part): (usize, &'a Part<'a>)| {
            options.progress.report("preparing the links", index, parts.parts.len())?;
            let mut growing = Growing {
                part,
                drafter: Drafter::new(part.mesh),
                density: part.links.iter().map(|&link| weight * clutter[link].density).sum(),
                fixtures: part.links.iter().flat_map(|&link| &clutter[link].fixtures).copied().collect(),
            };
            let draft = growing.first(options.seed);
            Ok((growing, draft))
        };
        let started: Vec<_> =
            parts.parts.par_iter().enumerate().with_max_len(1).map(start).collect::<Result<_>>()?;
        let (growing, drafts): (Vec<_>, Vec<_>) = started.into_iter().unzip();
        let spheres =
            Vec::from_iter(growing.iter().zip(&drafts).map(|(growing, draft)| growing.spheres(draft)));
        let steering = survey.map(|survey| (SphereChecker::new(robot, &parts.by_link(&spheres)), survey));
        let (offers, misses) = (Vec::new(), NearMisses::default());
        Ok(Self { robot, options, parts, growing, drafts, offers, steering, misses, next_round: 0, clock: 0 })
    }

    /// The number of spheres on the robot.
    pub fn count(&self) -> usize {
        let drafted =
            self.parts.parts.iter().zip(&self.drafts).map(|(part, draft)| part.links.len() * draft.count());
        drafted.chain(self.parts.balls.iter().map(Vec::len)).sum()
    }

    /// The drafts on the robot, unless only waste counts.
    pub fn checker(&self) -> Option<&SphereChecker<'a>> {
        self.steering.as_ref().map(|(checker, _)| checker)
    }

    /// Adds a few spheres within `budget`. False if there is no room, or no gain.
    pub fn step(&mut self, budget: usize) -> Result<bool> {
        let (count, mut barren) = (self.count(), 0);
        let room = budget - count;
        self.options.progress.report("placing spheres", count, budget)?;
        let has_room = |part: &Part<'_>| part.count.is_none() && part.links.len() <= room;
        while barren < BARREN_ROUNDS && self.parts.parts.iter().any(has_room) {
            if count >= self.next_round {
                self.survey()?;
                self.rearrange()?;
                self.offers =
                    (0..self.drafts.len()).into_par_iter().map(|part| self.offer(part, room)).collect();
                self.next_round = (ROUND * count as f64) as usize + 1;
            }
            let offers = self.offers.iter().enumerate();
            let rates = offers.filter_map(|(part, offer)| Some((self.rate(part, offer.as_ref()?), part)));
            let best = rates.max_by(|a, b| a.0.total_cmp(&b.0));
            let Some((part, Offer { draft, gain, clock })) =
                best.and_then(|(_, part)| Some((part, self.offers[part].take()?)))
            else {
                (barren, self.next_round) = (barren + 1, 0);
                continue;
            };
            let added = self.added(part, &draft);
            if added <= room && (clock == self.clock || self.gain(part, &draft) >= STALE * gain) {
                self.accept(part, draft);
                self.offers[part] = self.offer(part, room - added);
                return Ok(true);
            }
            self.offers[part] = self.offer(part, room);
        }
        Ok(false)
    }

    /// Each link's spheres, fitted to its true surface and proven. Growth may go on afterwards.
    pub fn finish(&mut self) -> Result<Vec<Vec<Sphere>>> {
        for _ in 0..LAST_SURVEYS {
            self.survey()?;
            (0..self.options.effort).try_for_each(|_| self.rearrange())?;
        }
        let jobs = (&mut self.growing, &self.drafts).into_par_iter();
        let exact: Vec<Draft> = jobs.map(|(growing, draft)| growing.drafter.on_true_surface(draft)).collect();
        exact.into_iter().enumerate().for_each(|(part, draft)| self.accept(part, draft));
        self.improve(|_| vec![None])?;
        self.next_round = 0;
        let prove = |(growing, draft): (&Growing<'_>, &Draft)| {
            let spheres = growing.drafter.prove(draft, growing.part.margin, &self.options.progress);
            spheres.map_err(|error| of_link(self.robot.links[growing.part.links[0]].name(), error))
        };
        let proven: Vec<Result<_>> = (&self.growing, &self.drafts).into_par_iter().map(prove).collect();
        Ok(self.parts.by_link(&proven.into_iter().collect::<Result<Vec<_>>>()?))
    }

    /// Finds the near misses of the spheres as they now are, and gives each part a surface that suits its count.
    fn survey(&mut self) -> Result<()> {
        let jobs = (&mut self.growing, &self.drafts).into_par_iter();
        jobs.for_each(|(growing, draft)| growing.drafter.coarsen(2 * draft.count()));
        if let Some((checker, survey)) = &self.steering {
            let poses = POSES_PER_SPHERE * usize::from(self.options.effort) * self.count();
            let poses = poses / self.robot.links_to_cover().count().max(1);
            self.misses = survey.run(checker, poses, &self.options.progress)?;
        }
        Ok(())
    }

    /// Lets each part move the spheres that it has.
    fn rearrange(&mut self) -> Result<()> {
        let trials = self.trials();
        self.improve(|count| [vec![None], vec![Some(count); if count > 1 { trials } else { 0 }]].concat())
    }

    /// Takes each part's best variation with these `counts`, if it still gains after those of the parts before it.
    fn improve(&mut self, counts: impl Fn(usize) -> Vec<Option<usize>> + Sync) -> Result<()> {
        let parts = self.drafts.len();
        let best = |(part, draft): (usize, &Draft)| {
            self.options.progress.report("moving spheres", part, parts)?;
            Ok(self.best_variation(part, draft, &self.keep_outs(part), &counts(draft.count())))
        };
        let found: Vec<_> =
            self.drafts.par_iter().enumerate().with_max_len(1).map(best).collect::<Result<_>>()?;
        for (part, found) in found.into_iter().enumerate() {
            if let Some((draft, _)) = found
                && self.gain(part, &draft) > 0.0
            {
                self.accept(part, draft);
            }
        }
        self.clock += 1;
        Ok(())
    }

    /// The part's best use of at most `room` more spheres. It looks some steps ahead, since a second sphere may
    /// gain nothing where a fifth gains much, as on a disk.
    fn offer(&self, part: usize, room: usize) -> Option<Offer> {
        let (Part { links, count: fixed, .. }, draft) = (&self.parts.parts[part], &self.drafts[part]);
        let most = draft.count() + (room / links.len()).min(LOOKAHEAD + draft.count() / 4);
        if fixed.is_some() || most == draft.count() {
            return None;
        }
        let (keep_outs, now) = (self.keep_outs(part), self.cost(part, draft));
        let (mut last, mut offers) = (draft.clone(), Vec::new());
        for growth in STEPS {
            let count = most.min(draft.count() + growth.max(draft.count() * growth / 8));
            if count > last.count() {
                let counts = vec![Some(count); self.trials()];
                let Some((next, then)) = self.best_variation(part, &last, &keep_outs, &counts) else { break };
                offers.push(Offer { draft: next.clone(), gain: now.gain(then), clock: self.clock });
                last = next;
            }
        }
        offers.retain(|offer| offer.gain > 0.0 && offer.draft.count() > draft.count());
        offers.into_iter().max_by(|a, b| self.rate(part, a).total_cmp(&self.rate(part, b)))
    }

    /// What the part's spheres should keep out of, with penalties in the unit of its waste.
    fn keep_outs(&self, part: usize) -> Vec<KeepOut> {
        let growing = &self.growing[part];
        let near = self.checker().map(|checker| self.misses.keep_outs(&growing.part.links, checker));
        let near = near
            .into_iter()
            .flatten()
            .map(|KeepOut { ball, area }| KeepOut { ball, area: area / growing.density });
        let with_margin = |KeepOut { ball, area }| KeepOut {
            ball: Sphere::new(ball.center, ball.radius + growing.part.margin),
            area,
        };
        near.chain(growing.fixtures.iter().copied()).map(with_margin).collect()
    }

    /// Of the variations of `draft` with these `counts`, the one that costs least.
    fn best_variation(
        &self,
        part: usize,
        draft: &Draft,
        keep_outs: &[KeepOut],
        counts: &[Option<usize>],
    ) -> Option<(Draft, Blocking)> {
        let seed = mix(mix(self.options.seed ^ mix(self.clock)) ^ (part << 32 | draft.count()) as u64);
        let variation = |(&count, k): (&Option<usize>, usize)| {
            let strictness = STRICTNESS[(k + self.clock as usize) % STRICTNESS.len()];
            Variation { count, strictness, seed: seed ^ k as u64 }
        };
        let variations = Vec::from_iter(counts.iter().zip(0..).map(variation));
        let drafts = self.growing[part].drafter.vary(draft, keep_outs, &variations);
        let costs: Vec<Blocking> = drafts.par_iter().map(|draft| self.cost(part, draft)).collect();
        drafts.into_iter().zip(costs).min_by(|a, b| a.1.cost.total_cmp(&b.1.cost))
    }

    /// The variations of each kind that are tried at once.
    fn trials(&self) -> usize {
        1 << (self.options.effort - 1)
    }

    /// By how much `draft` would lower the objective.
    fn gain(&self, part: usize, draft: &Draft) -> f64 {
        self.cost(part, &self.drafts[part]).gain(self.cost(part, draft))
    }

    /// An offer's gain for each sphere that it adds.
    fn rate(&self, part: usize, offer: &Offer) -> f64 {
        offer.gain / self.added(part, &offer.draft) as f64
    }

    /// The terms of the objective that depend on the part, if it had this `draft`.
    fn cost(&self, part: usize, draft: &Draft) -> Blocking {
        let (growing, links) = (&self.growing[part], &self.parts.parts[part].links);
        let blocking = self.checker().map_or_else(Blocking::default, |checker| {
            let own = Vec::from_iter(self.on_links(part, draft));
            self.misses
                .blocking(links, |link| links.binary_search(&link).map_or(checker.link(link), |k| &own[k]))
        });
        Blocking { cost: blocking.cost + growing.density * growing.waste(draft), ..blocking }
    }

    /// The spheres that each of the part's links would have.
    fn on_links(&self, part: usize, draft: &Draft) -> impl Iterator<Item = LinkSpheres> + use<'a> {
        let (parts, spheres) = (self.parts, self.growing[part].spheres(draft));
        parts.parts[part]
            .links
            .iter()
            .map(move |&link| LinkSpheres::new([&parts.balls[link][..], &spheres].concat()))
    }

    /// The spheres that `draft` adds to the robot.
    fn added(&self, part: usize, draft: &Draft) -> usize {
        (draft.count() - self.drafts[part].count()) * self.parts.parts[part].links.len()
    }

    fn accept(&mut self, part: usize, draft: Draft) {
        let spheres = self.parts.parts[part].links.iter().zip(self.on_links(part, &draft));
        if let Some((checker, _)) = &mut self.steering {
            spheres.for_each(|(&link, spheres)| checker.set_link(link, spheres));
        }
        self.drafts[part] = draft;
        self.clock += 1;
    }
}

impl Growing<'_> {
    /// One sphere, or as many as are fixed.
    fn first(&mut self, seed: u64) -> Draft {
        let (mut draft, fixed) = (self.drafter.first(), self.part.count.unwrap_or(1));
        self.drafter.coarsen(fixed);
        while draft.count() < fixed {
            let count = Some(fixed.min(draft.count() * 3 / 2 + 1));
            let grown = self
                .drafter
                .vary(&draft, &self.fixtures, &[Variation { count, strictness: 1.0, seed }])
                .pop();
            let Some(grown) = grown.filter(|grown| grown.count() > draft.count()) else { break };
            draft = grown;
        }
        draft
    }

    fn spheres(&self, draft: &Draft) -> Vec<Sphere> {
        self.drafter.spheres(draft, self.part.margin)
    }

    /// The volume of the union, which differs from the waste by a constant, and what reaching into the fixtures counts as.
    fn waste(&self, draft: &Draft) -> f64 {
        if self.fixtures.is_empty() {
            return draft.volume;
        }
        let spheres = LinkSpheres::new(self.spheres(draft));
        let penalty = |KeepOut { ball, area }: &KeepOut| Some(-area * spheres.gap_below(ball, 0.0)?);
        draft.volume + self.fixtures.iter().filter_map(penalty).sum::<f64>()
    }
}
