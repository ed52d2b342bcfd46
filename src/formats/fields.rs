//! Words and numbers in text, parsed straight from its bytes.

use super::fault::{Fault, Parsed, quoted, refuse, require};
use crate::Point;

/// A cursor over fields that blanks separate. A `#` where a field would start ends them.
#[derive(Clone, Copy)]
pub(super) struct Fields<'a>(&'a [u8]);

#[inline]
fn is_blank(byte: u8) -> bool {
    byte <= b' '
}

#[inline]
fn ends_field(rest: &[u8]) -> bool {
    rest.first().is_none_or(|&byte| is_blank(byte) || byte == b'#')
}

impl<'a> Fields<'a> {
    #[inline]
    pub fn new(text: &'a [u8]) -> Self {
        Self(text)
    }

    /// What has not been read.
    #[inline]
    pub fn rest(&self) -> &'a [u8] {
        self.0
    }

    /// Skips blanks, and says whether no field is left.
    #[inline]
    pub fn is_done(&mut self) -> bool {
        while let [first, rest @ ..] = self.0 {
            if !is_blank(*first) {
                return *first == b'#';
            }
            self.0 = rest;
        }
        true
    }

    #[inline]
    pub fn word(&mut self) -> Option<&'a [u8]> {
        if self.is_done() {
            return None;
        }
        let length = self.0.iter().position(|&byte| is_blank(byte)).unwrap_or(self.0.len());
        let (word, rest) = self.0.split_at(length);
        self.0 = rest;
        Some(word)
    }

    #[inline]
    pub fn number(&mut self) -> Parsed<f64> {
        self.is_done();
        match fast_float2::parse_partial(self.0) {
            Ok((value, length)) if self.0.get(length).is_none_or(|&byte| is_blank(byte)) => {
                self.0 = &self.0[length..];
                Ok(value)
            }
            _ => self.unusual_number(),
        }
    }

    /// A number with a decimal comma, as exporters print it in the user's locale (none of them groups
    /// thousands), one that a comment follows with no space, or Microsoft's spelling of NaN or infinity.
    #[cold]
    fn unusual_number(&mut self) -> Parsed<f64> {
        const NOT_FINITE: [&str; 5] = ["1.#QNAN", "1.#SNAN", "1.#IND", "1.#INF", "nan("];
        let word = { *self }.word().unwrap_or_default();
        let unsigned = word.strip_prefix(b"-").unwrap_or(word);
        if NOT_FINITE.iter().any(|start| unsigned.starts_with(start.as_bytes())) {
            self.word();
            return Ok(f64::NAN);
        }
        let digits = word.split(|&byte| byte == b'#').next().unwrap_or_default();
        let with_point: Vec<u8> = digits.iter().map(|&byte| if byte == b',' { b'.' } else { byte }).collect();
        let value = fast_float2::parse(with_point).map_err(|_| self.unexpected("a number"))?;
        self.0 = &self.0[digits.len()..];
        Ok(value)
    }

    #[inline]
    pub fn point(&mut self) -> Parsed<Point> {
        Ok(Point::new(self.number()?, self.number()?, self.number()?))
    }

    /// The whole number at the cursor, and what follows it.
    #[inline]
    fn leading_integer(&mut self) -> Option<(i64, &'a [u8])> {
        self.is_done();
        let (sign, digits) = match self.0 {
            [b'-', rest @ ..] => (-1, rest),
            [b'+', rest @ ..] => (1, rest),
            all => (1, all),
        };
        let (mut value, mut rest) = (0_i64, digits);
        while let [digit @ b'0'..=b'9', after @ ..] = rest {
            value = value.wrapping_mul(10).wrapping_add(i64::from(digit - b'0'));
            rest = after;
        }
        // Eighteen digits cannot have wrapped.
        (1..=18).contains(&(digits.len() - rest.len())).then(|| (sign * value, rest))
    }

    /// A whole number. Scripts that print from one array of floats write `3.0` or `3e+00`.
    #[inline]
    pub fn integer(&mut self) -> Parsed<i64> {
        if let Some((value, rest)) = self.leading_integer().filter(|(_, rest)| ends_field(rest)) {
            self.0 = rest;
            return Ok(value);
        }
        let before = *self;
        match self.number() {
            Ok(value) if value.fract() == 0.0 && value.abs() < 1e18 => Ok(value as i64),
            _ => Err(before.unexpected("a whole number")),
        }
    }

    /// The first number of a field such as `7/2/5`.
    #[inline]
    pub fn integer_before_slash(&mut self) -> Parsed<i64> {
        match self.leading_integer() {
            Some((value, rest)) if ends_field(rest) => {
                self.0 = rest;
                Ok(value)
            }
            Some((value, rest @ [b'/', ..])) => {
                self.0 = rest;
                self.word();
                Ok(value)
            }
            _ => self.integer(),
        }
    }

    #[inline]
    pub fn count(&mut self) -> Parsed<usize> {
        let value = self.integer()?;
        let Ok(count) = usize::try_from(value) else { refuse!("{value} cannot be a count") };
        Ok(count)
    }

    #[cold]
    fn unexpected(mut self, wanted: &str) -> Fault {
        Fault::new(match self.word() {
            Some(word) => format!("expected {wanted}, found {}", quoted(word)),
            None => format!("expected {wanted}, but the line ends"),
        })
    }
}

/// Checks an index that counts from 0.
#[inline]
pub(super) fn vertex_index(index: i64, vertices: usize) -> Parsed<u32> {
    require!(
        usize::try_from(index).is_ok_and(|index| index < vertices),
        "a face uses vertex {index}, but there are {vertices} vertices, counted from 0"
    );
    Ok(index as u32)
}
