//! Replays a recording with Blend2D: a synchronous context, with its pipelines compiled for this processor.
//!
//! Blend2D has no layers and clips only to rectangles, so both are made here from images that are kept.

mod api;

use std::ffi::c_int;
use std::ptr::null;

use anyhow::{Result, ensure};
use vello_cpu::PaintType;
use vello_cpu::color::Srgb;
use vello_cpu::kurbo::{Affine, BezPath, Cap, Join, PathEl, Rect, Size, Stroke};
use vello_cpu::peniko::{Extend, Fill, Gradient, GradientKind};

use crate::Engine;
use crate::commands::{Action, Command, Painter, Recording, Style};
use api::*;

const ORIGIN: [f64; 2] = [0.0; 2];

pub fn version() -> Result<String> {
    let mut build = [0; 32];
    unsafe { (api()?.runtime_query_info)(INFO_BUILD, &mut build) };
    let [major, minor, patch, is_release, ..] = build;
    ensure!(is_release == 1, "libblend2d.so is a debug build");
    Ok(format!("{major}.{minor}.{patch}"))
}

/// An image as large as the target.
struct Layer {
    pixels: Vec<u32>,
    context: Object,
    /// These two read `pixels`.
    image: Object,
    pattern: Object,
    /// The part that is in use.
    area: Rect,
}

/// A command's path and paint in Blend2D's forms.
#[derive(Default)]
struct Converted {
    path: Object,
    argb: u32,
    gradient: Option<Object>,
}

struct Canvas {
    api: &'static Api,
    size_px: Size,
    converted: Vec<Converted>,
    /// The first is the target.
    layers: Vec<Layer>,
    depth: usize,
}

pub struct Blend2d {
    recording: Recording,
    canvas: Canvas,
}

fn to_path(api: &Api, outline: &BezPath) -> Object {
    let mut path = Object::default();
    unsafe {
        (api.path_init)(&mut path);
        for element in outline {
            match element {
                PathEl::MoveTo(a) => (api.path_move_to)(&mut path, a.x, a.y),
                PathEl::LineTo(a) => (api.path_line_to)(&mut path, a.x, a.y),
                PathEl::QuadTo(a, b) => (api.path_quad_to)(&mut path, a.x, a.y, b.x, b.y),
                PathEl::CurveTo(a, b, c) => (api.path_cubic_to)(&mut path, a.x, a.y, b.x, b.y, c.x, c.y),
                PathEl::ClosePath => (api.path_close)(&mut path),
            };
        }
    }
    path
}

fn to_gradient(api: &Api, gradient: &Gradient, transform: Affine) -> Object {
    let (kind, values) = match gradient.kind {
        GradientKind::Linear(line) => {
            (GRADIENT_LINEAR, [line.start.x, line.start.y, line.end.x, line.end.y, 0.0, 0.0])
        }
        GradientKind::Radial(circles) => {
            let (center, focus) = (circles.end_center, circles.start_center);
            let (radius, focal_radius) = (circles.end_radius.into(), circles.start_radius.into());
            (GRADIENT_RADIAL, [center.x, center.y, focus.x, focus.y, radius, focal_radius])
        }
        GradientKind::Sweep(_) => unreachable!("SVG has none"),
    };
    let extend = match gradient.extend {
        Extend::Pad => EXTEND_PAD,
        Extend::Repeat => EXTEND_REPEAT,
        Extend::Reflect => EXTEND_REFLECT,
    };
    let stops = gradient.stops.iter().map(|stop| {
        let components = stop.color.to_alpha_color::<Srgb>().components;
        let [red, green, blue, alpha] = components.map(|value| (value * 65535.0).round() as u64);
        GradientStop { offset: stop.offset.into(), argb64: alpha << 48 | red << 32 | green << 16 | blue }
    });
    let stops: Vec<_> = stops.collect();
    let (mut object, transform) = (Object::default(), transform.as_coeffs());
    unsafe {
        (api.gradient_init_as)(&mut object, kind, &values, extend, stops.as_ptr(), stops.len(), &transform)
    };
    object
}

fn convert(api: &Api, command: &Command) -> Converted {
    match &command.action {
        Action::Draw { path, paint: PaintType::Solid(color), .. } => {
            let argb = u32::from_be_bytes(color.to_rgba8().to_u8_array()).rotate_right(8);
            Converted { path: to_path(api, path), argb, gradient: None }
        }
        Action::Draw { path, paint: PaintType::Gradient(gradient), paint_transform, .. } => {
            let gradient = Some(to_gradient(api, gradient, *paint_transform));
            Converted { path: to_path(api, path), argb: 0, gradient }
        }
        Action::Clip { path, .. } => Converted { path: to_path(api, path), ..Default::default() },
        _ => Converted::default(),
    }
}

fn to_integers(area: Rect) -> [c_int; 4] {
    [area.x0, area.y0, area.width(), area.height()].map(|value| value as c_int)
}

fn set_stroke(api: &Api, context: &mut Object, stroke: &Stroke) {
    let cap = match stroke.start_cap {
        Cap::Butt => CAP_BUTT,
        Cap::Square => CAP_SQUARE,
        Cap::Round => CAP_ROUND,
    };
    let join = match stroke.join {
        Join::Miter => JOIN_MITER_BEVEL,
        Join::Bevel => JOIN_BEVEL,
        Join::Round => JOIN_ROUND,
    };
    unsafe {
        (api.context_set_stroke_width)(context, stroke.width);
        (api.context_set_stroke_miter_limit)(context, stroke.miter_limit);
        (api.context_set_stroke_caps)(context, cap);
        (api.context_set_stroke_join)(context, join);
    }
}

fn set_transform(api: &Api, context: &mut Object, transform: Affine) {
    unsafe { (api.context_apply_transform_op)(context, TRANSFORM_ASSIGN, &transform.as_coeffs()) };
}

fn set_fill_rule(api: &Api, context: &mut Object, rule: Fill) {
    unsafe { (api.context_set_fill_rule)(context, (rule == Fill::EvenOdd).into()) };
}

impl Layer {
    fn new(api: &Api, size_px: Size) -> Self {
        let (width, height) = (size_px.width as c_int, size_px.height as c_int);
        let mut pixels = vec![0; width as usize * height as usize];
        let [mut written, mut image, mut context, mut pattern] = [Object::default(); 4];
        let (data, row_bytes, access) = (pixels.as_mut_ptr(), 4 * width as isize, ACCESS_READ_WRITE);
        unsafe {
            for view in [&mut written, &mut image] {
                (api.image_init_as_from_data)(
                    view,
                    width,
                    height,
                    FORMAT_PRGB32,
                    data,
                    row_bytes,
                    access,
                    null(),
                    null(),
                );
            }
            (api.context_init_as)(&mut context, &mut written, null());
            (api.pattern_init_as)(&mut pattern, &image, None, EXTEND_PAD, None);
        }
        Self { pixels, context, image, pattern, area: size_px.to_rect() }
    }

    fn clear(&mut self, api: &Api, area: Rect) {
        self.area = area;
        set_transform(api, &mut self.context, Affine::IDENTITY);
        unsafe {
            (api.context_restore_clipping)(&mut self.context);
            (api.context_clip_to_rect_i)(&mut self.context, &to_integers(area));
            (api.context_clear_all)(&mut self.context);
        }
    }
}

impl Canvas {
    fn draw(&mut self, index: usize, style: &Style, transform: Affine) {
        let (api, context) = (self.api, &mut self.layers[self.depth].context);
        let Converted { path, argb, gradient } = &self.converted[index];
        set_transform(api, context, transform);
        let (with_color, with_gradient) = match style {
            Style::Fill(rule) => {
                set_fill_rule(api, context, *rule);
                (api.context_fill_path_d_rgba32, api.context_fill_path_d_ext)
            }
            Style::Stroke(stroke) => {
                set_stroke(api, context, stroke);
                (api.context_stroke_path_d_rgba32, api.context_stroke_path_d_ext)
            }
        };
        match gradient {
            Some(gradient) => unsafe { with_gradient(context, &ORIGIN, path, gradient) },
            None => unsafe { with_color(context, &ORIGIN, path, *argb) },
        };
    }
}

impl Painter for Canvas {
    fn begin(&mut self, index: usize, command: &Command, view: Affine) {
        if let Action::Draw { style, .. } = &command.action {
            return self.draw(index, style, view * command.transform);
        }
        let area = view.transform_rect_bbox(command.bounds).expand().intersect(self.layers[self.depth].area);
        self.depth += 1;
        if self.depth == self.layers.len() {
            self.layers.push(Layer::new(self.api, self.size_px));
        }
        self.layers[self.depth].clear(self.api, area);
    }

    fn end(&mut self, index: usize, command: &Command, view: Affine) {
        let Layer { image, pattern, area, .. } = self.layers[self.depth];
        self.depth -= 1;
        let (api, Layer { context, area: outer_area, .. }) = (self.api, &mut self.layers[self.depth]);
        let area = to_integers(area);
        set_transform(api, context, Affine::IDENTITY);
        let (operator, opacity) = match command.action {
            // The clip's outline is filled with the layer.
            Action::Clip { rule, .. } => unsafe {
                (api.context_clip_to_rect_i)(context, &area);
                (api.context_set_fill_style_with_mode)(context, &pattern, STYLE_TRANSFORM_NONE);
                set_transform(api, context, view * command.transform);
                set_fill_rule(api, context, rule);
                (api.context_fill_path_d)(context, &ORIGIN, &self.converted[index].path);
                set_transform(api, context, Affine::IDENTITY);
                (api.context_restore_clipping)(context);
                (api.context_clip_to_rect_i)(context, &to_integers(*outer_area));
                return;
            },
            Action::Layer { opacity, .. } => (COMP_SRC_OVER, opacity.into()),
            _ => (COMP_DST_IN, 1.0),
        };
        unsafe {
            (api.context_set_comp_op)(context, operator);
            (api.context_set_global_alpha)(context, opacity);
            (api.context_blit_image_i)(context, &[area[0], area[1]], &image, &area);
            (api.context_set_comp_op)(context, COMP_SRC_OVER);
            (api.context_set_global_alpha)(context, 1.0);
        }
    }
}

impl Blend2d {
    pub fn new(recording: Recording, size_px: Size) -> Result<Self> {
        let api = api()?;
        let converted = recording.commands.iter().map(|command| convert(api, command)).collect();
        let layers = vec![Layer::new(api, size_px)];
        Ok(Self { recording, canvas: Canvas { api, size_px, converted, layers, depth: 0 } })
    }
}

impl Engine for Blend2d {
    fn draw(&mut self, view: Affine) {
        let target_px = self.canvas.size_px.to_rect();
        self.canvas.layers[0].clear(self.canvas.api, target_px);
        self.recording.replay(view, target_px, &mut self.canvas);
    }

    fn pixels(&self) -> Vec<u8> {
        self.canvas.layers[0].pixels.iter().flat_map(|argb| argb.rotate_left(8).to_be_bytes()).collect()
    }
}
