// From winding numbers to coverage: https://www.w3.org/TR/SVG2/painting.html#FillRuleProperty
//
// A pixel's mean winding number is cheap to find exactly, but gives the coverage only where the pixel holds two
// adjacent numbers. Winding numbers at sample points are right for any outline, but coarse. So the share of the
// samples that are inside is corrected by the exact mean, as a control variate: this is the linear regression
// estimator of survey sampling. It is exact wherever a pixel holds two winding numbers, however far apart.

#import "shaders/records.layout"
#import "shaders/records.wgsl"

// The bits of a winding number of which a point inside has at least one.
fn inside_bits(flags: u32) -> i32 { return select(-1, 1, has(flags, DRAW_EVEN_ODD)); }

fn is_inside(winding: i32, flags: u32) -> bool { return (winding & inside_bits(flags)) != 0; }

// The coverage of pixels that hold at most two adjacent winding numbers, from the means of those.
fn coverage_of_mean(winding: vec4f, flags: u32) -> vec4f {
  return select(min(abs(winding), vec4f(1.0)), 1.0 - abs(2.0 * fract(0.5 * winding) - 1.0), has(flags, DRAW_EVEN_ODD));
}

// Sums over the samples of one pixel. Winding numbers count from any base, which should be near their mean.
struct SampleSums {
  count: f32,
  inside_count: f32,
  windings: f32,
  inside_windings: f32,
  squared_windings: f32,
}

// The variance of the samples' winding numbers, times the square of their count.
fn spread_of(sums: SampleSums) -> f32 { return sums.count * sums.squared_windings - sums.windings * sums.windings; }

// How coverage changes with the mean winding number. The samples must not all agree.
fn regression_slope(sums: SampleSums) -> f32 {
  return (sums.count * sums.inside_windings - sums.inside_count * sums.windings) / spread_of(sums);
}

// The samples are never this far from the coverage. A larger correction comes of a winding number that they missed.
const LARGEST_CORRECTION = 0.25;

fn estimate_coverage(sums: SampleSums, slope: f32, mean_winding: f32) -> f32 {
  let correction = slope * (mean_winding - sums.windings / sums.count);
  return saturate(sums.inside_count / sums.count + clamp(correction, -LARGEST_CORRECTION, LARGEST_CORRECTION));
}
