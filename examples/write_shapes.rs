//! Writes each built-in shape to `data/NAME.obj`.

use osculate::{formats, shapes};

fn main() -> osculate::Result<()> {
    for name in shapes::BUILTIN_NAMES {
        let path = format!("{}/data/{name}.obj", env!("CARGO_MANIFEST_DIR"));
        formats::write_mesh(&path, &shapes::builtin(name)?)?;
        println!("wrote {path}");
    }
    Ok(())
}
