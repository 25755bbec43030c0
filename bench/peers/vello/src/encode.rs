//! Encodes a parsed SVG as a Vello scene, with vello_svg's conversions of paths, paints and strokes.
//!
//! The walk is our own so that it can note where a shape's transform and colour lie in the encoding.
//! It pushes no layer that the picture can do without.

use std::collections::BTreeSet;

use usvg::{BlendMode, ClipPath, FillRule, Group, Node, PaintOrder, Path};
use vello::Scene;
use vello::kurbo::{Affine, BezPath, Rect};
use vello::peniko::{Brush, Color, Fill, Mix};
use vello_svg::util::{to_affine, to_bez_path, to_brush, to_stroke};

/// Shapes to be edited, by their number in paint order, and how far right they will go.
#[derive(Default)]
pub struct Edits {
    pub shapes: BTreeSet<usize>,
    pub reach_px: f64,
}

#[derive(Default)]
pub struct Encoded {
    pub scene: Scene,
    /// The edited shapes' places in the stream of transforms, each with its horizontal translation.
    pub translations: Vec<(usize, f32)>,
    /// Their places in the stream of draw data, each with its colour.
    pub colors: Vec<(usize, Color)>,
    /// The features that were left out.
    pub lacks: BTreeSet<&'static str>,
    shapes: usize,
}

/// Keeps an edited shape from sharing its neighbour's transform, as equal ones are encoded once.
const NUDGE_PX: f32 = 1.0;

pub fn encode(root: &Group, view: Affine, edits: &Edits) -> Encoded {
    let mut encoded = Encoded::default();
    encoded.group(root, view, edits);
    encoded
}

pub fn count_shapes(group: &Group) -> usize {
    let count = |node: &Node| match node {
        Node::Group(group) => count_shapes(group),
        Node::Text(text) => count_shapes(text.flattened()),
        Node::Path(path) => usize::from(is_drawn(path)),
        Node::Image(_) => 0,
    };
    if group.opacity().get() == 0.0 { 0 } else { group.children().iter().map(count).sum() }
}

fn is_drawn(path: &Path) -> bool {
    path.is_visible() && (path.fill().is_some() || path.stroke().is_some())
}

fn to_fill(rule: FillRule) -> Fill {
    if rule == FillRule::EvenOdd { Fill::EvenOdd } else { Fill::NonZero }
}

fn to_mix(mode: BlendMode) -> Mix {
    match mode {
        BlendMode::Normal => Mix::Normal,
        BlendMode::Multiply => Mix::Multiply,
        BlendMode::Screen => Mix::Screen,
        BlendMode::Overlay => Mix::Overlay,
        BlendMode::Darken => Mix::Darken,
        BlendMode::Lighten => Mix::Lighten,
        BlendMode::ColorDodge => Mix::ColorDodge,
        BlendMode::ColorBurn => Mix::ColorBurn,
        BlendMode::HardLight => Mix::HardLight,
        BlendMode::SoftLight => Mix::SoftLight,
        BlendMode::Difference => Mix::Difference,
        BlendMode::Exclusion => Mix::Exclusion,
        BlendMode::Hue => Mix::Hue,
        BlendMode::Saturation => Mix::Saturation,
        BlendMode::Color => Mix::Color,
        BlendMode::Luminosity => Mix::Luminosity,
    }
}

/// Joins a clip's shapes into one outline. That is their union unless they overlap with opposite windings,
/// which the check of the picture would show.
fn join_outlines(group: &Group, transform: Affine, outline: &mut BezPath, rule: &mut Fill) {
    let transform = transform * to_affine(&group.transform());
    for node in group.children() {
        match node {
            Node::Group(group) => join_outlines(group, transform, outline, rule),
            Node::Text(text) => join_outlines(text.flattened(), transform, outline, rule),
            Node::Path(path) if path.is_visible() => {
                outline.extend(transform * to_bez_path(path));
                *rule = path.fill().map_or(Fill::NonZero, |fill| to_fill(fill.rule()));
            }
            _ => {}
        }
    }
}

impl Encoded {
    fn group(&mut self, group: &Group, transform: Affine, edits: &Edits) {
        let alpha = group.opacity().get();
        if alpha == 0.0 {
            return;
        }
        if !group.filters().is_empty() {
            self.lacks.insert("filters");
        }
        if group.mask().is_some() {
            self.lacks.insert("masks");
        }
        let transform = transform * to_affine(&group.transform());
        // A lone fill or stroke takes the opacity into its paint.
        let lone = matches!(group.children(), [Node::Path(path)] if path.fill().is_none() || path.stroke().is_none());
        let isolated = (alpha < 1.0 && !lone) || group.blend_mode() != BlendMode::Normal || group.isolate();
        if isolated {
            let bounds = self.layer_bounds(group, transform, edits);
            self.scene.push_layer(
                Fill::NonZero,
                to_mix(group.blend_mode()),
                alpha,
                Affine::IDENTITY,
                &bounds,
            );
        }
        let clips = self.push_clips(group.clip_path(), transform);
        for node in group.children() {
            match node {
                Node::Group(group) => self.group(group, transform, edits),
                Node::Text(text) => self.group(text.flattened(), transform, edits),
                Node::Path(path) if is_drawn(path) => {
                    self.shape(path, transform, if isolated { 1.0 } else { alpha }, edits)
                }
                Node::Path(_) => {}
                Node::Image(_) => _ = self.lacks.insert("images"),
            }
        }
        for _ in 0..clips + usize::from(isolated) {
            self.scene.pop_layer();
        }
    }

    /// In pixels, with room for any shape inside that is going to move.
    fn layer_bounds(&self, group: &Group, transform: Affine, edits: &Edits) -> Rect {
        let local = group.layer_bounding_box();
        let local =
            Rect::new(local.left().into(), local.top().into(), local.right().into(), local.bottom().into());
        let mut bounds = transform.transform_rect_bbox(local).expand();
        if edits
            .shapes
            .range(self.shapes..)
            .next()
            .is_some_and(|&next| next < self.shapes + count_shapes(group))
        {
            bounds.x1 += edits.reach_px;
        }
        bounds
    }

    /// Returns the number of layers pushed.
    fn push_clips(&mut self, clip: Option<&ClipPath>, transform: Affine) -> usize {
        let Some(clip) = clip else { return 0 };
        let (mut outline, mut rule) = (BezPath::new(), Fill::NonZero);
        join_outlines(clip.root(), to_affine(&clip.transform()), &mut outline, &mut rule);
        self.scene.push_clip_layer(rule, transform, &outline);
        1 + self.push_clips(clip.clip_path(), transform)
    }

    fn shape(&mut self, path: &Path, transform: Affine, alpha: f32, edits: &Edits) {
        let edited = edits.shapes.contains(&self.shapes);
        self.shapes += 1;
        let transform =
            if edited { transform.then_translate((NUDGE_PX.into(), 0.0).into()) } else { transform };
        let first_transform = self.scene.encoding().transforms.len();
        let outline = to_bez_path(path);

        let mut fill_color = None;
        let mut stroke_color = None;
        let fill_first = path.paint_order() == PaintOrder::FillAndStroke;
        for filling in [fill_first, !fill_first] {
            let place = self.scene.encoding().draw_data.len();
            if let (true, Some(fill)) = (filling, path.fill())
                && let Some((brush, mapping)) = self.brush(fill.paint(), fill.opacity().get() * alpha)
            {
                self.scene.fill(to_fill(fill.rule()), transform, &brush, mapping, &outline);
                fill_color = plain_color(&brush).map(|color| (place, color));
            } else if let (false, Some(stroke)) = (filling, path.stroke())
                && let Some((brush, mapping)) = self.brush(stroke.paint(), stroke.opacity().get() * alpha)
            {
                self.scene.stroke(&to_stroke(stroke), transform, &brush, mapping, &outline);
                stroke_color = plain_color(&brush).map(|color| (place, color));
            }
            // An outline with nothing in it encodes no draw.
            if self.scene.encoding().draw_data.len() == place {
                *(if filling { &mut fill_color } else { &mut stroke_color }) = None;
            }
        }
        if edited {
            let transforms = self.scene.encoding().transforms.iter().enumerate().skip(first_transform);
            self.translations
                .extend(transforms.map(|(place, transform)| (place, transform.translation[0] - NUDGE_PX)));
            self.colors.extend(fill_color.or(stroke_color));
        }
    }

    fn brush(&mut self, paint: &usvg::Paint, alpha: f32) -> Option<(Brush, Option<Affine>)> {
        let Some((brush, mapping)) = to_brush(paint, usvg::Opacity::new_clamped(alpha)) else {
            self.lacks.insert("patterns");
            return None;
        };
        Some((brush, (mapping != Affine::IDENTITY).then_some(mapping)))
    }
}

fn plain_color(brush: &Brush) -> Option<Color> {
    if let Brush::Solid(color) = brush { Some(*color) } else { None }
}
