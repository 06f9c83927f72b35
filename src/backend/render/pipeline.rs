//! Short ways to say the pipelines and passes that this renderer has.

use std::cell::RefCell;
use std::collections::BTreeMap;

use wgpu::{BlendFactor, BlendOperation, CompareFunction, StencilFaceState, StencilOperation};

use super::gpu::{COLOR, DEPTH, Gpu, GpuTexture};

/// Compiles files of `shaders/`, joined in the order given.
macro_rules! shader {
    ($gpu:expr, $($name:literal),+) => {
        $gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: Some(concat!($($name, " "),+)),
            source: wgpu::ShaderSource::Wgsl(concat!($(include_str!(concat!("../../../shaders/", $name, ".wgsl"))),+).into()),
        })
    };
}
pub(super) use shader;

#[derive(Clone)]
pub struct PipelineSpec<'a> {
    pub module: &'a wgpu::ShaderModule,
    pub groups: &'a [&'a wgpu::BindGroupLayout],
    /// Of each vertex buffer.
    pub attributes: &'a [&'a [wgpu::VertexAttribute]],
    /// None draws depth alone.
    pub format: Option<wgpu::TextureFormat>,
    pub blend: Option<wgpu::BlendState>,
    pub writes_color: bool,
    pub depth: Option<wgpu::DepthStencilState>,
    pub samples: u32,
    /// Whether each element of a vertex buffer is for one instance.
    pub is_instanced: bool,
    /// Whether one that draws depth alone has a fragment shader, to discard with.
    pub discards: bool,
    /// None where the module has only one.
    pub vertex: Option<&'a str>,
    /// For the shaders' `override`s.
    pub constants: &'a [(&'a str, f64)],
}

impl<'a> PipelineSpec<'a> {
    pub fn new(
        module: &'a wgpu::ShaderModule,
        groups: &'a [&'a wgpu::BindGroupLayout],
        attributes: &'a [&'a [wgpu::VertexAttribute]],
    ) -> Self {
        Self {
            module,
            groups,
            attributes,
            format: Some(COLOR),
            blend: None,
            writes_color: true,
            depth: None,
            samples: 1,
            is_instanced: false,
            discards: false,
            vertex: None,
            constants: &[],
        }
    }

    pub fn build(&self, gpu: &Gpu, fragment: &str) -> wgpu::RenderPipeline {
        let groups: Vec<_> = self.groups.iter().copied().map(Some).collect();
        let layout = wgpu::PipelineLayoutDescriptor {
            label: Some(fragment),
            bind_group_layouts: &groups,
            immediate_size: 0,
        };
        let buffer = |&attributes: &&'a [wgpu::VertexAttribute]| {
            let array_stride = attributes.iter().map(|attribute| attribute.format.size()).sum();
            Some(wgpu::VertexBufferLayout {
                array_stride,
                step_mode: if self.is_instanced {
                    wgpu::VertexStepMode::Instance
                } else {
                    wgpu::VertexStepMode::Vertex
                },
                attributes,
            })
        };
        let buffers: Vec<_> = self.attributes.iter().map(buffer).collect();
        let write_mask =
            if self.writes_color { wgpu::ColorWrites::ALL } else { wgpu::ColorWrites::empty() };
        let targets = [self.format.map(|format| wgpu::ColorTargetState {
            format,
            blend: self.blend,
            write_mask,
        })];
        let options =
            wgpu::PipelineCompilationOptions { constants: self.constants, ..Default::default() };
        gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(fragment),
            layout: Some(&gpu.device.create_pipeline_layout(&layout)),
            vertex: wgpu::VertexState {
                module: self.module,
                entry_point: self.vertex,
                compilation_options: options.clone(),
                buffers: &buffers,
            },
            primitive: wgpu::PrimitiveState::default(),
            depth_stencil: self.depth.clone(),
            multisample: wgpu::MultisampleState { count: self.samples, ..Default::default() },
            fragment: (self.format.is_some() || self.discards).then(|| wgpu::FragmentState {
                module: self.module,
                entry_point: Some(fragment),
                compilation_options: options.clone(),
                targets: if self.format.is_some() { &targets } else { &[] },
            }),
            multiview_mask: None,
            cache: None,
        })
    }
}

/// Pipelines that are built when they are first used, since most games need few of those that
/// there could be.
pub struct Pipelines<K>(RefCell<BTreeMap<K, wgpu::RenderPipeline>>);

impl<K> Default for Pipelines<K> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

impl<K: Ord> Pipelines<K> {
    pub fn get(
        &self,
        key: K,
        build: impl FnOnce() -> wgpu::RenderPipeline,
    ) -> wgpu::RenderPipeline {
        self.0.borrow_mut().entry(key).or_insert_with(build).clone()
    }
}

/// The same for colour and for alpha.
pub fn blend(
    source: BlendFactor,
    operation: BlendOperation,
    target: BlendFactor,
) -> Option<wgpu::BlendState> {
    let color = wgpu::BlendComponent { src_factor: source, dst_factor: target, operation };
    Some(wgpu::BlendState { color, alpha: color })
}

/// Nearer is greater.
pub fn depth_test(compare: CompareFunction, writes: bool) -> wgpu::DepthStencilState {
    wgpu::DepthStencilState {
        format: DEPTH,
        depth_write_enabled: Some(writes),
        depth_compare: Some(compare),
        stencil: Default::default(),
        bias: Default::default(),
    }
}

fn with_stencil(
    depth: CompareFunction,
    front: StencilFaceState,
    back: StencilFaceState,
) -> wgpu::DepthStencilState {
    wgpu::DepthStencilState {
        stencil: wgpu::StencilState { front, back, read_mask: 0xff, write_mask: 0xff },
        ..depth_test(depth, false)
    }
}

/// Passes where the stencil compares so with zero, and then does `pass_op` to it.
pub fn stencil_test(
    depth: CompareFunction,
    compare: CompareFunction,
    pass_op: StencilOperation,
) -> wgpu::DepthStencilState {
    let face = StencilFaceState { compare, pass_op, ..StencilFaceState::IGNORE };
    with_stencil(depth, face, face)
}

/// Passes where the stencil is zero, and leaves it zero everywhere.
pub fn outside_volumes() -> wgpu::DepthStencilState {
    let face = StencilFaceState {
        compare: CompareFunction::Equal,
        fail_op: StencilOperation::Zero,
        ..StencilFaceState::IGNORE
    };
    with_stencil(CompareFunction::Always, face, face)
}

/// Counts the faces of a volume that lie behind each pixel: up for back faces, down for front ones.
pub fn depth_fail_count() -> wgpu::DepthStencilState {
    let face = |depth_fail_op| StencilFaceState { depth_fail_op, ..StencilFaceState::IGNORE };
    with_stencil(
        CompareFunction::Greater,
        face(StencilOperation::DecrementWrap),
        face(StencilOperation::IncrementWrap),
    )
}

/// A pass with no colour. A software rasteriser pays for a colour attachment even where it is not
/// written.
pub fn depth_pass<'e>(
    encoder: &'e mut wgpu::CommandEncoder,
    label: &str,
    depth: &GpuTexture,
    clears: bool,
) -> wgpu::RenderPass<'e> {
    #[cfg(feature = "bench")]
    super::profile::next(encoder, Some(label));
    let depth_ops = Some(operations(clears.then_some(0.0), wgpu::StoreOp::Store));
    let stencil_ops = (depth.raw.format() == DEPTH)
        .then(|| operations(clears.then_some(0), wgpu::StoreOp::Store));
    let attachment =
        wgpu::RenderPassDepthStencilAttachment { view: &depth.view, depth_ops, stencil_ops };
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        label: Some(label),
        depth_stencil_attachment: Some(attachment),
        ..Default::default()
    })
}

fn operations<T>(clear: Option<T>, store: wgpu::StoreOp) -> wgpu::Operations<T> {
    wgpu::Operations { load: clear.map_or(wgpu::LoadOp::Load, wgpu::LoadOp::Clear), store }
}

/// The attachments of a pass. What is not cleared is kept.
pub struct Targets<'a> {
    pub color: &'a wgpu::TextureView,
    pub clear: Option<wgpu::Color>,
    /// Given this, the multisampled attachments are thrown away after the pass.
    pub resolve: Option<&'a GpuTexture>,
    pub depth: Option<&'a GpuTexture>,
    pub clears_depth: bool,
    pub clears_stencil: bool,
}

impl<'a> Targets<'a> {
    pub fn new(color: &'a wgpu::TextureView, clear: Option<wgpu::Color>) -> Self {
        Self {
            color,
            clear,
            resolve: None,
            depth: None,
            clears_depth: false,
            clears_stencil: false,
        }
    }

    pub fn begin<'e>(
        self,
        encoder: &'e mut wgpu::CommandEncoder,
        label: &str,
    ) -> wgpu::RenderPass<'e> {
        #[cfg(feature = "bench")]
        super::profile::next(encoder, Some(label));
        let store =
            if self.resolve.is_some() { wgpu::StoreOp::Discard } else { wgpu::StoreOp::Store };
        let resolve_target = self.resolve.map(|texture| &texture.view);
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some(label),
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: self.color,
                depth_slice: None,
                resolve_target,
                ops: operations(self.clear, store),
            })],
            depth_stencil_attachment: self.depth.map(|depth| {
                wgpu::RenderPassDepthStencilAttachment {
                    view: &depth.view,
                    depth_ops: Some(operations(self.clears_depth.then_some(0.0), store)),
                    stencil_ops: Some(operations(self.clears_stencil.then_some(0), store)),
                }
            }),
            ..Default::default()
        })
    }
}
