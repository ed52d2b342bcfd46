// Passes over the whole picture.

@group(0) @binding(0) var colors: texture_2d<f32>;
@group(0) @binding(1) var tags: texture_2d<f32>;

struct Pixel {
    @builtin(position) clip: vec4f,
    // A whole number for the pass, which comes as the index of its one instance.
    @location(0) @interpolate(flat, either) argument: i32,
}

@vertex
fn cover(@builtin(vertex_index) index: u32, @builtin(instance_index) argument: u32) -> Pixel {
    return Pixel(vec4f(vec2f(f32(index & 1u), f32(index >> 1u)) * 2.0 - 1.0, 0.0, 1.0), i32(argument));
}

// A layer with its outlines, which are `argument` pixels wide.
@fragment
fn outline(in: Pixel) -> @location(0) vec4f {
    let at = vec2i(in.clip.xy);
    let color = textureLoad(colors, at, 0);
    let tag = textureLoad(tags, at, 0);
    let last = vec2i(textureDimensions(tags)) - 1;
    let near = differs(tag, min(at + vec2i(in.argument, 0), last)) || differs(tag, min(at + vec2i(0, in.argument), last));
    let far = is_bare(max(at - vec2i(in.argument, 0), vec2i(0))) || is_bare(max(at - vec2i(0, in.argument), vec2i(0)));
    let ink = select(0.0, tag.a, near || far);
    return vec4f(color.rgb * (1.0 - 0.35 * ink), mix(color.a, sqrt(color.a), ink));
}

fn differs(tag: vec4f, at: vec2i) -> bool {
    return any(textureLoad(tags, at, 0).rgb != tag.rgb);
}

// Between two spheres one of them draws the line; at the silhouette there is only one to do it.
fn is_bare(at: vec2i) -> bool {
    return !differs(vec4f(0.0), at);
}

// One sample, to be added to the sum. Alpha counts the samples.
@fragment
fn add(in: Pixel) -> @location(0) vec4f {
    return vec4f(textureLoad(colors, vec2i(in.clip.xy), 0).rgb, 1.0);
}

// The mean of the samples, `argument` pixels from the left.
@fragment
fn present(in: Pixel) -> @location(0) vec4f {
    let sum = textureLoad(colors, max(vec2i(in.clip.xy) - vec2i(in.argument, 0), vec2i(0)), 0);
    return sum / sum.a;
}
