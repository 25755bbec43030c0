//! Vello's renderer and its target.

use std::sync::mpsc;

use anyhow::{Context, Result, anyhow};
use vello::peniko::Color;
use vello::{AaConfig, AaSupport, RenderParams, Renderer, RendererOptions, Scene};
use wgpu::{BufferUsages, Extent3d, TextureUsages};

const ONE_PIXEL: Extent3d = Extent3d { width: 1, height: 1, depth_or_array_layers: 1 };

pub struct Gpu {
    device: wgpu::Device,
    queue: wgpu::Queue,
    renderer: Renderer,
}

pub struct Target {
    texture: wgpu::Texture,
    view: wgpu::TextureView,
    readback: wgpu::Buffer,
}

fn row_bytes(width: u32) -> u32 {
    (4 * width).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT)
}

impl Gpu {
    /// Opens the adapter of that name with all that it allows, and compiles the shaders.
    pub fn open(name: &str) -> Result<Self> {
        let adapters =
            pollster::block_on(wgpu::Instance::default().enumerate_adapters(wgpu::Backends::PRIMARY));
        let adapter = adapters.iter().find(|adapter| adapter.get_info().name == name);
        let adapter = adapter.with_context(|| format!("wgpu has no adapter named {name}"))?;
        let (device, queue) = pollster::block_on(adapter.request_device(&wgpu::DeviceDescriptor {
            required_features: adapter.features() & wgpu::Features::CLEAR_TEXTURE,
            required_limits: adapter.limits(),
            ..Default::default()
        }))?;
        let options = RendererOptions { antialiasing_support: AaSupport::area_only(), ..Default::default() };
        let renderer = Renderer::new(&device, options).map_err(|error| anyhow!("{error}"))?;
        Ok(Self { device, queue, renderer })
    }

    /// Its pixels start transparent.
    pub fn target(&self, width: u32, height: u32) -> Target {
        let texture = self.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: wgpu::TextureFormat::Rgba8Unorm,
            usage: TextureUsages::STORAGE_BINDING | TextureUsages::COPY_SRC | TextureUsages::COPY_DST,
            view_formats: &[],
        });
        Target { view: texture.create_view(&Default::default()), readback: self.readback(ONE_PIXEL), texture }
    }

    /// Submits a frame, and does not wait for it.
    pub fn draw(&mut self, scene: &Scene, target: &Target) -> Result<()> {
        let parameters = RenderParams {
            base_color: Color::TRANSPARENT,
            width: target.texture.width(),
            height: target.texture.height(),
            antialiasing_method: AaConfig::Area,
        };
        self.renderer
            .render_to_texture(&self.device, &self.queue, scene, &target.view, &parameters)
            .map_err(|error| anyhow!("{error}"))
    }

    /// Whether a frame is drawn at all. One that overflows Vello's buffers leaves the target as it was.
    pub fn completes(&mut self, scene: &Scene, target: &Target) -> Result<bool> {
        // Vello's output is made from premultiplied colour, so it is never bright where it is transparent.
        const MARK: [u8; 4] = [251, 13, 247, 0];
        self.queue.write_texture(target.texture.as_image_copy(), &MARK, Default::default(), ONE_PIXEL);
        self.draw(scene, target)?;
        Ok(self.read_pixel(target)? != MARK)
    }

    /// Waits for the frames submitted so far.
    pub fn read_pixel(&self, target: &Target) -> Result<Vec<u8>> {
        self.read_into(&target.readback, target, ONE_PIXEL)
    }

    /// With straight alpha.
    pub fn read(&self, target: &Target) -> Result<Vec<u8>> {
        self.read_into(&self.readback(target.texture.size()), target, target.texture.size())
    }

    fn readback(&self, size: Extent3d) -> wgpu::Buffer {
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: u64::from(row_bytes(size.width)) * u64::from(size.height),
            usage: BufferUsages::MAP_READ | BufferUsages::COPY_DST,
            mapped_at_creation: false,
        })
    }

    fn read_into(&self, buffer: &wgpu::Buffer, target: &Target, size: Extent3d) -> Result<Vec<u8>> {
        let stride = row_bytes(size.width);
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(stride), ..Default::default() };
        let mut encoder = self.device.create_command_encoder(&Default::default());
        encoder.copy_texture_to_buffer(
            target.texture.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer, layout },
            size,
        );
        self.queue.submit([encoder.finish()]);
        let (sender, mapped) = mpsc::channel();
        buffer.map_async(wgpu::MapMode::Read, .., move |result| _ = sender.send(result));
        self.device.poll(wgpu::PollType::wait_indefinitely())?;
        mapped.recv()??;
        let rows = buffer.get_mapped_range(..);
        let pixels =
            rows.chunks(stride as usize).flat_map(|row| &row[..4 * size.width as usize]).copied().collect();
        drop(rows);
        buffer.unmap();
        Ok(pixels)
    }
}
