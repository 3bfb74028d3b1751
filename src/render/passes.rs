//! The two render pipelines in all their variants, and the textures that pass between them.

use rustc_hash::FxHashMap;

use super::ViewMode;
use super::camera::CellShape;
use super::icons::ICONS_PER_ROW;
use super::theme::Colour;
use crate::engine::{Gpu, Shader};

pub(super) const TONE_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
/// Every tenth grid line is stronger.
pub(super) const MAJOR_LINES: u8 = 10;

/// What is switched off in a variant is compiled out of it, so that it costs nothing.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Variant {
    Tone { view: ViewMode, merged: bool, far_out: bool },
    Board { format: wgpu::TextureFormat, blends_levels: bool, has_colours: bool, has_icons: bool, shape: CellShape },
}

impl Variant {
    fn source(self) -> String {
        let shader = match self {
            Self::Tone { view, merged, far_out } => {
                let name_view =
                    |shader: Shader, view: ViewMode| shader.constant(&view.to_string().to_uppercase(), view as u8);
                ViewMode::ALL
                    .into_iter()
                    .fold(Shader::new("draw/tone"), name_view)
                    .constant("VIEW", view as u8)
                    .constant("MERGED", if merged { "2i" } else { "1i" })
                    .constant("FAR_OUT", far_out)
            }
            Self::Board { blends_levels, has_colours, has_icons, shape, .. } => Shader::new("draw/board")
                .constant("BLENDS_LEVELS", blends_levels)
                .constant("HAS_COLOURS", has_colours)
                .constant("HAS_ICONS", has_icons)
                .constant("ICONS_PER_ROW", format_args!("{ICONS_PER_ROW}u"))
                .constant("SLANT", format_args!("{:?}", shape.slant()))
                .constant("ROW_HEIGHT", format_args!("{:?}", shape.row_height()))
                .constant("HEXAGONS", shape == CellShape::Hexagon)
                .constant("TRIANGLES", matches!(shape, CellShape::Triangle { .. }))
                .constant("IS_ORIGIN_ODD", shape == CellShape::Triangle { is_origin_odd: true }),
        };
        shader.source()
    }
}

/// The WGSL of every render pipeline.
pub fn shader_variants() -> Vec<String> {
    let tones = ViewMode::ALL
        .into_iter()
        .flat_map(|view| (0..4).map(move |n| Variant::Tone { view, merged: n & 1 != 0, far_out: n & 2 != 0 }));
    let shapes = [CellShape::Square, CellShape::Hexagon, CellShape::Triangle { is_origin_odd: false }];
    let boards = (0..24).map(|n| Variant::Board {
        format: TONE_FORMAT,
        blends_levels: n & 1 != 0,
        has_colours: n & 2 != 0,
        has_icons: n & 4 != 0,
        shape: shapes[n / 8],
    });
    tones.chain(boards).map(Variant::source).collect()
}

/// Compiles variants as they are needed, and binds their arguments.
pub(super) struct Passes {
    gpu: Gpu,
    sampler: wgpu::Sampler,
    pipelines: FxHashMap<Variant, wgpu::RenderPipeline>,
}

/// A pipeline with its arguments.
pub(super) struct Draw(wgpu::RenderPipeline, wgpu::BindGroup);

impl Draw {
    pub(super) fn record(&self, pass: &mut wgpu::RenderPass<'_>) {
        pass.set_pipeline(&self.0);
        pass.set_bind_group(0, &self.1, &[]);
        pass.draw(0..3, 0..1);
    }
}

impl Passes {
    pub(super) fn new(gpu: &Gpu) -> Self {
        let linear = wgpu::FilterMode::Linear;
        let sampler = gpu.device.create_sampler(&wgpu::SamplerDescriptor {
            mag_filter: linear,
            min_filter: linear,
            ..Default::default()
        });
        Self { gpu: gpu.clone(), sampler, pipelines: FxHashMap::default() }
    }

    /// `params` is the shader's `Params`, and `textures` are its textures in order.
    pub(super) fn bind(&mut self, variant: Variant, params: &[u8], textures: &[&wgpu::Texture]) -> Draw {
        let device = &self.gpu.device;
        let pipeline = self.pipelines.entry(variant).or_insert_with(|| compile(device, variant, textures)).clone();
        let uniform = device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("board"),
            size: params.len().next_multiple_of(16) as u64,
            usage: wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        self.gpu.queue.write_buffer(&uniform, 0, params);
        let views: Vec<_> = textures.iter().map(|texture| texture.create_view(&Default::default())).collect();
        let fixed = [uniform.as_entire_binding(), wgpu::BindingResource::Sampler(&self.sampler)];
        let resources = fixed.into_iter().chain(views.iter().map(wgpu::BindingResource::TextureView));
        let entries: Vec<_> =
            (0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }).collect();
        let layout = pipeline.get_bind_group_layout(0);
        Draw(
            pipeline,
            device.create_bind_group(&wgpu::BindGroupDescriptor {
                label: Some("board"),
                layout: &layout,
                entries: &entries,
            }),
        )
    }
}

fn compile(device: &wgpu::Device, variant: Variant, textures: &[&wgpu::Texture]) -> wgpu::RenderPipeline {
    let fixed = [
        wgpu::BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: false,
            min_binding_size: None,
        },
        wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering),
    ];
    let sampled = textures.iter().map(|texture| wgpu::BindingType::Texture {
        sample_type: texture.format().sample_type(None, None).unwrap_or_default(),
        view_dimension: wgpu::TextureViewDimension::D2,
        multisampled: false,
    });
    let (_, layout) = crate::engine::pipeline_layout(
        device,
        "board",
        wgpu::ShaderStages::FRAGMENT,
        (0..).zip(fixed.into_iter().chain(sampled)),
    );
    let module = device.create_shader_module(wgpu::ShaderModuleDescriptor {
        label: Some("board"),
        source: wgpu::ShaderSource::Wgsl(variant.source().into()),
    });
    let format = if let Variant::Board { format, .. } = variant { format } else { TONE_FORMAT };
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some("board"),
        layout: Some(&layout),
        vertex: wgpu::VertexState {
            module: &module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &[],
        },
        fragment: Some(wgpu::FragmentState {
            module: &module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(format.into())],
        }),
        primitive: Default::default(),
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}

/// A texture to draw into, and then to sample or copy.
pub(super) fn create_target(device: &wgpu::Device, size: [u32; 2]) -> wgpu::Texture {
    let usage =
        wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_SRC;
    crate::engine::flat_texture(device, "tones", size, TONE_FORMAT, usage)
}

/// Begins a pass that clears `target` to a colour and draws into it.
pub(crate) fn begin_pass(
    encoder: &mut wgpu::CommandEncoder,
    target: &wgpu::Texture,
    colour: Colour,
) -> wgpu::RenderPass<'static> {
    let [r, g, b] =
        colour.map(|part| (f64::from(part) / 255.0).powf(if target.format().is_srgb() { 2.2 } else { 1.0 }));
    let view = target.create_view(&Default::default());
    let attachment = wgpu::RenderPassColorAttachment {
        view: &view,
        depth_slice: None,
        resolve_target: None,
        ops: wgpu::Operations {
            load: wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a: 1.0 }),
            store: wgpu::StoreOp::Store,
        },
    };
    encoder
        .begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("board"),
            color_attachments: &[Some(attachment)],
            ..Default::default()
        })
        .forget_lifetime()
}
