//! What a picture is drawn on, and reading it back.

use std::sync::mpsc;

use wgpu::{Buffer, CommandEncoder, Device, TextureUsages, TextureView};

use super::Image;
use super::pipelines::{COLOUR, DEPTH, SAMPLES, texture};

pub struct Canvas {
    pub size: [u32; 2],
    pub samples: TextureView,
    pub depth: TextureView,
    pub resolved: TextureView,
    readable: Buffer,
    /// The bytes from one row of that to the next.
    stride: u32,
}

impl Canvas {
    pub fn new(device: &Device, size: [u32; 2]) -> Self {
        let stride = (4 * size[0]).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        Self {
            size,
            samples: texture(device, size, COLOUR, SAMPLES, TextureUsages::empty()),
            depth: texture(device, size, DEPTH, SAMPLES, TextureUsages::empty()),
            resolved: texture(device, size, COLOUR, 1, TextureUsages::COPY_SRC),
            readable: device.create_buffer(&wgpu::BufferDescriptor {
                label: None,
                size: u64::from(stride) * u64::from(size[1]),
                usage: wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
                mapped_at_creation: false,
            }),
            stride,
        }
    }

    pub fn copy_out(&self, encoder: &mut CommandEncoder) {
        let texture = self.resolved.texture();
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(self.stride), ..Default::default() };
        let buffer = wgpu::TexelCopyBufferInfo { buffer: &self.readable, layout };
        encoder.copy_texture_to_buffer(texture.as_image_copy(), buffer, texture.size());
    }

    /// Waits for what was copied out.
    pub fn read(&self, device: &Device) -> Result<Image, Box<dyn std::error::Error>> {
        let (mapped, outcome) = mpsc::channel();
        self.readable.map_async(wgpu::MapMode::Read, .., move |outcome| _ = mapped.send(outcome));
        device.poll(wgpu::PollType::wait_indefinitely())?;
        outcome.try_recv()??;
        let width = 4 * self.size[0] as usize;
        let mut pixels = Vec::with_capacity(width * self.size[1] as usize);
        for row in self.readable.get_mapped_range(..)?.chunks(self.stride as usize) {
            pixels.extend_from_slice(&row[..width]);
        }
        self.readable.unmap();
        Ok(Image { size: self.size, pixels })
    }
}
