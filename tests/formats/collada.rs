use crate::support::{assert_near, assert_refused, boundary, mesh, points, warned_mesh};

const INPUTS: &str =
    r##"<input semantic="NORMAL" source="#n" offset="0"/><input semantic="VERTEX" source="#v" offset="1"/>"##;
const INSTANCE: &str = r##"<instance_geometry url="#g"/>"##;

/// A square of side 4 and one of side 2 inside it, in units of half a metre.
fn document(faces: &str, nodes: &str, libraries: &str) -> String {
    let faces = faces.replace("INPUTS", INPUTS);
    format!(
        r##"<?xml version="1.0"?>
<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema">
<asset><unit meter="0.5"/><up_axis>Z_UP</up_axis></asset>
<library_geometries><geometry id="g"><mesh><source id="p">
<float_array id="a" count="24">0 0 0 4 0 0 4 4 0 0 4 0 <!-- inner --> 1 1 0 3 1 0 3 3 0 1 3 0</float_array>
<technique_common><accessor source="#a" count="8" stride="3"/></technique_common></source>
<vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
{faces}
</mesh></geometry></library_geometries>{libraries}
<library_visual_scenes><visual_scene id="s"><node id="top">{nodes}</node></visual_scene></library_visual_scenes>
<scene><instance_visual_scene url="#s"/></scene></COLLADA>"##
    )
}

const TRIANGLES: &str = r#"<triangles count="2">INPUTS<p>9 0 9 1 9 2 9 0 9 2 9 3</p></triangles>"#;

pub fn sample() -> String {
    let faces = r#"<polylist count="1">INPUTS<vcount>4</vcount><p>9 0 9 1 9 2 9 3</p></polylist>"#;
    document(&format!("{faces}{TRIANGLES}"), &format!("<rotate>0 0 1 30</rotate>{INSTANCE}"), "")
}

#[test]
fn every_kind_of_face_gives_the_square() {
    for faces in [
        TRIANGLES,
        r#"<triangles count="0"/><polylist count="1">INPUTS<vcount>4</vcount><p>9 0 9 1 9 2 9 3</p></polylist>"#,
        r#"<lines count="1">INPUTS<p>9 0 9 5</p></lines><polygons count="1">INPUTS<p>9 0 9 1 9 2 9 3</p></polygons>"#,
        r#"<trifans count="1">INPUTS<p>9 0 9 1 9 2 9 3</p></trifans>"#,
        r#"<tristrips count="1">INPUTS<p>9 0 9 1 9 3 9 2</p></tristrips>"#,
    ] {
        let mesh = mesh("a.DAE", document(faces, INSTANCE, "")).unwrap();
        assert_eq!((mesh.area(), boundary(&mesh)), (4.0, vec![(0, 1), (1, 2), (2, 3), (3, 0)]), "{faces}");
    }
}

#[test]
fn holes_are_cut_out() {
    let faces =
        r#"<polygons count="1">INPUTS<ph><p>9 0 9 1 9 2 9 3</p><h>9 4 9 5 9 6 9 7</h></ph></polygons>"#;
    let mesh = mesh("a.dae", document(faces, INSTANCE, "")).unwrap();
    assert_eq!((mesh.area(), boundary(&mesh).len()), (3.0, 8));
}

#[test]
fn transforms_compose_and_a_mirror_flips_the_winding() {
    let libraries = r##"<library_nodes><node id="n"><scale>-1 1 1</scale><instance_controller url="#c"/></node>
        </library_nodes><library_controllers><controller id="c"><skin source="#g">
        <bind_shape_matrix>1 0 0 0 0 1 0 0 0 0 1 6 0 0 0 1</bind_shape_matrix></skin></controller></library_controllers>"##;
    let nodes = r##"<translate>10 0 0</translate><rotate>0 0 1 90</rotate><instance_node url="#n"/>"##;
    let mesh = mesh("a.dae", document(TRIANGLES, nodes, libraries)).unwrap();
    let flat = [[0., 0.], [4., 0.], [4., 4.], [0., 4.], [1., 1.], [3., 1.], [3., 3.], [1., 3.]];
    assert_near(&mesh, &flat.map(|[x, y]: [f64; 2]| [(10. - y) / 2., -x / 2., 3.]));
    assert_eq!(mesh.faces(), [[0, 2, 1], [0, 3, 2]]);
}

#[test]
fn scenes_past_the_limits_are_refused_before_they_expand() {
    let read = |nodes: &str, libraries: &str| mesh("a.dae", document(TRIANGLES, nodes, libraries));
    let nested = |depth| format!("{}{INSTANCE}{}", "<node>".repeat(depth), "</node>".repeat(depth));
    assert!(read(&nested(255), "").is_ok());
    assert_refused(read(&nested(256), ""), "limit of 256 levels");
    assert_refused(read(&nested(100_000), ""), "limit of 256 levels");
    assert_refused(read(r##"<instance_node url="#top"/>"##, ""), "line 10: the node contains itself");

    let twice = |k: usize| format!(r##"<instance_node url="#n{k}"/>"##).repeat(2);
    let doubling: String = (0..80).map(|k| format!(r#"<node id="n{k}">{}</node>"#, twice(k + 1))).collect();
    let libraries = format!(r#"<library_nodes>{doubling}<node id="n80">{INSTANCE}</node></library_nodes>"#);
    assert_refused(read(&twice(0), &libraries), "limit of 50000000 triangles");
}

#[test]
fn bad_files_are_refused() {
    for (from, to, expected) in [
        (r#"count="8""#, r#"count="8000000000""#, "declares 8000000000 positions, but its array holds 8"),
        (r#"count="2""#, r#"count="3""#, "line 8: <triangles> declares a count of 3, but holds 2"),
        ("<vcount>4", "<vcount>4000000000", "<vcount> sums to 4000000000"),
        ("9 3<", "9 8<", "line 8: a face uses vertex 8"),
        ("4 4 0", "4 NaN 0", "the coordinate NaN"),
        ("0 0 1 30", "0 0 1", "<rotate> has 3 numbers"),
        ("\"#g\"", "\"#h\"", "there is no such <geometry>"),
        ("\"#g\"", "\"https://example.invalid/b.dae#g\"", "never opened"),
        ("<COLLADA", "<!DOCTYPE a [<!ENTITY b 'c'>]><COLLADA", "bad XML"),
    ] {
        assert_refused(mesh("a.dae", sample().replace(from, to)), expected);
    }
}

#[test]
fn xml_as_exporters_write_it_reads_like_the_clean_file() {
    let clean = points(&mesh("a.dae", sample()).unwrap());
    for (from, to) in [
        ("<?xml ", "\n<!-- exported -->\n<?xml\t"),
        ("inner", "a -- b --- <c> é"),
        ("<COLLADA", "<!DOCTYPE COLLADA><COLLADA"),
        ("<asset>", "<asset><max:title max:kind=\"\u{1}\"/>"),
        ("0 0 1 30", "<![CDATA[0 0 1 30]]>"),
        ("</COLLADA>", "</COLLADA>\0\0\0"),
    ] {
        assert_eq!(points(&mesh("a.dae", sample().replace(from, to)).unwrap()), clean, "{to}");
    }
}

#[test]
fn geometry_without_triangles_gets_a_warning() {
    assert_eq!(warned_mesh("a.dae", sample()).1, "");
    for kind in ["convex_mesh", "brep", "spline"] {
        let library =
            format!(r#"<library_geometries><geometry id="h"><{kind}/></geometry></library_geometries>"#);
        let nodes = format!("{INSTANCE}{}", INSTANCE.replace("#g", "#h"));
        let (square, warning) = warned_mesh("a.dae", document(TRIANGLES, &nodes, &library));
        assert!(square.area() == 4.0 && warning.contains(&format!("its <{kind}> geometry")), "{warning}");
    }
}
