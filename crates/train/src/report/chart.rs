//! Line charts as SVG.

use maud::{Markup, html};

const WIDTH: f64 = 420.0;
const HEIGHT: f64 = 220.0;
/// Left, right, top and bottom.
const MARGINS: [f64; 4] = [48.0, 14.0, 10.0, 36.0];
/// A longer series is drawn as the means of this many windows.
const MAX_POINTS: usize = 120;

pub struct Series<'a> {
    pub name: &'a str,
    /// In the order of `x`.
    pub points: Vec<(f64, f64)>,
}

/// Round numbers from 0, of which the last is at least `largest`.
struct Axis {
    step: f64,
    ticks: usize,
}

impl Axis {
    fn up_to(largest: f64) -> Self {
        let largest = if largest > 0.0 { largest } else { 1.0 };
        let magnitude = 10_f64.powf((largest / 5.0).log10().floor());
        let step = [1.0, 2.0, 5.0].map(|it| it * magnitude).into_iter().find(|step| largest <= 5.0 * step);
        let step = step.unwrap_or(10.0 * magnitude);
        Self { step, ticks: (largest / step - 1e-9).ceil() as usize }
    }

    fn fraction(&self, value: f64) -> f64 {
        value / (self.step * self.ticks as f64)
    }

    fn labels(&self) -> impl Iterator<Item = (f64, String)> {
        let decimals = (-self.step.log10().floor()).max(0.0) as usize;
        (0..=self.ticks).map(|tick| tick as f64 * self.step).map(move |value| (value, format!("{value:.decimals$}")))
    }
}

/// Nothing where no series has a point. Both axes start at 0.
pub fn chart(title: &str, x_label: &str, series: &[Series]) -> Markup {
    let drawn: Vec<(&str, Vec<(f64, f64)>)> = series.iter().map(|it| (it.name, downsample(&it.points))).collect();
    let points = || drawn.iter().flat_map(|(_, points)| points);
    if points().next().is_none() {
        return html! {};
    }
    let x_axis = Axis::up_to(points().map(|point| point.0).fold(5.0, f64::max));
    let y_axis = Axis::up_to(points().map(|point| point.1).fold(0.0, f64::max));
    let [left, right, top, bottom] = MARGINS;
    let x = |value: f64| format!("{:.1}", left + x_axis.fraction(value) * (WIDTH - left - right));
    let y = |value: f64| format!("{:.1}", HEIGHT - bottom - y_axis.fraction(value) * (HEIGHT - top - bottom));
    html! {
        figure {
            figcaption {
                b { (title) }
                @if drawn.len() > 1 {
                    @for (index, (name, _)) in drawn.iter().enumerate() { span class={ "key s" (index) } { (name) } }
                }
            }
            svg viewBox={ "0 0 " (WIDTH) " " (HEIGHT) } role="img" aria-label=(title) {
                @for (value, label) in y_axis.labels() {
                    line x1=(left) x2=(WIDTH - right) y1=(y(value)) y2=(y(value)) {}
                    text x=(left - 6.0) y=(y(value)) dy="4" text-anchor="end" { (label) }
                }
                @for (value, label) in x_axis.labels() {
                    text x=(x(value)) y=(HEIGHT - bottom + 15.0) text-anchor="middle" { (label) }
                }
                text x=((WIDTH + left - right) / 2.0) y=(HEIGHT - 4.0) text-anchor="middle" { (x_label) }
                @for (index, (_, points)) in drawn.iter().enumerate() {
                    g class={ "s" (index) } {
                        polyline points={ @for point in points { (x(point.0)) "," (y(point.1)) " " } } {}
                        @for point in points.iter().filter(|_| points.len() <= MAX_POINTS / 4) {
                            circle cx=(x(point.0)) cy=(y(point.1)) r="2.5" {}
                        }
                    }
                }
            }
        }
    }
}

fn downsample(points: &[(f64, f64)]) -> Vec<(f64, f64)> {
    let mean = |window: &[(f64, f64)]| {
        let (x, y) = window.iter().fold((0.0, 0.0), |sum, point| (sum.0 + point.0, sum.1 + point.1));
        (x / window.len() as f64, y / window.len() as f64)
    };
    points.chunks(points.len().div_ceil(MAX_POINTS).max(1)).map(mean).collect()
}

#[cfg(test)]
mod tests {
    use super::Axis;

    #[test]
    fn axes_end_on_a_round_number() {
        let labels = |largest| Axis::up_to(largest).labels().map(|it| it.1).collect::<Vec<_>>().join(" ");
        assert_eq!(labels(87.0), "0 20 40 60 80 100");
        assert_eq!(labels(150.0), "0 50 100 150");
        assert_eq!(labels(0.031), "0.00 0.01 0.02 0.03 0.04");
        assert_eq!(labels(0.0), "0.0 0.2 0.4 0.6 0.8 1.0");
    }
}
