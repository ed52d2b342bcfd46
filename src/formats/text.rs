//! Where bytes become text. A file is UTF-8, or UTF-16 with a byte-order mark.

use std::borrow::Cow;
use std::io::Read;

/// The text after any byte-order mark, with U+FFFD in place of bytes that encode no character.
pub fn decode_text(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// The same rule for a file that is parsed as a stream of bytes. Only UTF-16 is changed, so the binary
/// body of a PLY or GLB file passes through.
pub(super) fn decode_stream(source: impl Read) -> impl Read {
    encoding_rs_io::DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source)
}
