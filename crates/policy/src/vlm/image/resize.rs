//! Scales an image to the very bytes that Pillow gives, which the models were trained on. No Rust library does.

use std::f64::consts::PI;

use rayon::prelude::*;
use tapwright_agent::Screenshot;
use tapwright_screen::Size;

/// Weights are whole numbers with so many bits after the point.
const BITS: u32 = 22;

/// `filter` is Pillow's number: 1 for Lanczos, 2 for bilinear and 3 for bicubic.
pub fn resize(image: &Screenshot, new: Size, filter: u8) -> Screenshot {
    let old = image.size();
    if old == new {
        return image.clone();
    }
    let line = 3 * new.width as usize;
    let (across, down) = (taps(old.width, new.width, filter), taps(old.height, new.height, filter));

    let mut narrow = vec![0; line * old.height as usize];
    narrow.par_chunks_mut(line).zip(image.rgb().par_chunks(3 * old.width as usize)).for_each(|(narrow, wide)| {
        for (pixel, (first, weights)) in narrow.as_chunks_mut::<3>().0.iter_mut().zip(&across) {
            let mut sums = [0; 3];
            for (source, weight) in wide.as_chunks::<3>().0[*first..].iter().zip(weights) {
                sums = std::array::from_fn(|channel| sums[channel] + i32::from(source[channel]) * weight);
            }
            *pixel = sums.map(to_u8);
        }
    });
    let row = |(first, weights): &(usize, Vec<i32>)| {
        let mut sums = vec![0; line];
        for (source, weight) in narrow.chunks(line).skip(*first).zip(weights) {
            sums.iter_mut().zip(source).for_each(|(sum, &value)| *sum += i32::from(value) * weight);
        }
        sums.into_iter().map(to_u8).collect::<Vec<u8>>()
    };
    Screenshot::from_rgb(new, down.par_iter().map(row).collect::<Vec<_>>().concat()).expect("the rows fill the size")
}

fn to_u8(sum: i32) -> u8 {
    ((sum + (1 << (BITS - 1))) >> BITS).clamp(0, 255) as u8
}

/// For each new pixel along one side, the first old one that it draws on, and the weights from there on.
fn taps(old: u32, new: u32, filter: u8) -> Vec<(usize, Vec<i32>)> {
    let (support, kernel): (f64, fn(f64) -> f64) = match filter {
        1 => (3.0, |x| if x == 0.0 { 1.0 } else { (PI * x).sin() * (PI * x / 3.0).sin() * 3.0 / (PI * x).powi(2) }),
        2 => (1.0, |x| 1.0 - x),
        _ => (2.0, |x| if x < 1.0 { (1.5 * x - 2.5) * x * x + 1.0 } else { ((2.5 - 0.5 * x) * x - 4.0) * x + 2.0 }),
    };
    let step = f64::from(old) / f64::from(new);
    let stretch = step.max(1.0);
    let taps_of = |i: u32| {
        let centre = (f64::from(i) + 0.5) * step;
        let [first, end] = [-support, support].map(|side| ((centre + side * stretch + 0.5) as usize).min(old as usize));
        let distances = (first..end).map(|source| ((source as f64 - centre + 0.5) / stretch).abs());
        let weights: Vec<f64> = distances.map(|x| if x < support { kernel(x) } else { 0.0 }).collect();
        let total: f64 = weights.iter().sum();
        (first, weights.iter().map(|weight| (weight / total * f64::from(1 << BITS)).round() as i32).collect())
    };
    (0..new).map(taps_of).collect()
}
