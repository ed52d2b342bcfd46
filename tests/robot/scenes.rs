//! Scene files.

use osculate::robot::{Checker, CheckerOptions, CollisionShape, JointPath, Scene, SceneObject};
use osculate::{Point, Result};

use crate::support::*;

const MOVEIT: &str = "\
robot_state:
  attached_collision_objects:
    - link_name: hand
      touch_links: [left_finger, right_finger]
      object:
        id: bit
        primitives: [{type: 3, dimensions: [0.2, 0.03]}]
        primitive_poses: [{position: {x: 0, y: 0, z: 0.17}, orientation: {x: 0, y: 0, z: 0, w: 0}}]
world:
  collision_objects:
    - id: roof
      pose: {position: [0, 0, 1], orientation: [0, 0, 0, 1]}
      primitives:
        - type: box
          dimensions: [1, 1, 0.2]
      primitive_poses:
        - position: [0, 0, 0.1]
          orientation: [0, 0, 0, 1]
    - id: floor
      meshes:
        - vertices: [[-1, -1, 0], [1, -1, 0], [0, 1, 0]]
          triangles: [{vertex_indices: [0, 1, 2]}]
allowed_collision_matrix:
  entry_names: [base, floor, bit, forearm]
  entry_values:
    - [false, true, false, false]
    - [true, false, false, false]
    - [false, false, false, true]
    - enabled: [false, false, true, false]
";

const OURS: &str = r#"{"objects": [
  {"name": "bit", "cylinder": {"radius": 0.03, "length": 0.2}, "link": "hand", "pose": [0, 0, 0.17]},
  {"name": "roof", "box": [1, 1, 0.2], "pose": [0, 0, 1.1]},
  {"name": "floor", "mesh": "floor.obj", "scale": 0.001},
  {"points": "cloud.obj", "radius": 0.01, "pose": [2, 0, 0]}],
 "allowed": [["base", "floor"], ["bit", "left_finger"], ["bit", "right_finger"], ["bit", "forearm"]]}"#;

fn read(name: &str, text: &str) -> Result<Scene> {
    let folder = Folder::new();
    folder.put("floor.obj", "v -1000 -1000 0\nv 1000 -1000 0\nv 0 1000 0\nf 1 2 3\n");
    folder.put("cloud.obj", "v 0 0 0\nv 0 0 1\n");
    Scene::read(folder.put(name, text))
}

#[test]
fn both_formats_give_the_same_scene() {
    for (name, text) in [("scene.yaml", MOVEIT), ("scene.json", OURS)] {
        let mut scene = read(name, &text.replace('\n', "\r\n")).unwrap();
        let checker = Checker::new(&arm(), &scene, &CheckerOptions::default()).unwrap();
        assert!(scene.warnings.is_empty() && checker.warnings().is_empty(), "{name}");
        let found = checker.distance(&checker.rest()).unwrap().unwrap();
        assert_eq!(checker.names(found.pair).unwrap(), ["bit", "roof"], "{name}");
        assert!((found.distance - 0.02).abs() < 1e-9, "{name}: {found:?}");
        scene.allowed.clear();
        let strict = Checker::new(&arm(), &scene, &CheckerOptions::default()).unwrap();
        let pairs = strict.collisions(&strict.rest()).unwrap();
        assert!(pairs.iter().any(|&pair| strict.names(pair).unwrap() == ["base", "floor"]), "{name}");
    }
}

#[test]
fn a_scene_places_the_root_and_warns_of_names_that_it_lacks() {
    let scene =
        read("a.json", r#"{"objects": [], "base": [1, 2, 3], "allowed": [["base", "tabel"]]}"#).unwrap();
    let checker = Checker::new(&arm(), &scene, &CheckerOptions::default()).unwrap();
    assert_eq!(
        checker.link_poses(&checker.rest()).unwrap()[0].place(&Point::origin()),
        Point::new(1.0, 2.0, 3.0)
    );
    assert!(checker.warnings()[0].contains("`tabel`"));
}

#[test]
fn a_wrong_scene_names_its_line_and_field() {
    for (text, old, new, cause) in [
        (MOVEIT, "type: box", "type: cone", "line 14: `type`: `cone` is not"),
        (MOVEIT, "[1, 1, 0.2]", "[1, 1]", "line 15: `dimensions`: a box has 3, not 2"),
        (MOVEIT, "[1, 1, 0.2]", "[1, .nan, 0.2]", "line 15: `dimensions`"),
        (MOVEIT, "[1, 1, 0.2]", "[1, -1, 0.2]", "line 15: `dimensions`"),
        (MOVEIT, "[0, 0, 0.1]", "[0, 0]", "line 17: `position`"),
        (MOVEIT, "[0, 1, 2]", "[0, 1, 3]", "line 21: `meshes`"),
        (MOVEIT, "meshes:", "planes:", "line 21: `planes`"),
        (MOVEIT, "bit, forearm]", "bit]", "`entry_values`: it needs 3 rows"),
        (OURS, "\"box\"", "\"cone\"", "line 3: `objects[1].cone`: unknown field"),
        (OURS, "[1, 1, 0.2]", "[1, NaN, 0.2]", "line 3: `objects[1]`: NaN"),
        (OURS, "[0, 0, 1.1]", "[0, 1.1]", "line 3: `objects[1].pose`"),
        (OURS, "\"floor.obj\"", "\"flor.obj\"", "line 4: `objects[2]`"),
        (OURS, ", \"radius\": 0.01", "", "line 5: `objects[3]`: `points` and `radius` go together"),
    ] {
        let name = if text == OURS { "scene.json" } else { "scene.yaml" };
        let message = read(name, &text.replace(old, new)).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
    assert!(
        read("request.yaml", "goal_constraints: []").unwrap_err().to_string().contains("no planning scene")
    );
}

fn arm_among(shape: CollisionShape, place: &str) -> Checker {
    let mut checker = Checker::new(&arm(), &Scene::default(), &CheckerOptions::default()).unwrap();
    checker.add(SceneObject::new("thing", shape, place.parse().unwrap())).unwrap();
    checker
}

#[test]
fn of_two_defaults_in_a_matrix_false_wins() {
    for (default, collides) in [(true, false), (false, true)] {
        let text = format!(
            "world: {{collision_objects: [{{id: wall, primitives: [{{type: box, dimensions: [1, 1, 0.02]}}]}}]}}\n\
             allowed_collision_matrix: {{default_entry_names: [base, wall], default_entry_values: [true, {default}]}}"
        );
        let checker =
            Checker::new(&arm(), &read("a.yaml", &text).unwrap(), &CheckerOptions::default()).unwrap();
        assert_eq!(checker.collide(&checker.rest()).unwrap().is_some(), collides);
    }
}

#[test]
fn a_soup_has_no_inside_for_a_pose_or_a_path_and_gets_a_warning() {
    let ball = osculate::shapes::sphere(3.0, 2).unwrap();
    let shrunk = |face| {
        let corners = ball.triangle(face);
        let middle = corners.iter().map(|corner| corner.coords).sum::<osculate::Vector>() / 3.0;
        corners.map(|corner| corner.lerp(&middle.into(), 0.1))
    };
    let faces = (0..ball.faces().len() as u32).map(|face| [0, 1, 2].map(|k| 3 * face + k)).collect();
    let soup = osculate::Mesh::new((0..ball.faces().len()).flat_map(shrunk).collect(), faces).unwrap();
    let checker = arm_among(CollisionShape::Mesh(soup.into()), "0,0,0");
    assert!(checker.warnings()[0].contains("soups") && checker.warnings()[0].contains("thing"));
    let pose = checker.rest();
    assert!(checker.collide(&pose).unwrap().is_none());
    assert!(checker.is_free(&JointPath::edge(&pose, &pose), &Default::default()).unwrap());
}

#[test]
fn a_far_obstacle_does_not_coarsen_the_tolerance_unasked() {
    let checker = arm_among(CollisionShape::Sphere { radius: 1.0 }, "1e12,0,0");
    let pose = checker.rest();
    let error = checker.sweep(&JointPath::edge(&pose, &pose), &Default::default()).unwrap_err();
    assert!(error.to_string().contains("far from the origin"));
}
