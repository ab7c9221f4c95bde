use std::fmt;
use std::path::Path;

use crate::config::{Config, Pooling};
use crate::error::Result;
use crate::folder;
use crate::network::{Network, Workspace};
use crate::tokenizer::Tokenizer;
use crate::weights::Weights;

/// Raise this with any change to the code that changes a vector. A test holds the arithmetic to it.
const REVISION: u32 = 1;

/// Texts go through the network together up to about this many tokens: enough to share the cost of bringing the
/// weights from memory, and few enough to stay in the processor's cache.
const PASS_TOKENS: usize = 256;

/// A loaded model. Any number of threads may use one at once.
///
/// It keeps its file of weights open, and reads each word's row from there when a text has that word.
pub struct Encoder {
    config: Config,
    tokenizer: Tokenizer,
    weights: Weights,
    network: Network,
}

impl Encoder {
    /// Loads the model whose files are in `folder`.
    pub fn load(folder: &Path) -> Result<Self> {
        let config = Config::read(folder)?;
        let tokenizer = Tokenizer::read(&folder.join(folder::TOKENIZER), &config)?;
        let weights = Weights::open(&folder.join(folder::WEIGHTS))?;
        let network = Network::read(&weights, &config)?;
        Ok(Self { config, tokenizer, weights, network })
    }

    /// How many numbers a vector has.
    pub fn dimensions(&self) -> usize {
        self.config.shape.width
    }

    /// Names the space that the vectors are in. This reads all the weights, so keep the answer.
    pub fn identity(&self) -> Result<Identity> {
        let mut hasher = blake3::Hasher::new();
        hasher.update(serde_json::json!([REVISION, self.config]).to_string().as_bytes());
        hasher.update(self.tokenizer.digest.as_bytes());
        self.weights.hash(&mut hasher)?;
        Ok(Identity(hasher.finalize()))
    }

    /// The ids of the tokens that the model reads of a text. The end of a long text is left out.
    pub fn tokens(&self, text: &str) -> Vec<u32> {
        self.tokenizer.tokens(text)
    }

    /// A vector of length 1 for each text, computed on the calling thread.
    ///
    /// A text's vector is the same to the last bit whatever else is in `texts`, and on any processor.
    /// The memory needed along the way does not grow with their number.
    pub fn embed(&self, texts: &[impl AsRef<str>]) -> Result<Vec<Vec<f32>>> {
        self.embed_all(&mut texts.iter().map(AsRef::as_ref))
    }

    /// Not generic, so that it is compiled here, with this crate's optimisation.
    fn embed_all(&self, texts: &mut dyn Iterator<Item = &str>) -> Result<Vec<Vec<f32>>> {
        let mut texts = texts.map(|text| self.tokens(text)).peekable();
        let (mut vectors, mut workspace) = (Vec::new(), Workspace::default());
        while let Some(first) = texts.next() {
            let mut tokens = first.len();
            let mut pass = vec![first];
            while let Some(next) = texts.next_if(|next| tokens + next.len() <= PASS_TOKENS) {
                tokens += next.len();
                pass.push(next);
            }
            let mut states = self.network.run(&self.weights, &pass, &mut workspace)?;
            for text in &pass {
                let own;
                (own, states) = states.split_at(text.len() * self.dimensions());
                vectors.push(self.pool(own)?);
            }
        }
        Ok(vectors)
    }

    fn pool(&self, states: &[f32]) -> Result<Vec<f32>> {
        let (first, others) = states.split_at(self.dimensions());
        let mut vector = first.to_vec();
        for token in others.chunks_exact(self.dimensions()) {
            let pairs = vector.iter_mut().zip(token);
            match self.config.pooling {
                Pooling::Mean => pairs.for_each(|(sum, number)| *sum += number),
                Pooling::Max => pairs.for_each(|(most, &number)| *most = most.max(number)),
                Pooling::First => break,
            }
        }
        let length = vector.iter().map(|number| number * number).sum::<f32>().sqrt();
        if !length.is_normal() {
            return Err(self.weights.damaged("it gives a vector that is zero or not finite"));
        }
        vector.iter_mut().for_each(|number| *number /= length);
        Ok(vector)
    }
}

/// Encoders with one identity give the same vectors. It is a hash of the model's contents and of this crate's
/// revision, so a model's name and place do not count. It is shown as 32 hexadecimal digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Identity(blake3::Hash);

impl fmt::Display for Identity {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0.to_hex()[..32])
    }
}
