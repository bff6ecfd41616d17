//! The shaders, and what they are given.

use bytemuck::{Pod, Zeroable};
use wgpu::{BindGroup, Buffer, Device, RenderPipeline, TextureFormat, TextureUsages, TextureView};

use crate::Frame;
use crate::frame::{Batch, Instance, Layer};
use crate::models::{Material, Vertex};

pub const COLOUR: TextureFormat = TextureFormat::Rgba8UnormSrgb;
pub const DEPTH: TextureFormat = TextureFormat::Depth32Float;
pub const SAMPLES: u32 = 4;
const SHADOW_TEXELS: u32 = 2048;
const SHADERS: &str =
    concat!(include_str!("common.wgsl"), include_str!("clothes.wgsl"), include_str!("face.wgsl"));

/// As the shaders have it.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Globals {
    projections: [[f32; 16]; 2],
    vectors: [[f32; 4]; 6],
}

impl Globals {
    pub fn of(frame: &Frame) -> Self {
        let light = &frame.light;
        let [red, green, blue, _] = light.haze.0.map(|channel| f32::from(channel) / 255.0);
        Self {
            projections: [frame.lens.projection(), light.shadow_projection]
                .map(|matrix| matrix.to_cols_array()),
            vectors: [
                frame.lens.eye.extend(0.0).into(),
                light.direction.extend(2.0 * light.shadow_reach / SHADOW_TEXELS as f32).into(),
                light.direct.extend(0.0).into(),
                light.sky.extend(0.0).into(),
                light.bounce.extend(0.0).into(),
                [red, green, blue, light.haziness],
            ],
        }
    }
}

pub fn texture(
    device: &Device,
    size: [u32; 2],
    format: TextureFormat,
    samples: u32,
    also: TextureUsages,
) -> TextureView {
    let texture = device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: size[0], height: size[1], depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: samples,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: TextureUsages::RENDER_ATTACHMENT | also,
        view_formats: &[],
    });
    texture.create_view(&Default::default())
}

pub struct Pipelines {
    pub globals: Buffer,
    pub shadow_map: TextureView,
    /// The globals, and the shadow map.
    pub groups: [BindGroup; 2],
    pub shadow: RenderPipeline,
    plain: RenderPipeline,
    sheer: RenderPipeline,
    face: RenderPipeline,
    clothes: RenderPipeline,
}

fn group(
    device: &Device,
    bindings: Vec<(wgpu::BindingType, wgpu::BindingResource)>,
) -> (wgpu::BindGroupLayout, BindGroup) {
    let mut kinds = Vec::new();
    let mut entries = Vec::new();
    for (binding, (ty, resource)) in (0..).zip(bindings) {
        kinds.push(wgpu::BindGroupLayoutEntry {
            binding,
            visibility: wgpu::ShaderStages::VERTEX_FRAGMENT,
            ty,
            count: None,
        });
        entries.push(wgpu::BindGroupEntry { binding, resource });
    }
    let layout =
        device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &kinds });
    let group = device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout: &layout,
        entries: &entries,
    });
    (layout, group)
}

const VERTICES: wgpu::VertexBufferLayout = wgpu::VertexBufferLayout {
    array_stride: size_of::<Vertex>() as u64,
    step_mode: wgpu::VertexStepMode::Vertex,
    attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x2],
};

const INSTANCES: wgpu::VertexBufferLayout = wgpu::VertexBufferLayout {
    array_stride: size_of::<Instance>() as u64,
    step_mode: wgpu::VertexStepMode::Instance,
    attributes: &wgpu::vertex_attr_array![
        3 => Float32x4, 4 => Float32x4, 5 => Float32x4, 6 => Float32x4,
        7 => Unorm8x4, 8 => Unorm8x4, 9 => Unorm8x4,
        10 => Snorm8x4, 11 => Snorm8x4, 12 => Snorm8x4, 13 => Snorm8x4,
    ],
};

impl Pipelines {
    pub fn new(device: &Device) -> Self {
        let globals = device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: size_of::<Globals>() as u64,
            usage: wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        let shadow_map = texture(device, [SHADOW_TEXELS; 2], DEPTH, 1, TextureUsages::TEXTURE_BINDING);
        let sampler = device.create_sampler(&wgpu::SamplerDescriptor {
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            compare: Some(wgpu::CompareFunction::LessEqual),
            ..Default::default()
        });
        let uniform = wgpu::BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: false,
            min_binding_size: None,
        };
        let depths = wgpu::BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Depth,
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: false,
        };
        let comparing = wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Comparison);
        let (globals_layout, globals_group) = group(device, vec![(uniform, globals.as_entire_binding())]);
        let (shadow_layout, shadow_group) = group(
            device,
            vec![
                (depths, wgpu::BindingResource::TextureView(&shadow_map)),
                (comparing, wgpu::BindingResource::Sampler(&sampler)),
            ],
        );
        let source = wgpu::ShaderSource::Wgsl(SHADERS.into());
        let module = device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
        let make = |vertex, fragment, blend| {
            pipeline(device, &module, [&globals_layout, &shadow_layout], vertex, fragment, blend)
        };
        Self {
            shadow: make("shadow_vertex", None, None),
            plain: make("plain_vertex", Some("plain_fragment"), None),
            sheer: make("plain_vertex", Some("plain_fragment"), Some(wgpu::BlendState::ALPHA_BLENDING)),
            face: make("patterned_vertex", Some("face_fragment"), None),
            clothes: make("patterned_vertex", Some("clothes_fragment"), None),
            globals,
            shadow_map,
            groups: [globals_group, shadow_group],
        }
    }

    pub fn of(&self, batch: Batch) -> &RenderPipeline {
        match (batch.layer, batch.model.material()) {
            (Layer::Sheer, _) => &self.sheer,
            (_, Material::Plain) => &self.plain,
            (_, Material::Face) => &self.face,
            (_, Material::Clothes) => &self.clothes,
        }
    }
}

/// With no fragment shader, it draws into the shadow map.
fn pipeline(
    device: &Device,
    module: &wgpu::ShaderModule,
    layouts: [&wgpu::BindGroupLayout; 2],
    vertex: &str,
    fragment: Option<&str>,
    blend: Option<wgpu::BlendState>,
) -> RenderPipeline {
    let (groups, samples, nearer) = match fragment {
        Some(_) => (2, SAMPLES, wgpu::CompareFunction::Greater),
        None => (1, 1, wgpu::CompareFunction::Less),
    };
    let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        bind_group_layouts: &layouts.map(Some)[..groups],
        ..Default::default()
    });
    let targets =
        [Some(wgpu::ColorTargetState { format: COLOUR, blend, write_mask: wgpu::ColorWrites::COLOR })];
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: fragment,
        layout: Some(&layout),
        vertex: wgpu::VertexState {
            module,
            entry_point: Some(vertex),
            compilation_options: Default::default(),
            buffers: &[Some(VERTICES), Some(INSTANCES)],
        },
        primitive: wgpu::PrimitiveState {
            front_face: wgpu::FrontFace::Cw,
            cull_mode: Some(wgpu::Face::Back),
            ..Default::default()
        },
        depth_stencil: Some(wgpu::DepthStencilState {
            format: DEPTH,
            depth_write_enabled: Some(blend.is_none()),
            depth_compare: Some(nearer),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        multisample: wgpu::MultisampleState { count: samples, ..Default::default() },
        fragment: fragment.map(|entry_point| wgpu::FragmentState {
            module,
            entry_point: Some(entry_point),
            compilation_options: Default::default(),
            targets: &targets,
        }),
        multiview_mask: None,
        cache: None,
    })
}
