use std::{fs, io};

use osculate::Mesh;
use osculate::formats::{
    SphereFormat, check_output, check_sphere_output, ensure_not_input, read_mesh, write_atomic, write_mesh,
};

use crate::support::{assert_refused, with_file};

#[test]
fn meshes_read_back_to_the_same_bits() {
    let vertices = [[0.1 + 0.2, -0.0, 1e30], [5e-324, 1.0 / 3.0, -7.0], [1e-7, 2.0, 3.0], [4.0, 5.0, 6.0]];
    let mesh = Mesh::new(vertices.map(Into::into).to_vec(), vec![[3, 1, 0], [1, 1, 0]]).unwrap();
    let bits = |mesh: &Mesh| mesh.vertices().iter().map(|p| p.map(f64::to_bits)).collect::<Vec<_>>();
    for name in ["a.obj", "a.PLY"] {
        let read =
            with_file(name, "", |path| write_mesh(path, &mesh).and_then(|()| read_mesh(path))).unwrap();
        assert_eq!((bits(&read), read.faces()), (bits(&mesh), mesh.faces()));
    }
    assert_refused(with_file("a.stl", "", |path| write_mesh(path, &mesh)), ".obj or .ply");
}

#[test]
fn a_failed_write_and_a_check_leave_the_folder_as_it_was() {
    with_file("a.json", "old", |path| {
        let folder = path.parent().unwrap();
        let fail =
            |out: &mut dyn io::Write| out.write_all(&[0; 200_000]).and(Err(io::Error::other("disk full")));
        assert_refused(write_atomic(path, fail), "a.json: disk full");
        assert_eq!(
            check_sphere_output(folder.join("b.sph"), &Default::default()).unwrap(),
            SphereFormat::Sph
        );
        assert_refused(check_sphere_output(folder.join("b.txt"), &Default::default()), "not a known kind");
        assert_refused(check_output(folder.join("missing/b.json")), "missing does not exist");
        assert_refused(check_output(folder.join("new/")), "names a folder");
        assert_refused(check_output(folder), "names a folder");
        assert_eq!(fs::read_to_string(path).unwrap(), "old");
        assert_eq!(fs::read_dir(folder).unwrap().count(), 1);
    });
}

#[test]
fn an_input_is_known_under_another_name() {
    with_file("a.obj", "old", |path| {
        let (linked, copied) = (path.with_file_name("linked"), path.with_file_name("copied"));
        fs::hard_link(path, &linked).unwrap();
        fs::copy(path, &copied).unwrap();
        assert_refused(ensure_not_input(&linked, [&copied, path]), "would replace the input");
        assert_refused(ensure_not_input(path.with_file_name("./a.obj"), [path]), "would replace the input");
        assert!(ensure_not_input(&copied, [path]).is_ok());
        assert!(ensure_not_input(path.with_file_name("new"), ["builtin:box"]).is_ok());
    });
}

#[cfg(unix)]
#[test]
fn links_devices_and_permissions_are_kept() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    with_file("a", "old", |path| {
        let write = |path: &std::path::Path| write_atomic(path, |out| out.write_all(b"new"));
        let mode = |path: &std::path::Path| fs::metadata(path).unwrap().permissions().mode() & 0o777;
        let [link, dangling, fresh, null] =
            ["link", "dangling", "fresh", "null"].map(|n| path.with_file_name(n));
        symlink("a", &link).unwrap();
        symlink("fresh", &dangling).unwrap();
        symlink("/dev/null", &null).unwrap();

        write(&dangling).unwrap();
        assert_eq!(mode(&fresh), mode(path));
        fs::set_permissions(path, fs::Permissions::from_mode(0o640)).unwrap();
        write(&link).unwrap();
        assert_eq!((fs::read(path).unwrap(), mode(path), link.is_symlink()), (b"new".to_vec(), 0o640, true));
        assert_refused(ensure_not_input(&link, [path]), "would replace the input");
        write(&null).unwrap();
        assert!(null.is_symlink() && !null.is_file());
        fs::set_permissions(path, fs::Permissions::from_mode(0o440)).unwrap();
        assert_refused(write(path), "read-only");
    });
}
