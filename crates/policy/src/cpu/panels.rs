//! Matrix multiplication with a pre-packed right side.
//!
//! A BLAS packs both sides at each call, and takes only f32. Frozen weights need packing only once, and decoding is
//! bound by memory bandwidth, so here they stay in bf16 or int8 until they are in the cache.

use std::ops::Range;

use pulp::{Arch, Simd, WithSimd};

use super::matrix::View;
use crate::batching::split_evenly;

/// How much of a row is multiplied at a time. A panel's part then stays in the nearest cache.
const DEPTH: usize = 192;
/// The same for a few rows, where widening the panel is most of the work.
const SHALLOW: usize = 64;
/// Not a power of two, at which rows would evict each other from the cache.
const ROW_STRIDE: usize = DEPTH + 16;
/// The most rows whose sums are held in registers.
pub const MAX_TILE_ROWS: usize = 12;

/// A number of the right side.
pub trait Scalar: Copy + Default + Send + Sync {
    fn widen(self) -> f32;

    #[inline(always)]
    fn widen_all<'a>(narrow: &'a [Self], scratch: &'a mut [f32]) -> &'a [f32] {
        let wide = &mut scratch[..narrow.len()];
        for (wide, narrow) in wide.iter_mut().zip(narrow) {
            *wide = narrow.widen();
        }
        wide
    }
}

impl Scalar for f32 {
    #[inline(always)]
    fn widen(self) -> f32 {
        self
    }

    #[inline(always)]
    fn widen_all<'a>(wide: &'a [f32], _: &'a mut [f32]) -> &'a [f32] {
        wide
    }
}

/// The bits of a bfloat16.
impl Scalar for u16 {
    #[inline(always)]
    fn widen(self) -> f32 {
        f32::from_bits(u32::from(self) << 16)
    }
}

impl Scalar for i8 {
    #[inline(always)]
    fn widen(self) -> f32 {
        self.into()
    }
}

/// A matrix as strips of columns, each two vector registers wide and stored row by row.
pub struct Panels<W> {
    values: Vec<W>,
    pub depth: usize,
    pub width: usize,
}

impl<W: Scalar> Panels<W> {
    pub fn zeros(depth: usize, columns: usize) -> Self {
        struct Width;
        impl WithSimd for Width {
            type Output = usize;
            fn with_simd<S: Simd>(self, _: S) -> usize {
                2 * S::F32_LANES
            }
        }
        let width = Arch::new().dispatch(Width);
        Self { values: vec![W::default(); depth * columns.next_multiple_of(width)], depth, width }
    }

    pub fn panels_mut(&mut self) -> std::slice::ChunksMut<'_, W> {
        self.values.chunks_mut(self.depth * self.width)
    }

    pub fn at(&self, row: usize, column: usize) -> W {
        self.values[(column / self.width * self.depth + row) * self.width + column % self.width]
    }

    /// Sets `products` to `left` times the block of this matrix that starts at `[row, column]`. The column must be a
    /// panel's first.
    pub fn multiply(&self, left: View, [row, column]: [usize; 2], products: &mut [&mut [f32]]) {
        Arch::new().dispatch(Product { left, right: self, row, panel: column / self.width, products });
    }
}

impl Panels<f32> {
    pub fn of(matrix: View) -> Self {
        let mut packed = Self::zeros(matrix.rows, matrix.columns);
        let width = packed.width;
        for (first, panel) in (0..).step_by(width).zip(packed.panels_mut()) {
            for (row, values) in panel.chunks_exact_mut(width).enumerate() {
                values.iter_mut().zip(first..matrix.columns).for_each(|(value, i)| *value = matrix.at(row, i));
            }
        }
        packed
    }
}

struct Product<'a, 'rows, W> {
    left: View<'a>,
    right: &'a Panels<W>,
    row: usize,
    panel: usize,
    products: &'a mut [&'rows mut [f32]],
}

impl<W: Scalar> WithSimd for Product<'_, '_, W> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        // WebAssembly claims registers that the processor under it may lack, and needs one more to multiply and add.
        match (self.left.rows, S::REGISTER_COUNT) {
            (..=2, _) => self.by_panel(simd),
            _ if cfg!(target_family = "wasm") => self.by_tiles::<S, 4>(simd),
            (7.., 32..) => self.by_tiles::<S, MAX_TILE_ROWS>(simd),
            _ => self.by_tiles::<S, 6>(simd),
        }
    }
}

impl<W: Scalar> Product<'_, '_, W> {
    #[inline(always)]
    fn part(right: &Panels<W>, panel: usize, rows: Range<usize>) -> &[W] {
        &right.values[(panel * right.depth + rows.start) * right.width..][..rows.len() * right.width]
    }

    /// Reads the panels once, in the order in which they lie in memory.
    #[inline(always)]
    fn by_panel<S: Simd>(self, simd: S) {
        let (Self { left, right, row, panel: first, products }, width) = (self, 2 * S::F32_LANES);
        let mut scratch = vec![0.0; SHALLOW * width];
        for (panel, column) in (first..).zip((0..products[0].len()).step_by(width)) {
            for (i, product) in products.iter_mut().enumerate() {
                // Two sets of sums, since one addition must wait for the one before.
                let mut sums = [[simd.splat_f32s(0.0); 2]; 2];
                for (start, factors) in (row..).step_by(SHALLOW).zip(left.row(i).chunks(SHALLOW)) {
                    let wide = W::widen_all(Self::part(right, panel, start..start + factors.len()), &mut scratch);
                    let weights = S::as_simd_f32s(wide).0.as_chunks::<2>().0;
                    let ((pairs, last), (pairs_of_weights, last_weights)) =
                        (factors.as_chunks::<2>(), weights.as_chunks::<2>());
                    for (factors, weights) in pairs.iter().zip(pairs_of_weights) {
                        add_scaled(simd, &mut sums[0], factors[0], &weights[0]);
                        add_scaled(simd, &mut sums[1], factors[1], &weights[1]);
                    }
                    for (factor, weights) in last.iter().zip(last_weights) {
                        add_scaled(simd, &mut sums[0], *factor, weights);
                    }
                }
                store(simd, sums[0], &mut product[column..], false);
                store(simd, sums[1], &mut product[column..], true);
            }
        }
    }

    #[inline(always)]
    fn by_tiles<S: Simd, const ROWS: usize>(self, simd: S) {
        let (Self { left, right, row, panel: first, products }, width) = (self, 2 * S::F32_LANES);
        let mut scratch = vec![0.0; DEPTH.min(left.columns) * width];
        let mut tiles = vec![[[0.0; ROW_STRIDE]; ROWS]; left.rows.div_ceil(ROWS)];
        for depth in split_evenly(0..left.columns, DEPTH) {
            for (i, copy) in tiles.as_flattened_mut().iter_mut().take(left.rows).enumerate() {
                copy[..depth.len()].copy_from_slice(&left.row(i)[depth.clone()]);
            }
            for (panel, column) in (first..).zip((0..products[0].len()).step_by(width)) {
                let wide = W::widen_all(Self::part(right, panel, row + depth.start..row + depth.end), &mut scratch);
                let weights = S::as_simd_f32s(wide).0.as_chunks::<2>().0;
                for (tile, products) in tiles.iter().zip(products.chunks_mut(ROWS)) {
                    let mut sums = [[simd.splat_f32s(0.0); 2]; ROWS];
                    // Read before the factors, or the compiler holds all of those and runs out of registers.
                    for (i, &weights) in weights[..weights.len().min(DEPTH)].iter().enumerate() {
                        for row in 0..ROWS {
                            add_scaled(simd, &mut sums[row], tile[row][i], &weights);
                        }
                    }
                    for (sums, product) in sums.into_iter().zip(products) {
                        store(simd, sums, &mut product[column..], depth.start > 0);
                    }
                }
            }
        }
    }
}

#[inline(always)]
fn add_scaled<S: Simd>(simd: S, sums: &mut [S::f32s; 2], factor: f32, weights: &[S::f32s; 2]) {
    let factor = simd.splat_f32s(factor);
    for half in 0..2 {
        // WebAssembly has no fused form, and pulp would imitate it number by number.
        sums[half] = match cfg!(target_family = "wasm") {
            true => simd.add_f32s(simd.mul_f32s(factor, weights[half]), sums[half]),
            false => simd.mul_add_e_f32s(factor, weights[half], sums[half]),
        };
    }
}

/// Puts `sums` at the start of `product`, which may be shorter, or adds them there.
#[inline(always)]
fn store<S: Simd>(simd: S, sums: [S::f32s; 2], product: &mut [f32], accumulate: bool) {
    match S::as_mut_simd_f32s(product).0.first_chunk_mut::<2>() {
        Some(old) if accumulate => *old = [simd.add_f32s(old[0], sums[0]), simd.add_f32s(old[1], sums[1])],
        Some(old) => *old = sums,
        None => {
            for (old, sum) in product.iter_mut().zip(bytemuck::cast_slice::<_, f32>(&sums)) {
                *old = if accumulate { *old + sum } else { *sum };
            }
        }
    }
}
