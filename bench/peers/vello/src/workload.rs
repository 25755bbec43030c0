//! The motions of src/workload/workload.cc, each played in the way that costs Vello least.

use serde::{Deserialize, Serialize};
use usvg::Group;
use vello::Scene;
use vello::kurbo::{Affine, Point, Vec2};
use vello::peniko::Color;

use crate::encode::{Edits, Encoded, count_shapes, encode};

pub const PERIOD_FRAMES: u32 = 40;
const PAN_STEP_PX: Vec2 = Vec2::new(0.37, 0.23);
const DEEPEST_ZOOM: f64 = 8.0;
const DRAG_STEP_PX: f64 = 3.0;
const ANIMATE_STEP_PX: f64 = 0.5;
const ANIMATE_STRIDE: usize = 10;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Redraw,
    Pan,
    Zoom,
    Drag,
    Animate,
}

pub struct Workload {
    kind: Kind,
    center_px: Point,
    encoded: Encoded,
    moved: Scene,
}

fn tinted(color: Color, amount: f32) -> Color {
    let shift = |channel: f32| channel + if channel < 0.5 { amount } else { -amount } / 2.0;
    let [red, green, blue, alpha] = color.components;
    Color::new([shift(red), shift(green), shift(blue), alpha])
}

impl Workload {
    /// Encodes the document, which no frame does again.
    pub fn new(kind: Kind, root: &Group, view: Affine, center_px: Point) -> Self {
        let period = f64::from(PERIOD_FRAMES);
        let edits = match kind {
            Kind::Drag => Edits { shapes: [count_shapes(root) / 2].into(), reach_px: DRAG_STEP_PX * period },
            Kind::Animate => Edits {
                shapes: (0..count_shapes(root)).step_by(ANIMATE_STRIDE).collect(),
                reach_px: ANIMATE_STEP_PX * period,
            },
            _ => Edits::default(),
        };
        Self { kind, center_px, encoded: encode(root, view, &edits), moved: Scene::new() }
    }

    pub fn lacks(&self) -> Vec<&'static str> {
        self.encoded.lacks.iter().copied().collect()
    }

    pub fn scene_at(&mut self, frame: u32) -> &Scene {
        let steps = f64::from(frame.checked_sub(1).map_or(0, |before| before % PERIOD_FRAMES + 1));
        let progress = steps / f64::from(PERIOD_FRAMES);
        match self.kind {
            Kind::Redraw => &self.encoded.scene,
            Kind::Pan => self.appended(Affine::translate(PAN_STEP_PX * steps)),
            Kind::Zoom => {
                let scale = DEEPEST_ZOOM.powf(1.0 - (1.0 - 2.0 * progress).abs());
                self.appended(Affine::scale_about(scale, self.center_px))
            }
            Kind::Drag => self.patched(DRAG_STEP_PX * steps, 0.0),
            Kind::Animate => self.patched(ANIMATE_STEP_PX * steps, progress as f32),
        }
    }

    fn appended(&mut self, view: Affine) -> &Scene {
        self.moved.reset();
        self.moved.append(&self.encoded.scene, Some(view));
        &self.moved
    }

    /// Vello has no retained edits, and a program would encode the scene again. This overwrites just the
    /// words that change, which is the least that any program could do.
    fn patched(&mut self, distance_px: f64, tint: f32) -> &Scene {
        let encoding = self.encoded.scene.encoding_mut();
        for &(place, x) in &self.encoded.translations {
            encoding.transforms[place].translation[0] = x + distance_px as f32;
        }
        for &(place, color) in &self.encoded.colors {
            encoding.draw_data[place] = tinted(color, tint).premultiply().to_rgba8().to_u32();
        }
        &self.encoded.scene
    }
}
