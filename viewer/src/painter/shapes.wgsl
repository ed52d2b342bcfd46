// Triangles, spheres and lines. The eye is at the origin and looks down -z at a target 1 away.

struct Item {
    to_view: mat4x4f,
    // Whatever has dot(cut, (p, 1)) > 0 is hidden.
    cut: vec4f,
    // The tangents of half the field of view.
    lens: vec2f,
    // The pane's size, this sample's offset and the stroke's width are in pixels.
    size: vec2f,
    jitter: vec2f,
    stroke: f32,
    scale: f32,
    opacity: f32,
    filled: f32,
    lift: f32,
    pixels_per_point: f32,
    // The pane's top left corner, in pixels.
    origin: vec2f,
}
@group(0) @binding(0) var<uniform> item: Item;

// Depth is NEAR / distance, which floating point keeps precise all the way out.
const NEAR = 0.01;

fn view_point(p: vec3f) -> vec3f {
    return (item.to_view * vec4f(p, 1.0)).xyz;
}

fn project(p: vec3f) -> vec4f {
    return vec4f(p.xy / item.lens - p.z * 2.0 * item.jitter / item.size, NEAR * (1.0 + item.lift), -p.z);
}

fn cut_height(p: vec3f) -> f32 {
    return dot(item.cut, vec4f(p, 1.0));
}

fn quad_corner(index: u32) -> vec2f {
    return vec2f(f32(index & 1u), f32(index >> 1u));
}

// A key light, a fill light and a sky, all of which move with the camera. Colors are in sRGB.
fn shade(color: vec3f, normal: vec3f, to_eye: vec3f, gloss: f32) -> vec3f {
    let key = normalize(vec3f(-0.45, 0.65, 0.62));
    let fill = normalize(vec3f(0.8, -0.1, 0.5));
    let light = 0.27 + 0.1 * normal.y + 0.68 * max(dot(normal, key), 0.0) + 0.2 * max(dot(normal, fill), 0.0);
    let shine = gloss * pow(max(dot(normal, normalize(key + to_eye)), 0.0), 70.0);
    return color * pow(light, 1.0 / 2.2) + shine;
}

struct Fragment {
    @location(0) color: vec4f,
    // Where tags differ an outline is drawn, as strong as the last component.
    @location(1) tag: vec4f,
}

struct Surface {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) weights: vec3f,
    @location(3) @interpolate(flat, either) color: vec3f,
}

@vertex
fn triangle_vertex(
    @builtin(vertex_index) index: u32,
    @location(0) position: vec3f,
    @location(1) normal: vec4f,
    @location(2) color: vec4f,
) -> Surface {
    let p = view_point(position);
    let weights = vec3f(vec3u(index % 3u) == vec3u(0u, 1u, 2u));
    return Surface(project(p), p, (item.to_view * normal).xyz / item.scale, weights, color.rgb);
}

@fragment
fn triangle_fragment(in: Surface, @builtin(front_facing) front: bool) -> Fragment {
    let height = cut_height(in.position);
    let on_section = -height < 2.0 * item.pixels_per_point * length(vec2f(dpdx(height), dpdy(height)));
    let margins = in.weights / max(fwidth(in.weights), vec3f(1e-9));
    let on_edge = item.stroke > 0.0 && min(margins.x, min(margins.y, margins.z)) < 0.5 * item.stroke;
    if height > 0.0 || (item.filled == 0.0 && !on_edge && !on_section) {
        discard;
    }
    let normal = normalize(select(-in.normal, in.normal, front));
    var color = shade(in.color, normal, -normalize(in.position), 0.06);
    if on_section {
        color *= 0.2;
    } else if on_edge {
        color *= select(0.45, 0.6, item.filled == 0.0);
    } else if !front && any(item.cut.xyz != vec3f(0.0)) {
        color *= 0.8;
    }
    return Fragment(vec4f(color, item.opacity), vec4f(0.0));
}

struct Ball {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(flat, either) sphere: vec4f,
    @location(1) @interpolate(flat, either) color: vec3f,
    @location(2) @interpolate(flat, either) tag: vec4f,
}

// Each sphere is a rectangle around its image, in which the fragments cast rays: it is round at any
// size, for four vertices.
@vertex
fn sphere_vertex(
    @builtin(vertex_index) index: u32,
    @builtin(instance_index) instance: u32,
    @location(0) sphere: vec4f,
    @location(1) color: vec4f,
) -> Ball {
    let center = view_point(sphere.xyz);
    let radius = sphere.w * item.scale;
    let depth = -center.z;
    let side = 2.0 * quad_corner(index) - 1.0;
    var corner = side;
    if depth + radius < NEAR || cut_height(center) > radius
        || any(abs(center.xy) - depth * item.lens > radius * sqrt(1.0 + item.lens * item.lens)) {
        corner = vec2f(0.0);
    } else if depth - radius > NEAR {
        let slack = depth * depth - radius * radius;
        let tangent = (center.xy * depth + side * radius * sqrt(center.xy * center.xy + slack)) / slack;
        corner = clamp(tangent / item.lens + 2.0 * item.jitter / item.size, vec2f(-1.0), vec2f(1.0));
    }
    // Outlines would blacken spheres of a few pixels.
    let points = radius / max(depth, NEAR) / item.lens.y * item.size.y / (2.0 * item.pixels_per_point);
    let tag = vec4f(unpack4x8unorm(instance + 1u).xyz, smoothstep(2.0, 16.0, points));
    return Ball(vec4f(corner, 0.5, 1.0), vec4f(center, radius), color.rgb, tag);
}

struct DeepFragment {
    @location(0) color: vec4f,
    @location(1) tag: vec4f,
    @builtin(frag_depth) depth: f32,
}

@fragment
fn sphere_fragment(in: Ball) -> DeepFragment {
    let pixel = in.clip.xy - item.origin;
    let at = (vec2f(pixel.x, item.size.y - pixel.y) - item.jitter) / item.size * 2.0 - 1.0;
    let ray = normalize(vec3f(at * item.lens, -1.0));
    let center = in.sphere.xyz;
    let radius = in.sphere.w;
    let middle = dot(center, ray);
    let miss = center - middle * ray;
    let half_chord_squared = radius * radius - dot(miss, miss);
    if half_chord_squared <= 0.0 {
        discard;
    }
    let half_chord = sqrt(half_chord_squared);
    var t = middle - half_chord;
    var normal = (-half_chord * ray - miss) / radius;
    var depth = NEAR / (-t * ray.z);
    var gloss = 0.3;
    if cut_height(max(t, 0.0) * ray) > 0.0 {
        // The ray starts out hidden, and may enter through the flat face that the cut leaves.
        let climb = dot(item.cut.xyz, ray);
        t = -item.cut.w / climb;
        if climb >= 0.0 || t > middle + half_chord {
            discard;
        }
        // These faces share a plane. The sphere that holds the point deepest wins.
        depth = NEAR / (-t * ray.z + 0.01 * (distance(t * ray, center) - radius));
        normal = normalize(item.cut.xyz - ray + vec3f(-0.45, 0.65, 0.0));
        gloss = 0.0;
    } else if t <= 0.0 {
        // The eye is inside, and sees the far wall.
        t = middle + half_chord;
        normal = (miss - half_chord * ray) / radius;
        depth = NEAR / (-t * ray.z);
        if t <= 0.0 || cut_height(t * ray) > 0.0 {
            discard;
        }
    }
    // Like glass, a sphere is denser toward its rim.
    let facing = clamp(-dot(normal, ray), 0.0, 1.0);
    let opacity = 1.0 - pow(max(1.0 - item.opacity, 1e-9), 1.0 / (0.3 + 0.7 * facing));
    return DeepFragment(vec4f(shade(in.color, normal, -ray, gloss), opacity), in.tag, min(depth * (1.0 + item.lift), 1.0));
}

struct Stroke {
    @builtin(position) clip: vec4f,
    // Pixels along the line and across it.
    @location(0) place: vec2f,
    @location(1) @interpolate(flat, either) span: f32,
    @location(2) @interpolate(flat, either) color: vec3f,
    // The height over the cut, divided by the distance so that it varies linearly on screen.
    @location(3) height: f32,
}

// The end `p`, moved toward `other` until it is in front of the eye.
fn in_front(p: vec3f, other: vec3f) -> vec3f {
    let limit = -2.0 * NEAR;
    return select(p, mix(p, other, (p.z - limit) / (p.z - other.z)), p.z > limit && other.z < limit);
}

@vertex
fn line_vertex(
    @builtin(vertex_index) index: u32,
    @location(0) start: vec3f,
    @location(1) end: vec3f,
    @location(2) color: vec4f,
) -> Stroke {
    let a = in_front(view_point(start), view_point(end));
    let b = in_front(view_point(end), view_point(start));
    let along = (project(b).xy / -b.z - project(a).xy / -a.z) * item.size / 2.0;
    let span = length(along);
    let direction = select(vec2f(1.0, 0.0), along / span, span > 1e-3);
    let corner = quad_corner(index);
    let offset = (corner - 0.5) * item.stroke;
    let p = mix(a, b, corner.x);
    let shift = (direction * offset.x + vec2f(-direction.y, direction.x) * offset.y) * 2.0 / item.size;
    let clip = vec4f(project(p).xyz / -p.z + vec3f(shift, 0.0), 1.0);
    return Stroke(clip, offset + vec2f(corner.x * span, 0.0), span, color.rgb, cut_height(p) / -p.z);
}

@fragment
fn line_fragment(in: Stroke) -> Fragment {
    let nearest = vec2f(clamp(in.place.x, 0.0, in.span), 0.0);
    if distance(in.place, nearest) > 0.5 * item.stroke || in.height > 0.0 {
        discard;
    }
    return Fragment(vec4f(in.color, item.opacity), vec4f(0.0));
}
