use osculate::formats::read_spheres_with_warnings;

use crate::support::{assert_refused, rows, spheres, with_file};

pub const CLEAN: &str = "x,y,z,r\n1234.5,-2,0.25,1\n0,0,0.001,0.5\n";

#[test]
fn files_as_people_save_them_read_like_the_clean_one() {
    for text in [
        CLEAN,
        "1234.5,-2,0.25,1\r0,0,1e-3,.5",
        "\u{feff}sep=;\r\nX;Y;Z;R\r\n1234,5;-2;0,25;1\r\n;;;\r\n0;0;1,0E-03;0,5;;\r\n",
        "1.234,5;\u{2212}2;0,25;1\n0;0;0,001;0,5\n",
        "2 spheres for a cow,,,\nExported,2024\n\n\"1,234.5\",-2,0.25,1\n\n0,0,0.001,0.5\nThe end\n",
        "\"1234,5\",-2,\"0,25\",1\n0,0,\"0,001\",\"0,5\"\n",
        "Title, with, many, commas\nid,Radius (m),center_z,center_y,center_x,note\n7,1,0.25,-2,1234.5,\"a,\nb\"\n8,0.5,0.001,0,0\n",
        ",x,y,z,r\n0,1234.5,-2,0.25,1\n,x,y,z,r\n1,0,0,0.001,0.5\n",
        "x,y,z,r,g,b,diameter\nmm,mm,mm,,,,mm\n1234.5,-2,0.25,255,0,0,2\n0,0,0.001,255,0,0,1\n",
        "# x y z r\n  1234.5   -2  0.25  1\n# and a small one\n0 0 0.001 0.5\n",
        "x\ty\tz\tr\n1 234,5\t-2\t0,25\t1\n0\t0\t0,001\t0,5\n",
        "\"x\", \"y\", \"z\", \"r\"\n1234.5, -2, 0.25, 1\n0, 0, 0.001, 0.5\n",
    ] {
        let tree = spheres("a.CSV", text).unwrap_or_else(|error| panic!("{text:?}: {error}"));
        assert_eq!(rows(&tree), [[1234.5, -2., 0.25, 1.], [0., 0., 0.001, 0.5]], "{text:?}");
    }
}

#[test]
fn nothing_is_guessed_or_dropped() {
    for (text, expected) in [
        ("x,y,z,r\r\n\r\n\r\n0,0,oops,1\r\n", "a.csv, line 4: expected a number, found `oops`"),
        ("0,0,0,1\nn/a,0,0,1\n", "line 2: expected a number"),
        ("0,0,0,1\n#N/A,#N/A,#N/A,#N/A\n", "line 2: expected a number"),
        ("0,0,0,1\n0,0\n", "line 2: the row has no value for z"),
        ("0,0,0,1\n0,0,0,1\n1;2;3;4\n", "line 3"),
        ("x,y,z,r\n0,5,0,5,0,5,1,5\n", "line 2: the row has 8 cells"),
        ("7,0,0,0,1\n", "line 1: the row has 5 values"),
        ("a,b,c,d\n0,0,0,1\n", "line 1: the header must name"),
        ("x,y,z,r,x\n0,0,0,1,2\n", "more than one column could be x"),
        ("x (m),y (m),z (m),r (mm)\n0,0,0,1\n", "different units"),
        ("x,y,z,r\nm,m,m,mm\n0,0,0,1\n", "line 2: the columns have different units"),
        ("\"1,234\",0,0,1\n", "could mark decimals or thousands"),
        ("0,5;0;0;1\n0.5;0;0;1\n", "line 2: `0.5` does not have the decimal mark"),
        ("0,0,0,-1\n", "line 1: the radius `-1` is negative"),
        ("0,0,NaN,1\n", "line 1: NaN is not a number"),
        ("x,y,z,r\n", "no spheres"),
    ] {
        assert_refused(spheres("a.csv", text), expected);
    }
}

#[test]
fn a_row_of_totals_gets_a_warning() {
    let read = |last: &str| {
        let text = format!("name,x,y,z,r\nsum_link,1,2,3,0.5\ntotal station,0.25,0,-1,1\n{last}\n");
        let (tree, warnings) =
            with_file("a.csv", text, |path| read_spheres_with_warnings(path, &Default::default())).unwrap();
        (tree.leaves().len(), warnings.concat())
    };
    for row in ["Total,1.25,2,2,1.5", "GRAND TOTAL:,,,2,1.5", "Average (mm),0.6,1,1,0.75"] {
        let (count, warning) = read(row);
        let label = row.split(',').next().unwrap();
        assert!(
            count == 2 && warning.contains(&format!("line 4: the row `{label}` is left out")),
            "{warning}"
        );
    }
    for row in ["Yhteensä,1.25,2,2,1.5", ",1.25,2.001,2,1.5"] {
        let (count, warning) = read(row);
        assert!(count == 3 && warning.contains("holds the sums of the rows above"), "{warning}");
    }
    for row in ["Total,,,,1.5", ",0.6,1,1,0.75,Average"] {
        assert!(matches!(read(row), (2, warning) if warning.contains("is left out")), "{row}");
    }
    assert_eq!(read("tip,1.25,2,2,1"), (3, String::new()));
}
