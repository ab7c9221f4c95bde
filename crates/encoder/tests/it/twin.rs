//! BERT written plainly, in floating point. It shares no code with the encoder.

use std::fs;
use std::path::Path;

use serde_json::Value;

type Matrix = Vec<Vec<f32>>;

pub struct Twin {
    config: Value,
    header: Value,
    data: Vec<u8>,
}

impl Twin {
    pub fn load(folder: &Path) -> Self {
        let read = |file| fs::read(folder.join(file)).expect("the file can be read");
        let config = serde_json::from_slice(&read("config.json")).expect("the file is JSON");
        let mut data = read(crate::WEIGHTS);
        let (header, rest) = crate::split_weights(&data);
        data.drain(..data.len() - rest.len());
        Self { config, header, data }
    }

    /// The last layer's vector for each token.
    pub fn states(&self, ids: &[u32]) -> Matrix {
        let row = |kind, row| self.row(&format!("embeddings.{kind}_embeddings.weight"), row);
        let words = Vec::from_iter(ids.iter().map(|&id| row("word", id as usize)));
        let places = (0..ids.len()).map(|place| add(&row("position", place), &row("token_type", 0)));
        let mut x = self.add_and_norm("embeddings", &words, &places.collect());
        for layer in 0..count(&self.config["num_hidden_layers"]) {
            let name = |part: &str| format!("encoder.layer.{layer}.{part}");
            let [queries, keys, values] = ["query", "key", "value"]
                .map(|part| self.dense(&name(&format!("attention.self.{part}")), &x));
            let mixed = queries.iter().map(|query| self.attend(query, &keys, &values)).collect();
            x = self.add_and_norm(
                &name("attention.output"),
                &x,
                &self.dense(&name("attention.output.dense"), &mixed),
            );
            let mut inner = self.dense(&name("intermediate.dense"), &x);
            for x in inner.iter_mut().flatten() {
                *x *= 0.5 + 0.5 * (0.797_884_6 * (*x + 0.044_715 * x.powi(3))).tanh();
            }
            x = self.add_and_norm(&name("output"), &x, &self.dense(&name("output.dense"), &inner));
        }
        x
    }

    fn attend(&self, query: &[f32], keys: &Matrix, values: &Matrix) -> Vec<f32> {
        let size = query.len() / count(&self.config["num_attention_heads"]);
        let mut mixed = Vec::new();
        for head in (0..query.len()).step_by(size).map(|start| start..start + size) {
            let scores =
                keys.iter().map(|key| dot(&query[head.clone()], &key[head.clone()]) / (size as f32).sqrt());
            let shares = Vec::from_iter(scores.map(|score| f64::from(score).exp()));
            for column in head {
                let sum: f64 =
                    shares.iter().zip(values).map(|(share, value)| share * f64::from(value[column])).sum();
                mixed.push((sum / shares.iter().sum::<f64>()) as f32);
            }
        }
        mixed
    }

    fn dense(&self, name: &str, x: &Matrix) -> Matrix {
        let biases = self.row(&format!("{name}.bias"), 0);
        let weights = Vec::from_iter((0..biases.len()).map(|row| self.row(&format!("{name}.weight"), row)));
        x.iter()
            .map(|x| weights.iter().zip(&biases).map(|(row, bias)| dot(row, x) + bias).collect())
            .collect()
    }

    fn add_and_norm(&self, name: &str, a: &Matrix, b: &Matrix) -> Matrix {
        let [gains, biases] = ["weight", "bias"].map(|part| self.row(&format!("{name}.LayerNorm.{part}"), 0));
        let norm = |x: Vec<f32>| {
            let mean = x.iter().sum::<f32>() / x.len() as f32;
            let deviation = (x.iter().map(|x| (x - mean).powi(2)).sum::<f32>() / x.len() as f32).sqrt();
            (0..x.len()).map(|at| (x[at] - mean) / deviation * gains[at] + biases[at]).collect()
        };
        a.iter().zip(b).map(|(a, b)| norm(add(a, b))).collect()
    }

    fn row(&self, name: &str, row: usize) -> Vec<f32> {
        let entry = &self.header[name];
        let columns = count(entry["shape"].get(1).unwrap_or(&entry["shape"][0]));
        let numbers = self.data[count(&entry["data_offsets"][0])..].as_chunks().0;
        numbers[row * columns..][..columns].iter().map(|&bytes| f32::from_le_bytes(bytes)).collect()
    }
}

fn count(value: &Value) -> usize {
    value.as_u64().expect("it is a count") as usize
}

pub fn add(a: &[f32], b: &[f32]) -> Vec<f32> {
    a.iter().zip(b).map(|(a, b)| a + b).collect()
}

pub fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// It points the same way as the mean.
pub fn sum(states: Matrix) -> Vec<f32> {
    states.into_iter().reduce(|a, b| add(&a, &b)).expect("a text has tokens")
}
