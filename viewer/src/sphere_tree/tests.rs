use osculate::{Level, Point, Sphere, Vector, shapes};

use super::*;

/// A root, two children, and two leaves under the second child only; then a flat set.
fn view() -> SphereTreeView {
    let level = |xs: &[f64], radius, parents: &[u32]| Level {
        spheres: xs.iter().map(|&x| Sphere::new(Point::new(x, 0.0, 0.0), radius)).collect(),
        parents: parents.to_vec(),
    };
    let levels =
        vec![level(&[0.0], 2.0, &[]), level(&[-1.0, 1.0], 1.0, &[0, 0]), level(&[0.5, 1.5], 0.4, &[1, 1])];
    let flat = SphereTree::new(levels[..1].to_vec()).unwrap();
    let trees = vec![("deep".into(), SphereTree::new(levels).unwrap()), ("flat".into(), flat)];
    SphereTreeView::new("box".into(), shapes::builtin("box").unwrap(), trees, SphereTreeStyle::default())
}

fn click(view: &mut SphereTreeView, x: f64) -> (usize, Option<(usize, usize)>) {
    view.click(&Ray { origin: Point::new(x, 0.0, 9.0), direction: -Vector::z(), length: f64::INFINITY });
    (view.focus.level, view.focus.selected.map(|node| (node.level, node.index)))
}

#[test]
fn clicks_walk_down_the_tree() {
    let mut view = view();
    view.set_level(0).unwrap();
    assert_eq!(click(&mut view, 0.0), (1, Some((0, 0))));
    assert_eq!(click(&mut view, 1.0), (2, Some((1, 1))));
    assert_eq!(click(&mut view, 1.5), (2, Some((2, 1))));
    view.press(Key::Backspace);
    assert_eq!(view.focus.selected, Some(Node { level: 1, index: 1 }));
    assert_eq!(click(&mut view, 9.0), (2, None));
    view.press(Key::Up);
    assert_eq!(click(&mut view, -1.0), (1, Some((1, 0))), "a sphere with no children stays in sight");
}

#[test]
fn keys_stay_within_the_trees() {
    let mut view = view();
    view.press(Key::Down);
    assert_eq!(click(&mut view, 0.5), (2, Some((2, 0))));
    (0..5).for_each(|_| view.press(Key::Up));
    assert_eq!(view.focus, Focus { tree: 0, level: 0, selected: Some(Node { level: 0, index: 0 }) });
    view.press(Key::Down);
    view.press(Key::Left);
    assert_eq!(view.focus, Focus { tree: 1, level: 0, selected: None });
    assert_eq!(view.set_level(1).unwrap_err().to_string(), "flat has no level 1; its last is level 0");
}

#[test]
fn an_unchanged_view_gives_an_equal_scene() {
    let mut view = view();
    let before = view.scene();
    assert!(before == view.scene());
    view.press(Key::Char('w'));
    assert!(before != view.scene());
}

#[test]
fn a_bare_mesh_takes_every_key() {
    let mut view =
        SphereTreeView::new("box".into(), shapes::builtin("box").unwrap(), Vec::new(), Default::default());
    [Key::Up, Key::Down, Key::Left, Key::Right, Key::Backspace].into_iter().for_each(|key| view.press(key));
    assert_eq!(click(&mut view, 0.0), (0, None));
    assert_eq!(view.scene().len(), 1);
    assert!(view.set_level(0).is_err());
}

#[test]
fn each_tree_has_a_pane_at_the_level_nearest_in_size() {
    let mut view = view();
    let panes = |view: &mut SphereTreeView| view.scene().iter().map(|item| item.pane).max();
    assert_eq!((view.panes(), panes(&mut view)), (2, Some(1)));
    assert!(view.caption(0).starts_with("deep\n2 spheres") && view.caption(1).starts_with("flat\n1 sphere,"));
    view.choose_pane(1);
    assert!(view.focus.tree == 1 && view.caption(0).starts_with("deep\n1 sphere,"));
    view.press(Key::Char('s'));
    view.choose_pane(0);
    assert_eq!((view.panes(), panes(&mut view), view.focus.tree), (1, Some(0), 1));
}

#[test]
fn spheres_that_lie_inside_show_through_the_mesh() {
    let opacities = |radius| {
        let trees =
            vec![("ball".into(), SphereTree::flat(vec![Sphere::new(Point::origin(), radius)]).unwrap())];
        let mut view =
            SphereTreeView::new("box".into(), shapes::builtin("box").unwrap(), trees, Default::default());
        view.scene().iter().map(|item| (item.opacity, item.decal)).collect::<Vec<_>>()
    };
    assert_eq!(opacities(0.5), [(1.0, false), (0.3, false)]);
    assert_eq!(opacities(0.6), [(1.0, false), (1.0, true), (0.35, false)]);
}

#[test]
fn levels_stand_side_by_side_until_one_is_chosen() {
    let mut view = view();
    assert!(view.set_levels(&[0, 1]).unwrap_err().to_string().starts_with("flat has no level 1"));
    view.trees.pop();
    view.set_levels(&[2, 1]).unwrap();
    assert_eq!((view.panes(), view.columns()), (2, Some(2)));
    assert!(
        view.caption(0).starts_with("Level 2\n2 spheres, excess") && view.caption(1).starts_with("Level 1")
    );
    view.choose_pane(1);
    click(&mut view, 1.0);
    assert_eq!(view.focus_in(0).selected, Some(Node { level: 1, index: 1 }));
    view.press(Key::Up);
    assert_eq!(view.panes(), 1);
}
