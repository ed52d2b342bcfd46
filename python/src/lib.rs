//! `osculate._native`: the library's calls on flat arrays and plain dicts. The package in `python/osculate`
//! gives them their signatures, shapes and result types.

mod checker;
mod cloth;
mod compare;
mod contacts;
mod convert;
mod detection;
mod drawing;
mod mesh;
mod motion;
mod queries;
mod robot;
mod scene;
mod spheres;
mod tracker;
mod trees;
mod work;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    use super::*;
    #[pymodule_export]
    use crate::{
        checker::Checker,
        cloth::{Cloth, front_facing, weld},
        compare::{Comparison, failed_row, job_mesh, measure_job, run_job},
        contacts::{contacts, push_apart, sweep_leaving},
        detection::{CoveredMesh, Detection},
        drawing::{level_looks, write_text},
        mesh::Mesh,
        motion::{pose_vectors, poses_at},
        queries::{collide, distance, linear, separate, signed_distance, sweep, within},
        robot::{Robot, read_model},
        scene::read_scene,
        spheres::{grow_to_cover, measure, pack, read_spheres, refit, tree_budget, write_spheres},
        tracker::Tracker,
        trees::{Plane, Tree},
        work::set_threads,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// The library's default options, by call.
    #[pyfunction]
    fn defaults(py: Python<'_>) -> PyResult<convert::Object<'_>> {
        let defaults = serde_json::json!({
            "pack": osculate::pack::PackOptions::default(),
            "refit": osculate::pack::RefitOptions::default(),
            "measure": osculate::measure::MeasureOptions::default(),
            "compare": osculate::compare::CompareOptions::default(),
            "separate": osculate::interference::SeparateOptions::default(),
            "signed_distance": osculate::interference::SeparateOptions::default(),
            "Tracker.signed_distance": osculate::interference::SeparateOptions::default(),
            "sweep": osculate::continuous::SweepOptions::default(),
            "contacts": osculate::contact::ContactOptions::default(),
            "push_apart": osculate::world::PushOptions::default(),
            "linear": osculate::continuous::LinearOptions::default(),
            "cloth.Cloth.check": osculate::cloth::CheckOptions::default(),
            "cloth.Cloth.sweep": osculate::cloth::SweepOptions::default(),
            "cloth.Cloth.safe_step": osculate::cloth::StepOptions::default(),
            "robot.load": osculate::robot::RobotOptions::default(),
            "robot.Mount": osculate::robot::Mount::default(),
            "robot.pack": osculate::robot::RobotPackOptions::default(),
            "robot.measure": osculate::robot::RobotMeasureOptions::default(),
        });
        convert::to_plain(py, &defaults)
    }
}
