//! The matrix exponential, which takes a linear system exactly over one step.

/// Each halving that is not needed costs a bit of the result. So many leave 11 digits, and a model that
/// wastes no more keeps the bits that it has without balancing.
const HARMLESS_HALVINGS: i32 = 14;

/// Which norm decides how far the matrix is scaled down.
#[derive(Clone, Copy, PartialEq)]
pub enum Scaling {
    /// That of the balanced matrix. The matrix itself can stay as it is, since scaling states by powers of
    /// two would change no digit of the products.
    Balanced,
    /// That of the matrix as it is written, which fails where the states differ widely in size.
    Plain,
}

/// From the rows of `[a b]`, then `h`, to the top rows of the exponential of `[a b; 0 0] h`.
///
/// A Taylor series, scaled down and squared up again. It is written out because the libraries' versions call
/// the system's maths, whose last bits vary.
pub fn discretise(rates: &[f64], steps: &mut [f64], size: usize, scaling: Scaling, scratch: &mut [f64]) {
    const TERMS: u32 = 18;
    let h = rates[steps.len()];
    let rates = &rates[..steps.len()];
    let (scaled, rest) = scratch.split_at_mut(size * size);
    let (mut sum, mut spare) = rest.split_at_mut(size * size);
    let magnitudes = &mut scaled[..rates.len()];
    for (magnitude, rate) in magnitudes.iter_mut().zip(rates) {
        *magnitude = (rate * h).abs();
    }
    let mut halvings = halvings_for(magnitudes, size);
    if scaling == Scaling::Balanced && halvings > HARMLESS_HALVINGS {
        balance(magnitudes, size);
        let fewer = halvings_for(magnitudes, size);
        if halvings - fewer > HARMLESS_HALVINGS {
            halvings = fewer;
        }
    }
    scaled.fill(0.0);
    for (scaled, rate) in scaled.iter_mut().zip(rates) {
        *scaled = libm::ldexp(rate * h, -halvings);
    }
    let multiply = |left: &[f64], right: &[f64], at: usize| -> f64 {
        (0..size).map(|k| left[at / size * size + k] * right[k * size + at % size]).sum()
    };
    let identity = |at: usize| f64::from(at / size == at % size);
    for (at, entry) in sum.iter_mut().enumerate() {
        *entry = identity(at);
    }
    for term in (1..=TERMS).rev() {
        for (at, entry) in spare.iter_mut().enumerate() {
            *entry = identity(at) + multiply(scaled, sum, at) / f64::from(term);
        }
        std::mem::swap(&mut sum, &mut spare);
    }
    for _ in 0..halvings {
        for (at, entry) in spare.iter_mut().enumerate() {
            *entry = multiply(sum, sum, at);
        }
        std::mem::swap(&mut sum, &mut spare);
    }
    steps.copy_from_slice(&sum[..steps.len()]);
}

/// How many halvings bring the largest sum of a row to a half or less.
fn halvings_for(magnitudes: &[f64], size: usize) -> i32 {
    let norm = magnitudes.chunks(size).map(|row| row.iter().sum()).fold(0.0, f64::max);
    (libm::frexp(norm).1 + 1).clamp(0, 1000)
}

/// Scales each state until its row and its column weigh the same, as in Osborne's "On pre-conditioning of
/// matrices".
fn balance(magnitudes: &mut [f64], size: usize) {
    const MOST_SWEEPS: usize = 1000;
    let states = magnitudes.len() / size;
    // Nothing drives an input, so its column can be scaled down at no cost.
    for row in magnitudes.chunks_mut(size) {
        row[states..].fill(0.0);
    }
    for _ in 0..MOST_SWEEPS {
        let mut has_moved = false;
        for state in 0..states {
            let others = || (0..states).filter(move |&other| other != state);
            let row: f64 = others().map(|other| magnitudes[state * size + other]).sum();
            let column: f64 = others().map(|other| magnitudes[other * size + state]).sum();
            // A sum under 1 needs no halving, and one of 0 would have no balance.
            let factor = (row.max(1.0) / column.max(1.0)).sqrt();
            for other in others() {
                magnitudes[state * size + other] /= factor;
                magnitudes[other * size + state] *= factor;
            }
            has_moved |= (factor - 1.0).abs() > 0.01;
        }
        if !has_moved {
            break;
        }
    }
}
