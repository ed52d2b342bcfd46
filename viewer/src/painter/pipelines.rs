//! The shaders, and the textures that they draw into.

use kiss3d::context::Context;
use wgpu::{BlendState, RenderPipeline, TextureFormat, TextureView, VertexStepMode, vertex_attr_array};

const COLOR: TextureFormat = TextureFormat::Rgba8Unorm;
const SUM: TextureFormat = TextureFormat::Rgba16Float;
const DEPTH: TextureFormat = TextureFormat::Depth32Float;

pub(super) struct Pipelines {
    pub triangles: RenderPipeline,
    pub spheres: RenderPipeline,
    pub lines: RenderPipeline,
    pub outline: RenderPipeline,
    pub add: RenderPipeline,
    pub present: RenderPipeline,
}

impl Pipelines {
    pub fn new(gpu: &Context) -> Self {
        let shapes = gpu.device.create_shader_module(wgpu::include_wgsl!("shapes.wgsl"));
        let shape = |name: &str, step_mode, attributes: &[wgpu::VertexAttribute]| {
            let array_stride = attributes.iter().map(|attribute| attribute.format.size()).sum();
            let layout = wgpu::VertexBufferLayout { array_stride, step_mode, attributes };
            let entries = [&*format!("{name}_vertex"), &*format!("{name}_fragment")];
            pipeline(gpu, &shapes, entries, Some(layout), &[Some(COLOR.into()), Some(COLOR.into())])
        };
        let layers = gpu.device.create_shader_module(wgpu::include_wgsl!("layers.wgsl"));
        let layer = |name: &str, format: TextureFormat, blend| {
            let target = wgpu::ColorTargetState { blend, ..format.into() };
            pipeline(gpu, &layers, ["cover", name], None, &[Some(target)])
        };
        let sum =
            wgpu::BlendComponent { dst_factor: wgpu::BlendFactor::One, ..wgpu::BlendComponent::REPLACE };
        Self {
            triangles: shape(
                "triangle",
                VertexStepMode::Vertex,
                &vertex_attr_array![0 => Float32x3, 1 => Snorm16x4, 2 => Unorm8x4],
            ),
            spheres: shape(
                "sphere",
                VertexStepMode::Instance,
                &vertex_attr_array![0 => Float32x4, 1 => Unorm8x4],
            ),
            lines: shape(
                "line",
                VertexStepMode::Instance,
                &vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Unorm8x4],
            ),
            outline: layer("outline", COLOR, Some(BlendState::ALPHA_BLENDING)),
            add: layer("add", SUM, Some(BlendState { color: sum, alpha: sum })),
            present: layer("present", gpu.surface_format, None),
        }
    }
}

/// With a vertex buffer, a pipeline tests depth. Unless that buffer lists vertices, it draws quadrilaterals.
fn pipeline(
    gpu: &Context,
    module: &wgpu::ShaderModule,
    [vertex, fragment]: [&str; 2],
    buffer: Option<wgpu::VertexBufferLayout<'_>>,
    targets: &[Option<wgpu::ColorTargetState>],
) -> RenderPipeline {
    let topology = match buffer.as_ref().map(|buffer| buffer.step_mode) {
        Some(VertexStepMode::Vertex) => wgpu::PrimitiveTopology::TriangleList,
        _ => wgpu::PrimitiveTopology::TriangleStrip,
    };
    let depth_stencil = buffer.is_some().then(|| wgpu::DepthStencilState {
        format: DEPTH,
        depth_write_enabled: Some(true),
        depth_compare: Some(wgpu::CompareFunction::Greater),
        stencil: Default::default(),
        bias: Default::default(),
    });
    let buffers: Vec<_> = buffer.into_iter().map(Some).collect();
    gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some(fragment),
        layout: None,
        vertex: wgpu::VertexState {
            module,
            entry_point: Some(vertex),
            compilation_options: Default::default(),
            buffers: &buffers,
        },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: Some(fragment),
            compilation_options: Default::default(),
            targets,
        }),
        primitive: wgpu::PrimitiveState { topology, ..Default::default() },
        depth_stencil,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}

/// A layer is drawn into `colors` and `tags` and blended into `sample`; samples add up in `sum`.
pub(super) struct Targets {
    pub size: [u32; 2],
    pub colors: TextureView,
    pub tags: TextureView,
    pub depth: TextureView,
    pub sample: TextureView,
    pub sum: TextureView,
}

impl Targets {
    pub fn new(gpu: &Context, size @ [width, height]: [u32; 2]) -> Self {
        let [colors, tags, depth, sample, sum] = [COLOR, COLOR, DEPTH, COLOR, SUM].map(|format| {
            let texture = gpu.device.create_texture(&wgpu::TextureDescriptor {
                label: None,
                size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
                mip_level_count: 1,
                sample_count: 1,
                dimension: wgpu::TextureDimension::D2,
                format,
                usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING,
                view_formats: &[],
            });
            texture.create_view(&Default::default())
        });
        Self { size, colors, tags, depth, sample, sum }
    }
}
