//! Times vello_cpu, Blend2D or resvg on one thread, as `druse bench` times Druse.
//!
//! Its argument names the engine. It reads a job on standard input and prints a report;
//! bench/compare/engines.py describes both.

mod blend2d;
mod commands;
mod motion;
mod vello;

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, BufWriter};
use std::path::Path;

use anyhow::{Context, Result, bail};
use resvg::{tiny_skia, usvg};
use serde_json::{Value, json};
use vello_cpu::kurbo::{Affine, Size};

use commands::{Recording, Strokes};
use motion::Motion;

/// A renderer with a document and a target.
trait Engine {
    /// Clears the target, and draws the document moved by `view`, which is in pixels.
    fn draw(&mut self, view: Affine);
    /// Premultiplied RGBA.
    fn pixels(&self) -> Vec<u8>;
}

struct Resvg<'a> {
    tree: &'a usvg::Tree,
    fit: Affine,
    target: tiny_skia::Pixmap,
}

impl Engine for Resvg<'_> {
    fn draw(&mut self, view: Affine) {
        let [a, b, c, d, e, f] = (view * self.fit).as_coeffs().map(|value| value as f32);
        self.target.fill(tiny_skia::Color::TRANSPARENT);
        resvg::render(self.tree, tiny_skia::Transform::from_row(a, b, c, d, e, f), &mut self.target.as_mut());
    }

    fn pixels(&self) -> Vec<u8> {
        self.target.data().to_vec()
    }
}

/// Of the crates, as pinned in Cargo.toml.
fn version(engine: &str) -> Result<String> {
    match engine {
        "vello_cpu" => Ok(format!("0.5.0, {:?}", vello_cpu::Level::new()).split('(').take(1).collect()),
        "Blend2D" => blend2d::version(),
        "resvg" => Ok("0.51.0".into()),
        _ => bail!("the argument must be vello_cpu, Blend2D or resvg"),
    }
}

fn save_picture(mut pixels: Vec<u8>, size_px: Size, file: &str) -> Result<()> {
    for pixel in pixels.chunks_exact_mut(4).filter(|pixel| !matches!(pixel[3], 0 | 255)) {
        let alpha = u32::from(pixel[3]);
        for channel in &mut pixel[..3] {
            *channel = ((u32::from(*channel) * 255 + alpha / 2) / alpha).min(255) as u8;
        }
    }
    let output = BufWriter::new(File::create(file)?);
    let mut encoder = png::Encoder::new(output, size_px.width as u32, size_px.height as u32);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(png::Compression::Fastest);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&pixels)?;
    Ok(writer.finish()?)
}

/// The ways in which the engine can be given the document. It adds the features that they leave out.
fn candidates<'a>(
    engine: &str,
    tree: &'a usvg::Tree,
    fit: Affine,
    motion: &Motion,
    lacks: &mut BTreeSet<&'static str>,
) -> Result<Vec<Box<dyn Engine + 'a>>> {
    let size_px = motion.size_px;
    if engine == "resvg" {
        let target = tiny_skia::Pixmap::new(size_px.width as u32, size_px.height as u32);
        return Ok(vec![Box::new(Resvg { tree, fit, target: target.context("no target of that size")? })]);
    }
    let mut engines: Vec<Box<dyn Engine>> = Vec::new();
    for strokes in [Strokes::InEachFrame, Strokes::Outlined { deepest_zoom: motion.deepest_zoom() }] {
        let recording = Recording::new(tree.root(), fit, strokes, engine == "vello_cpu");
        lacks.extend(&recording.lacks);
        let has_strokes = recording.has_strokes;
        engines.push(match engine {
            "vello_cpu" => Box::new(vello::Vello::new(recording, size_px)?),
            _ => Box::new(blend2d::Blend2d::new(recording, size_px)?),
        });
        if !has_strokes {
            break;
        }
    }
    Ok(engines)
}

fn run() -> Result<Value> {
    let engine = std::env::args().nth(1).unwrap_or_default();
    let mut report = json!({"version": version(&engine)?});
    let job: Value = serde_json::from_reader(io::stdin())?;
    let Some(file) = job["file"].as_str().map(Path::new) else { return Ok(report) };
    let number = |key: &str| job[key].as_f64().with_context(|| format!("the job has no {key}"));
    let size_px = Size::new(number("width")?, number("height")?);
    let fit = Affine::scale(number("scale")?);

    let options = usvg::Options { resources_dir: file.parent().map(Into::into), ..Default::default() };
    let fonts = usvg::FontdbResolver::system();
    let resolvers = usvg::Resolvers { font: &fonts, ..Default::default() };
    let tree = usvg::Tree::from_data(&fs::read(file)?, &options, &resolvers)?;

    let mut lacks = BTreeSet::new();
    for (name, shown_frame) in job["workloads"].as_object().context("the job has no workloads")? {
        let motion = Motion::new(name, size_px)?;
        let mut fastest = motion.fastest(candidates(&engine, &tree, fit, &motion, &mut lacks)?);
        let ms = motion.measure(&mut *fastest, number("frames")? as u32, number("repeats")? as u32);
        report["workloads"][name] = json!({"ms": ms});
        fastest.draw(motion.view_at(shown_frame.as_u64().unwrap_or(0) as u32));
        let picture = format!("{}.{name}.png", job["pictures"].as_str().unwrap_or_default());
        save_picture(fastest.pixels(), size_px, &picture)?;
    }
    report["lacks"] = json!(lacks);
    Ok(report)
}

fn main() {
    // The runner shows only the last line.
    std::panic::set_hook(Box::new(|panic| {
        eprintln!("{}", panic.payload_as_str().unwrap_or("panic").replace('\n', " "));
    }));
    match run() {
        Ok(report) => println!("{report}"),
        Err(error) => {
            eprintln!("{error:#}");
            std::process::exit(1);
        }
    }
}
