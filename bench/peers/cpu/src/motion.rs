//! The motions of src/workload/workload.cc that move only the view, and how they are timed.

use anyhow::{Result, bail};
use vello_cpu::kurbo::{Affine, Size, Vec2};

use crate::Engine;

const PERIOD_FRAMES: u32 = 40;
const PAN_STEP_PX: Vec2 = Vec2::new(0.37, 0.23);
const DEEPEST_ZOOM: f64 = 8.0;
/// No further loop is begun after this long.
const PATIENCE_MS: f64 = 500.0;

#[derive(PartialEq)]
enum Kind {
    Redraw,
    Pan,
    Zoom,
}

pub struct Motion {
    kind: Kind,
    pub size_px: Size,
}

/// Processor time, so that other programs cannot count against a peer.
fn used_ms() -> f64 {
    unsafe extern "C" {
        safe fn clock() -> std::ffi::c_long;
    }
    clock() as f64 / 1000.0
}

impl Motion {
    pub fn new(workload: &str, size_px: Size) -> Result<Self> {
        let kind = match workload {
            "redraw" => Kind::Redraw,
            "pan" => Kind::Pan,
            "zoom" => Kind::Zoom,
            _ => bail!("this driver cannot play {workload}"),
        };
        Ok(Self { kind, size_px })
    }

    pub fn deepest_zoom(&self) -> f64 {
        if self.kind == Kind::Zoom { DEEPEST_ZOOM } else { 1.0 }
    }

    pub fn view_at(&self, frame: u32) -> Affine {
        let steps = f64::from(frame.checked_sub(1).map_or(0, |before| before % PERIOD_FRAMES + 1));
        match self.kind {
            Kind::Redraw => Affine::IDENTITY,
            Kind::Pan => Affine::translate(PAN_STEP_PX * steps),
            Kind::Zoom => {
                let scale = DEEPEST_ZOOM.powf(1.0 - (1.0 - 2.0 * steps / f64::from(PERIOD_FRAMES)).abs());
                Affine::scale_about(scale, self.size_px.to_rect().center())
            }
        }
    }

    fn mean_ms(&self, engine: &mut dyn Engine, frames: &[u32]) -> f64 {
        let start = used_ms();
        frames.iter().for_each(|&frame| engine.draw(self.view_at(frame)));
        (used_ms() - start) / frames.len() as f64
    }

    /// Warms each up, and then tries two frames if there is a choice.
    pub fn fastest<'a>(&self, engines: Vec<Box<dyn Engine + 'a>>) -> Box<dyn Engine + 'a> {
        let is_alone = engines.len() == 1;
        let tried = engines.into_iter().map(|mut engine| {
            engine.draw(self.view_at(0));
            (if is_alone { 0.0 } else { self.mean_ms(&mut *engine, &[5, 15]) }, engine)
        });
        tried.min_by(|a, b| a.0.total_cmp(&b.0)).expect("there is an engine").1
    }

    /// The mean frame of the quickest loop. These engines keep nothing from one frame for the next, so a
    /// loop over a whole period is cut to frames that are spread evenly over it.
    pub fn measure(&self, engine: &mut dyn Engine, frames: u32, repeats: u32) -> f64 {
        let frame_ms = self.mean_ms(engine, &[1]);
        let stride: u32 = match frames {
            PERIOD_FRAMES if frame_ms * 8.0 > PATIENCE_MS => 10,
            PERIOD_FRAMES => 5,
            _ => 1,
        };
        let played: Vec<u32> = (stride.div_ceil(2)..=frames).step_by(stride as usize).collect();
        let start = used_ms();
        (0..repeats)
            .take_while(|&done| done == 0 || used_ms() - start < PATIENCE_MS)
            .map(|_| self.mean_ms(engine, &played))
            .fold(f64::INFINITY, f64::min)
    }
}
