//! Real roots of exact polynomials, and exact signs at them, by Sturm's theorem.

use arrayvec::ArrayVec;

use super::polynomial::Polynomial;
use crate::geometry::exact::Exact;
use crate::geometry::tolerance::EXACT_TIME_STEP;

/// A time that is known exactly.
pub(super) enum Instant<'a> {
    At(&'a Exact),
    /// The only root of a polynomial between two times. It is simple, and neither time is a root.
    Root(&'a Polynomial, &'a Exact, &'a Exact),
}

impl Instant<'_> {
    pub fn sign_of(&self, polynomial: &Polynomial) -> i8 {
        match *self {
            Self::At(time) => polynomial.sign_at(time),
            Self::Root(defining, from, to) => polynomial.steady_sign(from, to).unwrap_or_else(|| {
                // The quotient has one pole at most, and jumps up there if its two parts agree in sign.
                let rest = polynomial.divided_by(defining).1;
                Remainders::new(defining.clone(), rest).cauchy_index(from, to) * defining.sign_at(to)
            }),
        }
    }

    /// A float that is no later, and earlier by about [`EXACT_TIME_STEP`] at most.
    fn rounded_down(&self) -> f64 {
        let (defining, from, to) = match *self {
            Self::At(time) => return time.rounded_down(),
            Self::Root(defining, from, to) => (defining, from, to),
        };
        let (mut low, mut high) = (from.rounded_down(), to.rounded_down());
        let side = defining.sign_at(from);
        while high - low > EXACT_TIME_STEP {
            let middle = 0.5 * (low + high);
            match defining.sign_at(&middle.into()) {
                0 => return middle,
                sign if sign == side => low = middle,
                _ => high = middle,
            }
        }
        low
    }
}

/// Euclid's algorithm with each remainder negated. The last entry is the greatest common divisor.
struct Remainders(ArrayVec<Polynomial, 4>);

impl Remainders {
    /// `second` has the lower degree.
    fn new(first: Polynomial, second: Polynomial) -> Self {
        let (mut chain, mut next) = (ArrayVec::from_iter([first]), second);
        while !next.is_zero() {
            let rest = match next.is_constant() {
                true => Polynomial::default(),
                false => chain[chain.len() - 1].divided_by(&next).1.negated(),
            };
            chain.push(std::mem::replace(&mut next, rest));
        }
        Self(chain)
    }

    /// How often `second / first` jumps up through a pole, less how often down. If `second` is the
    /// derivative, that is the number of roots.
    fn cauchy_index(&self, from: &Exact, to: &Exact) -> i8 {
        let changes = |time| {
            let signs: ArrayVec<i8, 4> =
                self.0.iter().map(|p| p.sign_at(time)).filter(|&sign| sign != 0).collect();
            signs.windows(2).filter(|pair| pair[0] != pair[1]).count() as i8
        };
        changes(from) - changes(to)
    }
}

/// The first root that `accept` takes, from `from` to `to` inclusive, rounded down. A constant has none.
pub(super) fn first_root(
    polynomial: &Polynomial,
    from: &Exact,
    to: &Exact,
    accept: &dyn Fn(&Instant) -> bool,
) -> Option<f64> {
    if polynomial.steady_sign(from, to).is_some() {
        return None;
    }
    let offer = |instant: Instant| accept(&instant).then(|| instant.rounded_down());
    let without = |root: &Exact| polynomial.divided_by(&Polynomial::line(-root.clone(), 1.0.into())).0;
    if polynomial.sign_at(from) == 0 {
        return offer(Instant::At(from)).or_else(|| first_root(&without(from), from, to, accept));
    }
    if polynomial.sign_at(to) == 0 {
        return first_root(&without(to), from, to, accept).or_else(|| offer(Instant::At(to)));
    }
    let chain = Remainders::new(polynomial.clone(), polynomial.derivative());
    let repeated = &chain.0[chain.0.len() - 1];
    if !repeated.is_constant() {
        return first_root(&polynomial.divided_by(repeated).0, from, to, accept);
    }
    // The roots are distinct, so halving parts them in the end. Only a span that parts them recurses.
    let (mut from, mut to) = (from.clone(), to.clone());
    let count = chain.cauchy_index(&from, &to);
    if count < 2 {
        return if count == 1 { offer(Instant::Root(polynomial, &from, &to)) } else { None };
    }
    loop {
        let middle = (from.clone() + to.clone()) * Exact::from(0.5);
        match (polynomial.sign_at(&middle) != 0).then(|| chain.cauchy_index(&from, &middle)) {
            Some(0) => from = middle,
            Some(early) if early == count => to = middle,
            _ => {
                let early = first_root(polynomial, &from, &middle, accept);
                return early.or_else(|| first_root(polynomial, &middle, &to, accept));
            }
        }
    }
}
