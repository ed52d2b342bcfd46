//! Spheres by link, as JSON.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;
use serde_json::json;

use super::text::Text;
use crate::robot::SphereModel;
use crate::{Result, Sphere};

#[derive(Deserialize)]
struct ModelJson {
    format: Option<String>,
    version: Option<f64>,
    links: BTreeMap<String, Vec<Sphere>>,
}

pub(super) fn read(path: &Path) -> Result<SphereModel> {
    let file = Text::read(path)?;
    let wrong = |error| file.fault(None, format!("not JSON with spheres by link: {error}"));
    match serde_json::from_str(&file.text).map_err(wrong)? {
        ModelJson { format: Some(format), .. } if format != "osculate.robot" => {
            Err(file.fault(None, format!("the format is `{format:.60}`, not `osculate.robot`")))
        }
        ModelJson { version: Some(version @ 2.0..), .. } => {
            Err(file.fault(None, format!("version {version} is too new")))
        }
        ModelJson { links, .. } => Ok(links.into()),
    }
}

/// One sphere to a line.
pub(super) fn write(model: &SphereModel) -> Vec<u8> {
    let link = |(name, spheres): (&String, &Vec<Sphere>)| {
        let rows: Vec<String> = spheres.iter().map(|sphere| format!("\n    {}", json!(sphere))).collect();
        format!("\n  {}: [{}]", json!(name), rows.join(","))
    };
    let links = Vec::from_iter(model.links.iter().map(link)).join(",");
    format!("{{\"format\": \"osculate.robot\", \"version\": 1, \"links\": {{{links}}}}}\n").into()
}
