//! Draws a scene into kiss3d's frame.
//!
//! kiss3d's own materials cannot cut, and blend every layer of a heap of tessellated spheres into
//! fog. So the scene has its own shaders, and enters the frame as a post-processing effect. Edges
//! are smoothed by averaging shifted samples, which a window adds while nothing moves.

mod pipelines;
mod shot;

use kiss3d::context::Context;
use kiss3d::post_processing::{PostProcessingContext, PostProcessingEffect};
use kiss3d::resource::RenderTarget;
use wgpu::util::DeviceExt;
use wgpu::{
    BindingResource, Buffer, BufferUsages, CommandEncoder, LoadOp, RenderPass, RenderPipeline, TextureView,
};

use crate::scene::Parts;
use crate::{Color, Item, Shape};
use pipelines::{Pipelines, Targets};
pub(crate) use shot::Shot;

/// The samples for each pixel of a finished picture.
const SAMPLES: u32 = 12;
/// The most vertices or instances in a buffer: whole triangles, within every adapter's size limit.
const BUFFER_LENGTH: usize = 3 << 20;

pub(crate) struct Painter {
    gpu: Context,
    pipelines: Pipelines,
    targets: Targets,
    /// The buffers of each shape in the shot, with their lengths.
    uploads: Vec<(Shape, Vec<(Buffer, u32)>)>,
    shot: Option<Shot>,
    samples: u32,
}

impl Painter {
    /// Needs an open window.
    pub fn new() -> Self {
        let gpu = Context::get();
        let (pipelines, targets) = (Pipelines::new(&gpu), Targets::new(&gpu, [1, 1]));
        Self { gpu, pipelines, targets, uploads: Vec::new(), shot: None, samples: 0 }
    }

    pub fn is_finished(&self) -> bool {
        self.samples == SAMPLES
    }

    /// Adds a sample to the picture of `shot`, which starts anew if the shot has changed.
    pub fn refine(&mut self, shot: &Shot) {
        if self.shot.as_ref() != Some(shot) {
            self.start(shot);
        }
        if self.is_finished() {
            return;
        }
        let Targets { colors, tags, depth, sample, sum, .. } = &self.targets;
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        let Color(r, g, b) = shot.background;
        let [r, g, b] = [r, g, b].map(|c| f64::from(c) / 255.0);
        begin(&mut encoder, &[sample], LoadOp::Clear(wgpu::Color { r, g, b, a: 1.0 }), None);

        // The solid items share the first layer. Depth carries over, so each later one lies in front.
        let shown = shot.scene.iter().filter(|item| item.opacity > 0.0);
        let (solid, translucent): (Vec<_>, Vec<_>) = shown.partition(|item| item.opacity >= 1.0);
        let mut depth_load = LoadOp::Clear(0.0);
        for layer in std::iter::once(&solid[..]).chain(translucent.chunks(1)) {
            let mut pass = begin(&mut encoder, &[colors, tags], BLANK, Some((depth, depth_load)));
            layer.iter().for_each(|item| self.draw_item(&mut pass, shot, item));
            drop(pass);
            depth_load = LoadOp::Load;
            let pass = begin(&mut encoder, &[sample], LoadOp::Load, None);
            self.cover(pass, &self.pipelines.outline, &[colors, tags], shot.pixels_per_point.round() as u32);
        }
        let pass = begin(&mut encoder, &[sum], if self.samples == 0 { BLANK } else { LoadOp::Load }, None);
        self.cover(pass, &self.pipelines.add, &[sample], 0);
        self.gpu.queue.submit([encoder.finish()]);
        self.samples += 1;
    }

    fn start(&mut self, shot: &Shot) {
        if self.targets.size != shot.size {
            self.targets = Targets::new(&self.gpu, shot.size);
        }
        self.uploads.retain(|(shape, _)| shot.scene.iter().any(|item| item.shape == *shape));
        for Item { shape, .. } in &shot.scene {
            if !self.uploads.iter().any(|(known, _)| known == shape) {
                let buffers = match &shape.0.parts {
                    Parts::Triangles(corners) => self.upload(corners),
                    Parts::Spheres(balls) => self.upload(balls),
                    Parts::Lines(lines) => self.upload(lines),
                };
                self.uploads.push((shape.clone(), buffers));
            }
        }
        self.shot = Some(shot.clone());
        self.samples = 0;
    }

    fn upload(&self, parts: &[impl bytemuck::Pod]) -> Vec<(Buffer, u32)> {
        parts
            .chunks(BUFFER_LENGTH)
            .map(|chunk| (self.buffer(chunk, BufferUsages::VERTEX), chunk.len() as u32))
            .collect()
    }

    fn buffer(&self, values: &[impl bytemuck::Pod], usage: BufferUsages) -> Buffer {
        let contents = bytemuck::cast_slice(values);
        self.gpu.device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: None, contents, usage })
    }

    fn draw_item(&self, pass: &mut RenderPass<'_>, shot: &Shot, item: &Item) {
        let (pipeline, instanced) = match item.shape.0.parts {
            Parts::Triangles(_) => (&self.pipelines.triangles, false),
            Parts::Spheres(_) => (&self.pipelines.spheres, true),
            Parts::Lines(_) => (&self.pipelines.lines, true),
        };
        let Some(origin) = shot.panes.origin(item.pane) else { return };
        let [[x, y], [width, height]] = [origin, shot.panes.size].map(|pair| pair.map(|side| side as f32));
        pass.set_viewport(x, y, width, height, 0.0, 1.0);
        let uniform = self.buffer(&[shot.uniform(item, [x, y], self.samples)], BufferUsages::UNIFORM);
        self.bind(pass, pipeline, [uniform.as_entire_binding()]);
        let uploads = self.uploads.iter().filter(|(shape, _)| *shape == item.shape);
        for (buffer, length) in uploads.flat_map(|(_, buffers)| buffers) {
            pass.set_vertex_buffer(0, buffer.slice(..));
            if instanced { pass.draw(0..4, 0..*length) } else { pass.draw(0..*length, 0..1) }
        }
    }

    /// Runs one of the passes of layers.wgsl.
    fn cover(
        &self,
        mut pass: RenderPass<'_>,
        pipeline: &RenderPipeline,
        inputs: &[&TextureView],
        argument: u32,
    ) {
        self.bind(&mut pass, pipeline, inputs.iter().map(|view| BindingResource::TextureView(view)));
        pass.draw(0..4, argument..argument + 1);
    }

    fn bind<'a>(
        &self,
        pass: &mut RenderPass<'_>,
        pipeline: &RenderPipeline,
        resources: impl IntoIterator<Item = BindingResource<'a>>,
    ) {
        let entries: Vec<_> = (0..)
            .zip(resources)
            .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource })
            .collect();
        let layout = pipeline.get_bind_group_layout(0);
        let group = self.gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &layout,
            entries: &entries,
        });
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &group, &[]);
    }
}

impl PostProcessingEffect for Painter {
    fn update(&mut self, _dt: f32, _width: f32, _height: f32, _near: f32, _far: f32) {}

    fn draw(&mut self, _empty_scene: &RenderTarget, context: &mut PostProcessingContext<'_>) {
        let pass = begin(context.encoder, &[context.output_view], BLANK, None);
        if let Some(shot) = &self.shot {
            self.cover(pass, &self.pipelines.present, &[&self.targets.sum], shot.left);
        }
    }
}

const BLANK: LoadOp<wgpu::Color> = LoadOp::Clear(wgpu::Color::TRANSPARENT);

fn begin<'a>(
    encoder: &'a mut CommandEncoder,
    targets: &[&TextureView],
    load: LoadOp<wgpu::Color>,
    depth: Option<(&TextureView, LoadOp<f32>)>,
) -> RenderPass<'a> {
    let store = wgpu::StoreOp::Store;
    let ops = wgpu::Operations { load, store };
    let attach =
        |view| Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops });
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &targets.iter().copied().map(attach).collect::<Vec<_>>(),
        depth_stencil_attachment: depth.map(|(view, load)| wgpu::RenderPassDepthStencilAttachment {
            view,
            depth_ops: Some(wgpu::Operations { load, store }),
            stencil_ops: None,
        }),
        ..Default::default()
    })
}
