//! Exact products of unsigned bytes and signed bytes, where nearly all of the time goes.
//!
//! Vector instructions add twice as many 16-bit sums at once as 32-bit ones, and widening a sum costs as much as
//! multiplying. So a *run* of eight products is added up in 16 bits first, and the weights are scaled so that no
//! input can make that overflow. A run is the weights 0, 1, 4, 5, 8, 9, 12 and 13 of a block, or the other eight.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "aarch64")]
mod neon;

use fearless_simd::Level;

use super::{LANES, math};

/// How many neighbouring inputs are taken at once.
const GROUP: usize = 4;

/// The most that a run's weights of one sign may add up to before rounding, which adds half to each at most.
/// 128 times 255 fits in 16 bits.
const RUN_LIMIT: f32 = 128.0 - 8.0 * 0.5;

/// The weights of `LANES` outputs, rounded to whole numbers.
pub struct Panel {
    blocks: Vec<Block>,
    /// What 1 stands for in each output's weights.
    pub scales: [f32; LANES],
    /// The sum of each output's weights.
    pub totals: [i32; LANES],
}

/// The weights from `LANES` inputs: for each group of them, each output's weights for that group.
#[derive(Clone)]
#[repr(align(64))]
struct Block([[i8; LANES * GROUP]; LANES / GROUP]);

impl Panel {
    /// `matrix` has a row for each output.
    pub fn new(matrix: &[f32]) -> Self {
        let inputs = matrix.len() / LANES;
        let blocks = vec![Block([[0; _]; _]); inputs / LANES];
        let mut panel = Self { blocks, scales: [0.0; _], totals: [0; _] };
        for (output, weights) in matrix.chunks_exact(inputs).enumerate() {
            let scale = finest_scale(weights);
            panel.scales[output] = scale;
            for (block, weights) in panel.blocks.iter_mut().zip(weights.as_chunks::<LANES>().0) {
                let rounded = weights.map(|weight| math::round_to_byte(weight / scale) as i8);
                panel.totals[output] += rounded.into_iter().map(i32::from).sum::<i32>();
                for (group, weights) in block.0.iter_mut().zip(rounded.as_chunks().0) {
                    group.as_chunks_mut::<GROUP>().0[output] = *weights;
                }
            }
        }
        panel
    }

    /// The product of `row` with each output's weights.
    #[inline(always)]
    pub fn multiply(&self, level: Level, row: &[u8]) -> [i32; LANES] {
        let row = row.as_chunks().0;
        match level {
            #[cfg(target_arch = "x86_64")]
            _ if let Some(avx2) = level.as_avx2() => avx2::multiply(avx2, self, row),
            #[cfg(target_arch = "aarch64")]
            _ if let Some(neon) = level.as_neon() => neon::multiply(neon, self, row),
            _ => self.multiply_portably(row),
        }
    }

    /// Laid out so that the compiler can use whatever vector instructions there are.
    fn multiply_portably(&self, row: &[[u8; LANES]]) -> [i32; LANES] {
        let mut sums = [0; LANES * GROUP];
        for (inputs, block) in row.iter().zip(&self.blocks) {
            let mut narrow = [0_i16; LANES * GROUP];
            for (inputs, weights) in inputs.as_chunks::<GROUP>().0.iter().zip(&block.0) {
                let inputs = [inputs.map(i16::from); LANES];
                for ((sum, input), &weight) in narrow.iter_mut().zip(inputs.as_flattened()).zip(weights) {
                    *sum += input * i16::from(weight);
                }
            }
            for (sum, narrow) in sums.iter_mut().zip(narrow) {
                *sum += i32::from(narrow);
            }
        }
        std::array::from_fn(|output| sums[output * GROUP..][..GROUP].iter().sum())
    }
}

/// The least that one output's weights may be divided by before they are rounded.
fn finest_scale(weights: &[f32]) -> f32 {
    let mut heaviest = f32::MIN_POSITIVE * RUN_LIMIT;
    for block in weights.as_chunks::<LANES>().0 {
        let (mut above, mut below) = ([0.0; GROUP], [0.0; GROUP]);
        for (input, &weight) in block.iter().enumerate() {
            above[input % GROUP] += weight.max(0.0);
            below[input % GROUP] -= weight.min(0.0);
        }
        for [a, b, c, d] in [above, below] {
            heaviest = heaviest.max(f32::max(a + b, c + d));
        }
    }
    heaviest / RUN_LIMIT
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;

    #[test]
    fn products_are_exact_even_when_inputs_and_weights_are_extreme() {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        for case in 0..900 {
            let inputs = LANES * random.random_range(1..6);
            let (least_weight, power) = [(-1.0_f32, 1), (-1.0, 31), (0.0, 3), (0.9, 1), (0.0, 0)][case % 5];
            let (sign, bytes) = ([1.0, -1.0][case % 2], [0..=u8::MAX, 0..=1, 254..=255][case % 3].clone());
            let row = Vec::from_iter((0..inputs).map(|_| random.random_range(bytes.clone())));
            let mut weight = || sign * random.random_range(least_weight..1.0).powi(power);
            let matrix = Vec::from_iter((0..LANES * inputs).map(|_| weight()));

            let panel = Panel::new(&matrix);
            let expected: [i32; LANES] = std::array::from_fn(|output| {
                let weights = matrix[output * inputs..].iter().map(|weight| weight / panel.scales[output]);
                row.iter()
                    .zip(weights)
                    .map(|(&byte, weight)| i32::from(byte) * weight.round_ties_even() as i32)
                    .sum()
            });
            assert_eq!(panel.multiply(Level::new(), &row), expected);
            assert_eq!(panel.multiply_portably(row.as_chunks().0), expected);
        }
    }
}
