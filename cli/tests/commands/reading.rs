//! What the readers have to say reaches the user of every command.

use std::fs;

use crate::packing::run;

#[test]
fn a_reader_s_warning_is_printed_once() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| fs::write(folder.path().join(name), text).unwrap();
    write("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\nsurf 0 1 0 1 1 2 3 3\n");
    write("a.csv", "name,x,y,z,r\nball,0.5,0.5,0,1\nTotal,0.5,0.5,0,1\n");
    let shape = r#"<collision><geometry><mesh filename="a.obj"/></geometry></collision>"#;
    write("a.urdf", &format!(r#"<robot name="r"><link name="l">{shape}</link></robot>"#));
    for (line, warning) in [
        ("info a.obj", "`surf` geometry"),
        ("cloth check a.obj a.obj a.obj", "`surf` geometry"),
        ("cloth sweep a.obj a.obj", "`surf` geometry"),
        ("robot pack a.urdf --spheres 1 --effort 1 --poses 0", "`surf` geometry"),
        ("compare a.obj --spheres 1 --methods cluster --pictures 0 --out results", "`surf` geometry"),
        ("convert a.csv -o a.json", "a.csv, line 3: the row `Total`"),
        ("measure a.obj a.csv", "a.csv, line 3: the row `Total`"),
    ] {
        let (status, text) = run(folder.path(), line);
        assert_eq!((status, text.matches(warning).count()), (0, 1), "{line}: {text}");
    }
}
