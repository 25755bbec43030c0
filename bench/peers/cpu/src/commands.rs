//! A parsed SVG as a flat list of commands, for the engines that read no SVG.
//!
//! All that can be done once is done here: transforms are composed, dashes cut, strokes perhaps outlined,
//! and bounds found for culling. There is no layer that the picture can do without.

use std::collections::BTreeSet;

use resvg::tiny_skia::{self, PathSegment};
use resvg::usvg::{self, ClipPath, Group, Mask, MaskType, Node, Paint, PaintOrder};
use vello_cpu::PaintType;
use vello_cpu::color::{AlphaColor, Srgb};
use vello_cpu::kurbo::{self, Affine, BezPath, Cap, Join, Rect, Shape, Stroke};
use vello_cpu::peniko::{Extend, Fill, Gradient, InterpolationAlphaSpace};

const OUTLINE_TOLERANCE_PX: f64 = 0.25;

#[derive(Clone, Copy)]
pub enum Strokes {
    InEachFrame,
    Outlined { deepest_zoom: f64 },
}

pub enum Style {
    Fill(Fill),
    Stroke(Stroke),
}

pub enum Action {
    Draw {
        path: BezPath,
        style: Style,
        paint: PaintType,
        paint_transform: Affine,
    },
    Clip {
        path: BezPath,
        rule: Fill,
    },
    Layer {
        opacity: f32,
        blur: Option<f32>,
    },
    /// A layer whose alpha multiplies what the layer around it holds.
    Mask,
}

pub struct Command {
    pub action: Action,
    /// To the pixels of the view at rest, in which `bounds` is too.
    pub transform: Affine,
    pub bounds: Rect,
    /// How many of the commands after this one are inside it.
    pub inside: usize,
}

/// What replays a recording. It is given each command with its index.
pub trait Painter {
    fn begin(&mut self, index: usize, command: &Command, view: Affine);
    /// After the commands inside. It is not called for a draw.
    fn end(&mut self, index: usize, command: &Command, view: Affine);
}

pub struct Recording {
    pub commands: Vec<Command>,
    pub has_strokes: bool,
    /// The features that were left out.
    pub lacks: BTreeSet<&'static str>,
    strokes: Strokes,
    can_blur: bool,
    in_luminance_mask: bool,
}

fn to_affine(transform: tiny_skia::Transform) -> Affine {
    let tiny_skia::Transform { sx, ky, kx, sy, tx, ty } = transform;
    Affine::new([sx, ky, kx, sy, tx, ty].map(f64::from))
}

fn to_rect(rect: tiny_skia::NonZeroRect) -> Rect {
    Rect::new(rect.left().into(), rect.top().into(), rect.right().into(), rect.bottom().into())
}

fn to_fill(rule: usvg::FillRule) -> Fill {
    if rule == usvg::FillRule::EvenOdd { Fill::EvenOdd } else { Fill::NonZero }
}

fn to_path(data: &tiny_skia::Path) -> BezPath {
    let point = |at: tiny_skia::Point| kurbo::Point::new(at.x.into(), at.y.into());
    let element = |segment| match segment {
        PathSegment::MoveTo(a) => kurbo::PathEl::MoveTo(point(a)),
        PathSegment::LineTo(a) => kurbo::PathEl::LineTo(point(a)),
        PathSegment::QuadTo(a, b) => kurbo::PathEl::QuadTo(point(a), point(b)),
        PathSegment::CubicTo(a, b, c) => kurbo::PathEl::CurveTo(point(a), point(b), point(c)),
        PathSegment::Close => kurbo::PathEl::ClosePath,
    };
    data.segments().map(element).collect()
}

fn to_stroke(stroke: &usvg::Stroke) -> Stroke {
    let cap = match stroke.linecap() {
        usvg::LineCap::Butt => Cap::Butt,
        usvg::LineCap::Round => Cap::Round,
        usvg::LineCap::Square => Cap::Square,
    };
    let join = match stroke.linejoin() {
        usvg::LineJoin::Miter | usvg::LineJoin::MiterClip => Join::Miter,
        usvg::LineJoin::Round => Join::Round,
        usvg::LineJoin::Bevel => Join::Bevel,
    };
    Stroke::new(stroke.width().get().into())
        .with_caps(cap)
        .with_join(join)
        .with_miter_limit(stroke.miterlimit().get().into())
}

/// Joins a clip's shapes into one outline. That is their union unless they overlap with opposite windings,
/// which the check of the picture would show.
fn join_outlines(group: &Group, transform: Affine, outline: &mut BezPath, rule: &mut Fill) {
    let transform = transform * to_affine(group.transform());
    for node in group.children() {
        match node {
            Node::Group(group) => join_outlines(group, transform, outline, rule),
            Node::Text(text) => join_outlines(text.flattened(), transform, outline, rule),
            Node::Path(path) if path.is_visible() => {
                outline.extend(transform * to_path(path.data()));
                *rule = path.fill().map_or(Fill::NonZero, |fill| to_fill(fill.rule()));
            }
            _ => {}
        }
    }
}

/// The deviation of the group's filter, if all that it does is an even blur.
fn lone_blur(group: &Group) -> Option<f32> {
    let [filter] = group.filters() else { return None };
    let [node] = filter.nodes() else { return None };
    match &node.primitive {
        usvg::filtra_types::Primitive::GaussianBlur(blur) if blur.std_dev_x == blur.std_dev_y => {
            Some(blur.std_dev_x)
        }
        _ => None,
    }
}

impl Recording {
    pub fn new(root: &Group, fit: Affine, strokes: Strokes, can_blur: bool) -> Self {
        let (commands, lacks) = Default::default();
        let mut recording =
            Self { commands, has_strokes: false, lacks, strokes, can_blur, in_luminance_mask: false };
        recording.group(root, fit);
        recording
    }

    /// Gives the painter the commands that can touch `target_px`.
    pub fn replay(&self, view: Affine, target_px: Rect, painter: &mut impl Painter) {
        let seen = view.inverse().transform_rect_bbox(target_px);
        self.replay_range(0..self.commands.len(), view, seen, painter);
    }

    fn replay_range(
        &self,
        range: std::ops::Range<usize>,
        view: Affine,
        seen: Rect,
        painter: &mut impl Painter,
    ) {
        let mut index = range.start;
        while index < range.end {
            let command = &self.commands[index];
            let next = index + 1 + command.inside;
            if command.bounds.overlaps(seen) {
                painter.begin(index, command, view);
                if !matches!(command.action, Action::Draw { .. }) {
                    // A blur reads what is out of view.
                    let is_blurred = matches!(command.action, Action::Layer { blur: Some(_), .. });
                    let inner = if is_blurred { command.bounds } else { seen };
                    self.replay_range(index + 1..next, view, inner, painter);
                    painter.end(index, command, view);
                }
            }
            index = next;
        }
    }

    fn push(&mut self, action: Action, transform: Affine, local_bounds: Rect) {
        let bounds = transform.transform_rect_bbox(local_bounds);
        self.commands.push(Command { action, transform, bounds, inside: 0 });
    }

    /// The commands from `first` on go inside each of the `count` that begin there.
    fn close(&mut self, first: usize, count: usize) {
        for index in first..first + count {
            self.commands[index].inside = self.commands.len() - index - 1;
        }
    }

    fn group(&mut self, group: &Group, transform: Affine) {
        let Some(bounds) = group.layer_bounding_box().map(to_rect) else { return };
        let opacity = group.opacity().get();
        let transform = transform * to_affine(group.transform());
        let blur = lone_blur(group).filter(|_| self.can_blur);
        if !group.filters().is_empty() && blur.is_none() {
            self.lacks.insert("filters");
        }
        if group.blend_mode() != usvg::BlendMode::Normal {
            self.lacks.insert("blend modes");
        }
        // A lone fill or stroke takes the opacity into its paint.
        let is_lone = matches!(group.children(), [Node::Path(path)] if path.fill().is_none() || path.stroke().is_none());
        let is_layer = (opacity < 1.0 && !is_lone) || blur.is_some() || group.mask().is_some();

        let first = self.commands.len();
        self.clips(group.clip_path(), transform, bounds);
        if is_layer {
            self.push(Action::Layer { opacity, blur }, transform, bounds);
        }
        let opened = self.commands.len() - first;
        for node in group.children() {
            match node {
                Node::Group(group) => self.group(group, transform),
                Node::Text(text) => self.group(text.flattened(), transform),
                Node::Path(path) => self.shape(path, transform, if is_layer { 1.0 } else { opacity }),
                Node::Image(_) => _ = self.lacks.insert("images"),
            }
        }
        self.masks(group.mask(), transform, bounds);
        self.close(first, opened);
    }

    fn clips(&mut self, clip: Option<&ClipPath>, transform: Affine, content_bounds: Rect) {
        let Some(clip) = clip else { return };
        let (mut path, mut rule) = (BezPath::new(), Fill::NonZero);
        join_outlines(clip.root(), to_affine(clip.transform()), &mut path, &mut rule);
        let bounds = path.bounding_box().intersect(content_bounds);
        self.push(Action::Clip { path, rule }, transform, bounds);
        self.clips(clip.clip_path(), transform, bounds);
    }

    /// Luminance is turned into alpha colour by colour, which is right unless a mask's shapes overlap.
    fn masks(&mut self, mask: Option<&Mask>, transform: Affine, content_bounds: Rect) {
        let Some(mask) = mask else { return };
        let first = self.commands.len();
        self.push(Action::Mask, transform, content_bounds);
        let region = to_rect(mask.rect());
        if !region.contains_rect(content_bounds) {
            let clip = Action::Clip { path: region.to_path(0.0), rule: Fill::NonZero };
            self.push(clip, transform, region.intersect(content_bounds));
        }
        let opened = self.commands.len() - first;
        let outer = std::mem::replace(&mut self.in_luminance_mask, mask.kind() == MaskType::Luminance);
        self.group(mask.root(), transform);
        self.in_luminance_mask = outer;
        self.close(first, opened);
        self.masks(mask.mask(), transform, content_bounds);
    }

    fn shape(&mut self, path: &usvg::Path, transform: Affine, opacity: f32) {
        let fill_first = path.paint_order() == PaintOrder::FillAndStroke;
        for filling in [fill_first, !fill_first].into_iter().filter(|_| path.is_visible()) {
            if let (true, Some(fill)) = (filling, path.fill()) {
                let style = Style::Fill(to_fill(fill.rule()));
                self.draw(
                    to_path(path.data()),
                    style,
                    fill.paint(),
                    fill.opacity().get() * opacity,
                    transform,
                );
            } else if let (false, Some(stroke)) = (filling, path.stroke()) {
                let (outline, style) = self.stroke(to_path(path.data()), stroke, transform);
                self.draw(outline, style, stroke.paint(), stroke.opacity().get() * opacity, transform);
            }
        }
    }

    fn stroke(&mut self, mut path: BezPath, stroke: &usvg::Stroke, transform: Affine) -> (BezPath, Style) {
        self.has_strokes = true;
        if let Some(dashes) = stroke.dasharray() {
            let dashes: Vec<f64> = dashes.iter().copied().map(f64::from).collect();
            path = kurbo::dash(path.iter(), stroke.dashoffset().into(), &dashes).collect();
        }
        let style = to_stroke(stroke);
        let Strokes::Outlined { deepest_zoom } = self.strokes else { return (path, Style::Stroke(style)) };
        let tolerance = OUTLINE_TOLERANCE_PX / (deepest_zoom * transform.determinant().abs().sqrt());
        (kurbo::stroke(path, &style, &Default::default(), tolerance), Style::Fill(Fill::NonZero))
    }

    fn draw(&mut self, path: BezPath, style: Style, paint: &Paint, opacity: f32, transform: Affine) {
        let Some((paint, paint_transform)) = self.paint(paint, opacity) else { return };
        let reach = match &style {
            Style::Fill(_) => 0.0,
            Style::Stroke(stroke) if stroke.join == Join::Miter => {
                stroke.width * stroke.miter_limit.max(2.0) / 2.0
            }
            Style::Stroke(stroke) => stroke.width,
        };
        let bounds = path.bounding_box().inflate(reach, reach);
        self.push(Action::Draw { path, style, paint, paint_transform }, transform, bounds);
    }

    fn color(&self, color: usvg::Color, opacity: f32) -> AlphaColor<Srgb> {
        let [red, green, blue] = [color.red, color.green, color.blue].map(|value| f32::from(value) / 255.0);
        let luminance =
            if self.in_luminance_mask { 0.2125 * red + 0.7154 * green + 0.0721 * blue } else { 1.0 };
        AlphaColor::new([red, green, blue, opacity * luminance])
    }

    fn paint(&mut self, paint: &Paint, opacity: f32) -> Option<(PaintType, Affine)> {
        let (gradient, base): (_, &usvg::BaseGradient) = match paint {
            Paint::Color(color) => return Some((self.color(*color, opacity).into(), Affine::IDENTITY)),
            Paint::LinearGradient(linear) => {
                (Gradient::new_linear((linear.x1(), linear.y1()), (linear.x2(), linear.y2())), linear)
            }
            Paint::RadialGradient(radial) => {
                let (focus, center) = ((radial.fx(), radial.fy()), (radial.cx(), radial.cy()));
                (Gradient::new_two_point_radial(focus, radial.fr().get(), center, radial.r().get()), radial)
            }
            Paint::Pattern(_) => {
                self.lacks.insert("patterns");
                return None;
            }
        };
        let to_stop = |stop: &usvg::Stop| {
            (stop.offset().get(), self.color(stop.color(), stop.opacity().get() * opacity))
        };
        let stops: Vec<_> = base.stops().iter().map(to_stop).collect();
        let extend = match base.spread_method() {
            usvg::SpreadMethod::Pad => Extend::Pad,
            usvg::SpreadMethod::Reflect => Extend::Reflect,
            usvg::SpreadMethod::Repeat => Extend::Repeat,
        };
        let gradient = gradient
            .with_stops(stops.as_slice())
            .with_extend(extend)
            .with_interpolation_alpha_space(InterpolationAlphaSpace::Unpremultiplied);
        Some((gradient.into(), to_affine(base.transform())))
    }
}
