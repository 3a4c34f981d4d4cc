//! Joins the two teachers' vectors and keeps their principal components.

use nalgebra::DMatrix;

use crate::embedding::{Vector, WIDTH};
use crate::vectors::normalise;

/// Keeps the fit from one teacher's space to the other's well posed.
const RIDGE: f32 = 1.0;

/// Unit vectors for all words, given `english` vectors for the first of them only.
pub fn to_width(multilingual: Vec<Vec<f32>>, english: Vec<Vec<f32>>) -> Vec<Vector> {
    let (multilingual, english) = (centred_columns(multilingual), centred_columns(english));
    // The other words get what the English teacher would say of their translation, by least squares.
    let shared = multilingual.columns(0, english.ncols());
    let gram = shared * shared.transpose() + DMatrix::identity(shared.nrows(), shared.nrows()) * RIDGE;
    let translation = gram.cholesky().expect("the ridge makes it definite").solve(&(shared * english.transpose()));
    let mut guessed = translation.transpose() * &multilingual;
    guessed.columns_mut(0, english.ncols()).copy_from(&english);

    let mut joined = DMatrix::zeros(multilingual.nrows() + guessed.nrows(), multilingual.ncols());
    joined.rows_mut(0, multilingual.nrows()).copy_from(&multilingual);
    joined.rows_mut(multilingual.nrows(), guessed.nrows()).copy_from(&guessed);
    let eigen = (&joined * joined.transpose()).symmetric_eigen();
    let mut order: Vec<usize> = (0..eigen.eigenvalues.len()).collect();
    order.sort_by(|&a, &b| eigen.eigenvalues[b].total_cmp(&eigen.eigenvalues[a]));
    // Partial whitening: the broadest components would otherwise drown the fine ones, and overflow 4 bits.
    let projection = DMatrix::from_fn(WIDTH, joined.nrows(), |component, i| {
        eigen.eigenvectors[(i, order[component])] * eigen.eigenvalues[order[component]].powf(-0.35)
    });
    let mut vectors = (projection * joined).as_slice().as_chunks().0.to_vec();
    vectors.iter_mut().for_each(|vector| _ = normalise(vector));
    vectors
}

/// One column a word: less the mean, which all words share and which so means nothing, and of length 1.
fn centred_columns(vectors: Vec<Vec<f32>>) -> DMatrix<f32> {
    let mut matrix = DMatrix::from_vec(vectors[0].len(), vectors.len(), vectors.concat());
    let mean = matrix.column_mean();
    for mut column in matrix.column_iter_mut() {
        column -= &mean;
        column.normalize_mut();
    }
    matrix
}
