//! BERT's forward pass (Devlin et al., 2019). A matrix is a slice of rows, with one row for each token.
//!
//! Only attention looks across rows, and only within a text. Sums are taken in a fixed order and no
//! multiplication is fused with an addition, so that every processor gives the same bits.

mod attention;
mod layer;
mod linear;
mod math;
mod products;

use fearless_simd::{Level, dispatch};

use self::layer::{Buffers, Layer, Norm};
use crate::config::{Config, Shape};
use crate::error::Result;
use crate::weights::{Tensor, Weights};

/// Numbers are worked on this many at a time, so every row is a multiple of it long.
pub const LANES: usize = 16;

pub struct Network {
    level: Level,
    shape: Shape,
    /// Most of a multilingual model is this table, so it stays on disk.
    words: Tensor,
    /// What is added to a word at each position.
    positions: Vec<f32>,
    norm: Norm,
    layers: Vec<Layer>,
}

/// Memory that one pass leaves to the next.
#[derive(Default)]
pub struct Workspace {
    states: Vec<f32>,
    buffers: Buffers,
}

impl Network {
    pub fn read(weights: &Weights, config: &Config) -> Result<Self> {
        let shape = config.shape;
        let table = |kind, rows| {
            weights.tensor(&format!("embeddings.{kind}_embeddings.weight"), &[rows, shape.width])
        };
        let mut positions = weights.rows(&table("position", shape.positions)?, 0..config.max_tokens)?;
        let first_segment = weights.rows(&table("token_type", shape.segments)?, 0..1)?;
        positions.chunks_exact_mut(shape.width).for_each(|position| math::add(position, &first_segment));
        let layer = |number| Layer::read(weights, &format!("encoder.layer.{number}"), shape);
        Ok(Self {
            level: Level::new(),
            shape,
            words: table("word", shape.words)?,
            positions,
            norm: Norm::read(weights, "embeddings", shape)?,
            layers: (0..shape.layers).map(layer).collect::<Result<_>>()?,
        })
    }

    /// The last layer's row for each token of each text.
    pub fn run<'a>(
        &self,
        weights: &Weights,
        texts: &[Vec<u32>],
        workspace: &'a mut Workspace,
    ) -> Result<&'a [f32]> {
        let Workspace { states, buffers } = workspace;
        states.clear();
        for text in texts {
            for (&id, position) in text.iter().zip(self.positions.chunks_exact(self.shape.width)) {
                let mut word = weights.rows(&self.words, id as usize..id as usize + 1)?;
                math::add(&mut word, position);
                states.extend(word);
            }
        }
        let lengths = Vec::from_iter(texts.iter().map(Vec::len));
        dispatch!(self.level, simd => self.norm.apply(simd, states));
        for layer in &self.layers {
            dispatch!(self.level, simd => layer.apply(simd, states, &lengths, buffers));
        }
        Ok(states)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::folder::WEIGHTS;
    use crate::testing::write_toy_model;

    #[test]
    fn the_widest_and_the_narrowest_instructions_give_the_same_bits() {
        let folder = tempfile::tempdir().unwrap();
        write_toy_model(folder.path());
        let weights = Weights::open(&folder.path().join(WEIGHTS)).unwrap();
        let mut network = Network::read(&weights, &Config::read(folder.path()).unwrap()).unwrap();
        let texts = [vec![1, 2], Vec::from_iter(0..21), vec![1, 9, 9, 4, 2]];
        let widest = network.run(&weights, &texts, &mut Workspace::default()).unwrap().to_vec();
        network.level = Level::baseline();
        assert_eq!(network.run(&weights, &texts, &mut Workspace::default()).unwrap(), widest);
    }
}
