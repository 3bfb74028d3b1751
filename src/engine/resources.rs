//! The wgpu descriptors that the engine and the renderer both need.

/// A plain two-dimensional texture.
pub(crate) fn flat_texture(
    device: &wgpu::Device,
    [width, height]: [u32; 2],
    format: wgpu::TextureFormat,
    usage: wgpu::TextureUsages,
) -> wgpu::Texture {
    layered_texture(device, wgpu::Extent3d { width, height, depth_or_array_layers: 1 }, format, usage)
}

pub(super) fn layered_texture(
    device: &wgpu::Device,
    size: wgpu::Extent3d,
    format: wgpu::TextureFormat,
    usage: wgpu::TextureUsages,
) -> wgpu::Texture {
    let dimension = wgpu::TextureDimension::D2;
    device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size,
        mip_level_count: 1,
        sample_count: 1,
        dimension,
        format,
        usage,
        view_formats: &[],
    })
}

/// The layouts for one bind group with these bindings, numbered from 0.
pub(crate) fn pipeline_layout(
    device: &wgpu::Device,
    visibility: wgpu::ShaderStages,
    bindings: impl Iterator<Item = wgpu::BindingType>,
) -> (wgpu::BindGroupLayout, wgpu::PipelineLayout) {
    let entries: Vec<_> = (0..)
        .zip(bindings)
        .map(|(binding, ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None })
        .collect();
    let group = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries });
    let pipeline = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        bind_group_layouts: &[Some(&group)],
        ..Default::default()
    });
    (group, pipeline)
}
