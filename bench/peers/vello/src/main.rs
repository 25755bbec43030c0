//! Times Vello as `druse bench` times Druse.
//!
//! It reads a job on standard input and prints a report; bench/compare/engines.py describes both.

mod encode;
mod gpu;
mod workload;

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, BufWriter};
use std::path::PathBuf;
use std::time::Instant;

use anyhow::Result;
use serde::Deserialize;
use serde_json::{Value, json};
use vello::kurbo::{Affine, Point};

use gpu::{Gpu, Target};
use workload::{Kind, PERIOD_FRAMES, Workload};

/// As pinned in Cargo.toml.
const VERSION: &str = "0.10.0, with vello_svg 0.11.0 and wgpu 29.0.4";

#[derive(Default, Deserialize)]
#[serde(default)]
struct Job {
    adapter: String,
    file: Option<PathBuf>,
    width: u32,
    height: u32,
    scale: f64,
    warmup: u32,
    frames: u32,
    repeats: u32,
    workloads: BTreeMap<Kind, u32>,
    pictures: String,
}

fn elapsed_ms(start: Instant) -> f64 {
    start.elapsed().as_secs_f64() * 1000.0
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    f64::midpoint(values[(values.len() - 1) / 2], values[values.len() / 2])
}

fn measure(job: &Job, gpu: &mut Gpu, target: &Target, workload: &mut Workload) -> Result<Value> {
    // The warm-up looks at each frame. A timed frame that it has not seen is looked at afterwards.
    let mut incomplete_frames = 0;
    for frame in 0..=job.warmup {
        incomplete_frames += u32::from(!gpu.completes(workload.scene_at(frame), target)?);
    }
    let mut frame = job.warmup;
    let mut loops_ms = Vec::new();
    for _ in 0..job.repeats {
        gpu.read_pixel(target)?;
        let start = Instant::now();
        for _ in 0..job.frames {
            frame += 1;
            gpu.draw(workload.scene_at(frame), target)?;
        }
        gpu.read_pixel(target)?;
        loops_ms.push(elapsed_ms(start) / f64::from(job.frames));
    }
    for unseen in job.warmup + 1..=frame.min(PERIOD_FRAMES) {
        incomplete_frames += u32::from(!gpu.completes(workload.scene_at(unseen), target)?);
    }
    Ok(json!({"ms": median(loops_ms), "incomplete_frames": incomplete_frames}))
}

fn save_picture(job: &Job, gpu: &mut Gpu, scene: &vello::Scene, name: &str) -> Result<()> {
    let target = gpu.target(job.width, job.height);
    gpu.draw(scene, &target)?;
    let file = BufWriter::new(File::create(format!("{}.{name}.png", job.pictures))?);
    let mut encoder = png::Encoder::new(file, job.width, job.height);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(png::Compression::Fast);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&gpu.read(&target)?)?;
    Ok(writer.finish()?)
}

fn run() -> Result<Value> {
    let job: Job = serde_json::from_reader(io::stdin())?;
    let mut gpu = Gpu::open(&job.adapter)?;
    let Some(file) = &job.file else { return Ok(json!({"version": VERSION})) };
    let mut options = usvg::Options { resources_dir: file.parent().map(Into::into), ..Default::default() };
    options.fontdb_mut().load_system_fonts();

    let start = Instant::now();
    let tree = usvg::Tree::from_data(&fs::read(file)?, &options)?;
    let center_px = Point::new(f64::from(job.width) / 2.0, f64::from(job.height) / 2.0);
    let encode = |kind| Workload::new(kind, tree.root(), Affine::scale(job.scale), center_px);
    let target = gpu.target(job.width, job.height);
    let mut still = encode(Kind::Redraw);
    gpu.draw(still.scene_at(0), &target)?;
    gpu.read_pixel(&target)?;
    let mut report = json!({"version": VERSION, "load_ms": elapsed_ms(start), "lacks": still.lacks()});
    drop(still);

    for (&kind, &shown_frame) in &job.workloads {
        let name: String = serde_json::from_value(json!(kind))?;
        let mut workload = encode(kind);
        report["workloads"][&name] = measure(&job, &mut gpu, &target, &mut workload)?;
        save_picture(&job, &mut gpu, workload.scene_at(shown_frame), &name)?;
    }
    Ok(report)
}

fn main() {
    // The runner shows the last line, and wgpu reports a scene past its limits by a panic of several.
    std::panic::set_hook(Box::new(|panic| {
        eprintln!(
            "{}",
            panic.payload_as_str().unwrap_or("panic").split_whitespace().collect::<Vec<_>>().join(" ")
        );
    }));
    match run() {
        Ok(report) => println!("{report}"),
        Err(error) => {
            eprintln!("{error:#}");
            std::process::exit(1);
        }
    }
}
