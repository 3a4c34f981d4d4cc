//! Scales a picture to the very bytes that Pillow gives, which the models were trained on. No Rust library does.

use std::f64::consts::PI;

use rayon::prelude::*;
use tapwright_agent::Screenshot;
use tapwright_screen::Size;

/// Weights are whole numbers with so many bits after the point.
const BITS: u32 = 22;

/// `filter` is Pillow's number: 1 for Lanczos, 2 for bilinear and 3 for bicubic.
pub fn resize(picture: &Screenshot, new: Size, filter: u8) -> Screenshot {
    let old = picture.size();
    if old == new {
        return picture.clone();
    }
    let line = 3 * new.width as usize;
    let (across, down) = (taps(old.width, new.width, filter), taps(old.height, new.height, filter));

    let mut narrow = vec![0; line * old.height as usize];
    narrow.par_chunks_mut(line).zip(picture.rgb().par_chunks(3 * old.width as usize)).for_each(|(narrow, wide)| {
        for (pixel, (first, weights)) in narrow.as_chunks_mut::<3>().0.iter_mut().zip(&across) {
            let mut sums = [0; 3];
            for (source, weight) in wide.as_chunks::<3>().0[*first..].iter().zip(weights) {
                sums = std::array::from_fn(|colour| sums[colour] + i32::from(source[colour]) * weight);
            }
            *pixel = sums.map(level);
        }
    });
    let row = |(first, weights): &(usize, Vec<i32>)| {
        let mut sums = vec![0; line];
        for (source, weight) in narrow.chunks(line).skip(*first).zip(weights) {
            sums.iter_mut().zip(source).for_each(|(sum, &value)| *sum += i32::from(value) * weight);
        }
        sums.into_iter().map(level).collect::<Vec<u8>>()
    };
    Screenshot::from_rgb(new, down.par_iter().map(row).collect::<Vec<_>>().concat()).expect("the rows fill the size")
}

fn level(sum: i32) -> u8 {
    ((sum + (1 << (BITS - 1))) >> BITS).clamp(0, 255) as u8
}

/// For each new pixel along one side, the first old one that it draws on, and the weights from there on.
fn taps(old: u32, new: u32, filter: u8) -> Vec<(usize, Vec<i32>)> {
    let (reach, curve): (f64, fn(f64) -> f64) = match filter {
        1 => (3.0, |x| if x == 0.0 { 1.0 } else { (PI * x).sin() * (PI * x / 3.0).sin() * 3.0 / (PI * x).powi(2) }),
        2 => (1.0, |x| 1.0 - x),
        _ => (2.0, |x| if x < 1.0 { (1.5 * x - 2.5) * x * x + 1.0 } else { ((2.5 - 0.5 * x) * x - 4.0) * x + 2.0 }),
    };
    let step = f64::from(old) / f64::from(new);
    let stretch = step.max(1.0);
    let of_pixel = |at: u32| {
        let centre = (f64::from(at) + 0.5) * step;
        let [first, end] = [-reach, reach].map(|side| ((centre + side * stretch + 0.5) as usize).min(old as usize));
        let distances = (first..end).map(|source| ((source as f64 - centre + 0.5) / stretch).abs());
        let shares: Vec<f64> = distances.map(|x| if x < reach { curve(x) } else { 0.0 }).collect();
        let total: f64 = shares.iter().sum();
        (first, shares.iter().map(|share| (share / total * f64::from(1 << BITS)).round() as i32).collect())
    };
    (0..new).map(of_pixel).collect()
}
