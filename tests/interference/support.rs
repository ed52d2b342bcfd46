use osculate::mesh::Posed;
use osculate::nalgebra::Isometry3;
use osculate::proximity::Primitive;
use osculate::{Mesh, Point, Pose, Vector, shapes};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

pub type Rng = Xoshiro256PlusPlus;

pub fn rng(seed: u64) -> Rng {
    Rng::seed_from_u64(seed)
}

pub fn vector(rng: &mut Rng, reach: f64) -> Vector {
    Vector::from([(); 3].map(|()| rng.random_range(-reach..reach)))
}

pub fn pose(rng: &mut Rng, reach: f64) -> Pose {
    Isometry3::new(vector(rng, reach), vector(rng, 2.0)).try_into().unwrap()
}

pub fn at(mesh: &Mesh, translation: [f64; 3]) -> Posed<'_> {
    mesh.at(Pose::new(&translation).unwrap())
}

pub fn moved<'a>(body: Posed<'a>, vector: &Vector) -> Posed<'a> {
    body.mesh.at(body.pose.translated(vector).unwrap())
}

pub fn cuboid(extents: [f64; 3]) -> Mesh {
    shapes::cuboid(extents.into()).unwrap()
}

pub fn ring() -> Mesh {
    shapes::torus(1.0, 0.4, 10, 5).unwrap()
}

pub fn mapped(mesh: &Mesh, map: impl Fn(&Point) -> Point) -> Mesh {
    Mesh::new(mesh.vertices().iter().map(map).collect(), mesh.faces().to_vec()).unwrap()
}

pub fn from_triangles(triangles: impl IntoIterator<Item = [Point; 3]>) -> Mesh {
    let vertices: Vec<Point> = triangles.into_iter().flatten().collect();
    let faces = (0..vertices.len() as u32 / 3).map(|face| [0, 1, 2].map(|k| 3 * face + k)).collect();
    Mesh::new(vertices, faces).unwrap()
}

pub fn triangles(body: Posed<'_>) -> impl Iterator<Item = [Point; 3]> + '_ {
    (0..body.mesh.faces().len()).map(move |face| body.triangle(face))
}

/// The cube of side 2 without its top.
pub fn cup() -> Mesh {
    from_triangles(
        triangles(at(&cuboid([2.0; 3]), [0.0; 3])).filter(|corners| corners.iter().any(|p| p.y < 1.0)),
    )
}

/// The distance between the faces, from every pair of them.
pub fn plain_distance(a: Posed, b: Posed) -> f64 {
    let [first, second] =
        [a, b].map(|body| triangles(body).map(|t| Primitive::triangle(t).unwrap()).collect::<Vec<_>>());
    first.iter().flat_map(|p| second.iter().map(|q| p.distance(q).distance)).fold(f64::INFINITY, f64::min)
}

/// For closed meshes of one part.
pub fn plain_collide(a: Posed, b: Posed) -> bool {
    let holds =
        |outer: Posed, inner: Posed| mapped(outer.mesh, |p| outer.pose.place(p)).contains(&inner.vertex(0));
    let meets = |p| triangles(b).any(|q| Primitive::triangle(q).unwrap().collide(&p));
    triangles(a).any(|p| meets(Primitive::triangle(p).unwrap())) || holds(a, b) || holds(b, a)
}
