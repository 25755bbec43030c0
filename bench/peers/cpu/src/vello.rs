//! Replays a recording with vello_cpu: its 8-bit pipeline, at the best SIMD level of this processor.

use anyhow::{Result, ensure};
use vello_cpu::filter_effects::{EdgeMode, Filter, FilterPrimitive};
use vello_cpu::kurbo::{Affine, Shape, Size};
use vello_cpu::peniko::{BlendMode, Compose, Mix};
use vello_cpu::{Pixmap, RenderContext, Resources};

use crate::Engine;
use crate::commands::{Action, Command, Painter, Recording, Style};

pub struct Vello {
    recording: Recording,
    size_px: Size,
    context: RenderContext,
    resources: Resources,
    target: Pixmap,
}

impl Vello {
    pub fn new(recording: Recording, size_px: Size) -> Result<Self> {
        ensure!(size_px.max_side() <= u16::MAX.into(), "no target of that size");
        let (width, height) = (size_px.width as u16, size_px.height as u16);
        let (context, target) = (RenderContext::new(width, height), Pixmap::new(width, height));
        Ok(Self { recording, size_px, context, resources: Resources::new(), target })
    }
}

impl Painter for RenderContext {
    fn begin(&mut self, _index: usize, command: &Command, view: Affine) {
        self.set_transform(view * command.transform);
        match &command.action {
            Action::Draw { path, style, paint, paint_transform } => {
                self.set_paint(paint.clone());
                self.set_paint_transform(*paint_transform);
                match style {
                    Style::Fill(rule) => {
                        self.set_fill_rule(*rule);
                        self.fill_path(path);
                    }
                    Style::Stroke(stroke) => {
                        self.set_stroke(stroke.clone());
                        self.stroke_path(path);
                    }
                }
            }
            Action::Clip { path, rule } => {
                self.set_fill_rule(*rule);
                self.push_clip_path(path);
            }
            Action::Layer { opacity, blur } => {
                let blur = blur.map(|deviation| FilterPrimitive::gaussian_blur(deviation, EdgeMode::None));
                self.push_layer(None, None, Some(*opacity), None, blur.map(Filter::from_primitive));
            }
            // Its own masks are as large as the target, and so is this blend unless it is clipped.
            Action::Mask => {
                self.reset_transform();
                let area = view.transform_rect_bbox(command.bounds).expand().to_path(0.0);
                self.push_layer(
                    Some(&area),
                    Some(BlendMode::new(Mix::Normal, Compose::DestIn)),
                    None,
                    None,
                    None,
                );
            }
        }
    }

    fn end(&mut self, _index: usize, command: &Command, _view: Affine) {
        if matches!(command.action, Action::Clip { .. }) { self.pop_clip() } else { self.pop_layer() }
    }
}

impl Engine for Vello {
    fn draw(&mut self, view: Affine) {
        self.context.reset();
        self.recording.replay(view, self.size_px.to_rect(), &mut self.context);
        self.context.flush();
        self.context.render(&mut self.target, &mut self.resources);
    }

    fn pixels(&self) -> Vec<u8> {
        self.target.data_as_u8_slice().to_vec()
    }
}
