use osculate::Point;
use osculate::formats::{LinearQuery, read_queries};

const ROW: &str = "1,3,-36028797018963971,36028797018963968,0,-7,1\n";

fn read(text: &str) -> Result<Vec<LinearQuery>, String> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    read_queries(&file).map_err(|error| error.to_string())
}

#[test]
fn ratios_become_the_nearest_float_however_the_file_is_saved() {
    let clean = read(&ROW.repeat(16)).unwrap();
    assert_eq!((clean.len(), clean[1].label), (2, Some(true)));
    assert_eq!(clean[1].end[3], Point::new(1.0 / 3.0, -1.0, 0.0));
    for row in [
        ROW.replace(',', ";"),
        ROW.replace(",3,", ",3e+00,"),
        ROW.replace(',', " , "),
        ROW.replace(',', " "),
        ROW.replace('-', "\u{2212}"),
        ROW.replace(',', "\t"),
        format!("\"{}\",\"\"\r", ROW.trim().replace(',', "\",\"")),
        ROW.replace('\n', ",,\r\n\r\n"),
    ] {
        assert_eq!(
            read(&format!("\u{feff}Run 7\nxn,xd,yn,yd,zn,zd,hit\n{}", row.repeat(16))).unwrap(),
            clean
        );
    }
    let huge = read(&format!("1{0},1,1,1{0},1,1\n", "0".repeat(300)).repeat(8)).unwrap();
    assert_eq!((huge[0].start[0], huge[0].label), (Point::new(1e300, 1e-300, 1.0), None));
}

#[test]
fn a_fault_names_its_line_and_field() {
    for (row, cause) in [
        ("1,3,2.25E+15,1,0,1,1\n", "line 3: yn must be a whole number"),
        ("#N/A,3,1,1,0,1,1\n", "line 3: xn must be"),
        ("1,3,1,1,0,0,1\n", "line 3: zd is 0"),
        ("1,3,1,1,0\n", "line 3: the row has 5 fields"),
        ("1,3,1,1,0,1,0\n", "line 3: the true answer is not that of"),
        ("1,3,1,1,0,1,2\n", "line 3: the true answer must be 0 or 1"),
        (ROW, "line 3: the last query has 3 of its 8 rows"),
    ] {
        let refusal = read(&(ROW.repeat(2) + row)).unwrap_err();
        assert!(refusal.contains(cause), "{refusal}");
    }
    assert!(read("1,3,1,1,0\n").unwrap_err().contains("line 1: the row has 5 fields"));
    assert!(read("xn,xd\n").unwrap_err().contains("there are no rows"));
}
