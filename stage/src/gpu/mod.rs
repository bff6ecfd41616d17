//! Turns a frame into pixels, with no window.

mod canvas;
mod pipelines;

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use wgpu::util::DeviceExt;
use wgpu::{Buffer, BufferUsages, CommandEncoder, Device, LoadOp, Operations, Queue, RenderPass, StoreOp};

use self::canvas::Canvas;
use self::pipelines::{Globals, Pipelines};
use crate::Frame;
use crate::frame::{Batch, Instance, Layer};
use crate::models::{Detail, Mesh, Model};

/// Of a picture, in pixels.
pub const LONGEST_SIDE: u32 = 4096;

/// Opaque sRGB with four bytes to a pixel, from the top row down.
#[derive(PartialEq)]
pub struct Image {
    pub size: [u32; 2],
    pub pixels: Vec<u8>,
}

#[derive(Clone)]
struct Uploaded {
    vertices: Buffer,
    indices: Buffer,
    count: u32,
}

/// One call, with its bytes among all instances.
struct Draw {
    batch: Batch,
    mesh: Uploaded,
    bytes: Range<u64>,
}

pub struct Renderer {
    device: Device,
    queue: Queue,
    pipelines: Pipelines,
    meshes: BTreeMap<(Model, Detail), Uploaded>,
    canvas: Option<Canvas>,
    /// The first thing that the driver complained of.
    failure: Arc<OnceLock<String>>,
}

fn buffer(device: &Device, contents: &[u8], usage: BufferUsages) -> Buffer {
    device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: None, contents, usage })
}

fn upload(device: &Device, mesh: &Mesh) -> Uploaded {
    Uploaded {
        vertices: buffer(device, bytemuck::cast_slice(&mesh.vertices), BufferUsages::VERTEX),
        indices: buffer(device, bytemuck::cast_slice(&mesh.indices), BufferUsages::INDEX),
        count: mesh.indices.len() as u32,
    }
}

impl Draw {
    fn run(&self, pass: &mut RenderPass, instances: &Buffer) {
        pass.set_vertex_buffer(0, self.mesh.vertices.slice(..));
        pass.set_vertex_buffer(1, instances.slice(self.bytes.clone()));
        pass.set_index_buffer(self.mesh.indices.slice(..), wgpu::IndexFormat::Uint32);
        let count = (self.bytes.end - self.bytes.start) / size_of::<Instance>() as u64;
        pass.draw_indexed(0..self.mesh.count, 0, 0..count as u32);
    }
}

fn cleared_depth(
    view: &wgpu::TextureView,
    farthest: f32,
    store: StoreOp,
) -> wgpu::RenderPassDepthStencilAttachment<'_> {
    let depth_ops = Some(Operations { load: LoadOp::Clear(farthest), store });
    wgpu::RenderPassDepthStencilAttachment { view, depth_ops, stencil_ops: None }
}

impl Renderer {
    /// The error is a sentence for the user.
    pub fn new() -> Result<Self, String> {
        const ADVICE: &str = "install your graphics card's driver, or on Linux Mesa's, which needs no card \
                              (in Debian and Ubuntu it is mesa-vulkan-drivers)";
        let mut options = wgpu::InstanceDescriptor::new_without_display_handle();
        options.flags = wgpu::InstanceFlags::empty();
        let instance = wgpu::Instance::new(options.with_env());
        let wishes = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::HighPerformance,
            ..Default::default()
        };
        let adapter = pollster::block_on(instance.request_adapter(&wishes))
            .map_err(|_| format!("there is no graphics driver for 3D; {ADVICE}"))?;
        let needs = wgpu::DeviceDescriptor { required_limits: adapter.limits(), ..Default::default() };
        let (device, queue) = pollster::block_on(adapter.request_device(&needs))
            .map_err(|cause| format!("the graphics driver cannot be used: {cause}; {ADVICE}"))?;
        let failure = Arc::new(OnceLock::new());
        let noted = failure.clone();
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| _ = noted.set(error.to_string())));
        let pipelines = Pipelines::new(&device);
        let renderer = Self { device, queue, pipelines, meshes: BTreeMap::new(), canvas: None, failure };
        renderer.check().map(|()| renderer)
    }

    fn check(&self) -> Result<(), String> {
        self.failure.get().map_or(Ok(()), |cause| Err(format!("the graphics driver failed: {cause}")))
    }

    /// All of a frame but its labels.
    pub fn render(&mut self, frame: &Frame) -> Result<Image, String> {
        let kept = self.canvas.take().filter(|canvas| canvas.size == frame.size);
        let canvas = kept.unwrap_or_else(|| Canvas::new(&self.device, frame.size));
        self.check()?;
        self.queue.write_buffer(&self.pipelines.globals, 0, bytemuck::bytes_of(&Globals::of(frame)));
        let (draws, instances) = self.prepare(frame);
        let mut encoder = self.device.create_command_encoder(&Default::default());
        self.draw_shadows(&mut encoder, &draws, &instances);
        self.draw_picture(&mut encoder, &draws, &instances, &canvas, frame);
        canvas.copy_out(&mut encoder);
        self.queue.submit([encoder.finish()]);
        self.check()?;
        let image =
            canvas.read(&self.device).map_err(|cause| format!("the graphics driver failed: {cause}"))?;
        self.canvas = Some(canvas);
        Ok(image)
    }

    /// Sends a frame's instances to the device, with any model that it does not have yet.
    fn prepare(&mut self, frame: &Frame) -> (Vec<Draw>, Buffer) {
        let mut draws = Vec::new();
        let mut all = Vec::with_capacity((frame.count() + 1) * size_of::<Instance>());
        let mut add = |batch, mesh, instances: &[Instance]| {
            let start = all.len() as u64;
            all.extend_from_slice(bytemuck::cast_slice(instances));
            draws.push(Draw { batch, mesh, bytes: start..all.len() as u64 });
        };
        if let Some((mesh, instance)) = &frame.ground {
            let like_a_panel = Batch { layer: Layer::Backdrop, model: Model::Panel, detail: Detail::Fine };
            add(like_a_panel, upload(&self.device, mesh), &[*instance]);
        }
        for (batch, instances) in frame.instances.batches() {
            let made = || upload(&self.device, &batch.model.mesh(batch.detail));
            add(
                batch,
                self.meshes.entry((batch.model, batch.detail)).or_insert_with(made).clone(),
                instances,
            );
        }
        draws.retain(|draw| draw.mesh.count > 0);
        (draws, buffer(&self.device, &all, BufferUsages::VERTEX))
    }

    fn draw_shadows(&self, encoder: &mut CommandEncoder, draws: &[Draw], instances: &Buffer) {
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            depth_stencil_attachment: Some(cleared_depth(&self.pipelines.shadow_map, 1.0, StoreOp::Store)),
            ..Default::default()
        });
        pass.set_pipeline(&self.pipelines.shadow);
        pass.set_bind_group(0, &self.pipelines.groups[0], &[]);
        for draw in draws.iter().filter(|draw| draw.batch.layer == Layer::Solid) {
            draw.run(&mut pass, instances);
        }
    }

    fn draw_picture(
        &self,
        encoder: &mut CommandEncoder,
        draws: &[Draw],
        instances: &Buffer,
        canvas: &Canvas,
        frame: &Frame,
    ) {
        let [r, g, b, a] = frame.light.haze.0.map(|channel| (f64::from(channel) / 255.0).powf(2.2));
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &canvas.samples,
                depth_slice: None,
                resolve_target: Some(&canvas.resolved),
                ops: Operations { load: LoadOp::Clear(wgpu::Color { r, g, b, a }), store: StoreOp::Discard },
            })],
            depth_stencil_attachment: Some(cleared_depth(&canvas.depth, 0.0, StoreOp::Discard)),
            ..Default::default()
        });
        pass.set_bind_group(0, &self.pipelines.groups[0], &[]);
        pass.set_bind_group(1, &self.pipelines.groups[1], &[]);
        for draw in draws {
            pass.set_pipeline(self.pipelines.of(draw.batch));
            draw.run(&mut pass, instances);
        }
    }
}
