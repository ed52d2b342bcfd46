//! Windows and pictures of Osculate's queries.
