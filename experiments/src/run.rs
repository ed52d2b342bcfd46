use std::path::{Path, PathBuf};

use osculate::formats::{check_output, write_atomic};
use osculate::presentation::plot::Plot;
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use serde::Serialize;
use sysinfo::{CpuRefreshKind, RefreshKind, System};

use crate::table::Table;
use crate::{Result, Unfit, say};

/// The flags of every experiment. Flatten them into its own.
#[derive(Clone, Debug, clap::Args)]
#[command(about = None, long_about = None)]
pub struct CommonArgs {
    /// The folder for the results [default: results/NAME]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// The seed of everything random
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// The number of threads [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Take fewer samples, to end in a few seconds
    #[arg(long)]
    quick: bool,
    /// Show the scene in a window
    #[arg(long)]
    view: bool,
    #[cfg(feature = "viewer")]
    #[command(flatten)]
    picture: osculate_viewer::ViewOptions,
    /// Write a picture; this build has no viewer to do it
    #[cfg(not(feature = "viewer"))]
    #[arg(long, value_name = "PNG")]
    screenshot: Option<PathBuf>,
}

/// One run of an experiment, and its folder.
pub struct Run {
    args: CommonArgs,
    folder: PathBuf,
}

impl Run {
    /// Makes the folder and writes `run.json`, so that a wrong path fails before the work.
    pub fn start(name: &str, args: &CommonArgs) -> Result<Self> {
        #[cfg(not(feature = "viewer"))]
        if args.view || args.screenshot.is_some() {
            return Err("this build has no viewer: build without --no-default-features".into());
        }
        if let Some(threads) = args.threads {
            rayon::ThreadPoolBuilder::new().num_threads(threads.into()).build_global()?;
        }
        let folder = args.out.clone().unwrap_or_else(|| Path::new("results").join(name));
        std::fs::create_dir_all(&folder).map_err(|error| format!("{}: {error}", folder.display()))?;
        check_output(folder.join("results.csv"))?;
        let system = System::new_with_specifics(RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing()));
        let record = serde_json::json!({
            "experiment": name,
            "arguments": std::env::args_os().skip(1).map(|a| a.to_string_lossy().into_owned()).collect::<Vec<_>>(),
            "seed": args.seed,
            "version": env!("CARGO_PKG_VERSION"),
            "processor": system.cpus().first().map_or(std::env::consts::ARCH, |cpu| cpu.brand().trim()),
            "threads": rayon::current_num_threads(),
            "debug_build": cfg!(debug_assertions),
        });
        let run = Self { args: args.clone(), folder };
        run.write("run.json", format!("{record:#}\n").as_bytes())?;
        Ok(run)
    }

    /// The seed.
    pub fn seed(&self) -> u64 {
        self.args.seed
    }

    /// A generator that starts from the seed.
    pub fn generator(&self) -> Xoshiro256PlusPlus {
        Xoshiro256PlusPlus::seed_from_u64(self.args.seed)
    }

    /// `full`, or `quick` if `--quick` is set.
    pub fn effort<T>(&self, full: T, quick: T) -> T {
        if self.args.quick { quick } else { full }
    }

    /// The number of threads, if the user chose it.
    pub fn threads(&self) -> Option<usize> {
        self.args.threads.map(usize::from)
    }

    /// The folder for the results.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Prints `rows` under their fields' names, and writes them to the CSV file `name`.
    pub fn table(&self, name: &str, rows: &[impl Serialize]) -> Result {
        say(Table::new(rows)?);
        self.write_table(name, rows)
    }

    /// Writes `rows` to the CSV file `name`, and prints none.
    pub fn write_table(&self, name: &str, rows: &[impl Serialize]) -> Result {
        self.write(name, &Table::new(rows)?.to_csv()?)
    }

    /// Prints `rows`, and [writes](Self::write_results) them with the `unfit` meshes.
    pub fn results(&self, rows: &[impl Serialize], heading: &str, unfit: &Unfit) -> Result {
        say(Table::new(rows)?);
        self.write_results(rows, heading, unfit)
    }

    /// Writes `results.csv`, with a row for each of the `unfit` meshes, whose names go under `heading`. Fails
    /// afterwards if there is no other row.
    pub fn write_results(&self, rows: &[impl Serialize], heading: &str, unfit: &Unfit) -> Result {
        self.write("results.csv", &Table::with_unfit(Table::new(rows)?, heading, unfit).to_csv()?)?;
        if rows.is_empty() { Err("no mesh is fit for this experiment".into()) } else { Ok(()) }
    }

    /// Writes `plot` to the SVG file `name`.
    pub fn plot(&self, name: &str, plot: &Plot) -> Result {
        self.write(name, plot.to_svg()?.as_bytes())
    }

    /// Whether [`show`](Self::show) opens a window, so that there is someone to press keys.
    #[cfg(feature = "viewer")]
    pub fn opens_window(&self) -> bool {
        self.args.view && !self.args.picture.is_headless()
    }

    /// Whether it takes one picture, which should then be of a telling moment.
    #[cfg(feature = "viewer")]
    pub fn takes_screenshot(&self) -> bool {
        self.args.picture.screenshot.is_some() && self.args.picture.record.is_none()
    }

    /// Shows the view that `make` builds, if a window or a picture is asked for.
    #[cfg(feature = "viewer")]
    pub fn show<V: osculate_viewer::View>(&self, make: impl FnOnce() -> Result<V>) -> Result {
        if self.args.view || self.args.picture.is_headless() {
            for path in osculate_viewer::show(&mut make()?, &self.args.picture, &[])? {
                say(format_args!("Wrote {}", path.display()));
            }
        }
        Ok(())
    }

    fn write(&self, name: &str, content: &[u8]) -> Result {
        let path = self.folder.join(name);
        write_atomic(&path, |out| out.write_all(content))?;
        if name != "run.json" {
            say(format_args!("Wrote {}", path.display()));
        }
        Ok(())
    }
}
