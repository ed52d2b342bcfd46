/// How a [`SphereTreeView`](super::SphereTreeView) looks at first.
#[derive(Clone, Copy, Debug, Default, PartialEq, clap::Args)]
#[command(about = None, long_about = None)]
pub struct SphereTreeStyle {
    /// What the spheres' colors show
    #[arg(long, value_enum, value_name = "BY", default_value_t)]
    pub color: Coloring,
    /// The spheres' opacity, from 0 to 1 [default: 0.35, or 0.6 when colored by protrusion]
    #[arg(long, value_name = "FRACTION", value_parser = fraction)]
    pub opacity: Option<f32>,
    /// Draw the mesh's edges
    #[arg(long)]
    pub wireframe: bool,
    /// Leave out the mesh's faces, to see the spheres inside it
    #[arg(long)]
    pub no_faces: bool,
    /// Show one sphere file at a time, and not all side by side
    #[arg(long)]
    pub single: bool,
}

/// What the spheres' colors show.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, clap::ValueEnum)]
pub enum Coloring {
    /// Siblings share a color, and cousins a hue
    #[default]
    Family,
    /// How far each sticks out, from blue at 0.5% of the diagonal to orange at 30%
    Protrusion,
}

impl SphereTreeStyle {
    /// The opacity, or its default for the coloring.
    pub fn shown_opacity(&self) -> f32 {
        self.opacity.unwrap_or(if self.color == Coloring::Family { 0.35 } else { 0.6 })
    }

    pub(super) fn toggle_color(&mut self) {
        self.color = if self.color == Coloring::Family { Coloring::Protrusion } else { Coloring::Family };
    }
}

fn fraction(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|fraction| (0.0..=1.0).contains(fraction)).ok_or("expected a number from 0 to 1")
}
