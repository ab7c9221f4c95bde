//! Embeds each line of standard input on one thread, for measuring under `time`. The argument is a model's folder.

use std::error::Error;
use std::{env, io};

use newsvane_encoder::Encoder;

fn main() -> Result<(), Box<dyn Error>> {
    let folder = env::args_os().nth(1).ok_or("give a model's folder")?;
    let encoder = Encoder::load(folder.as_ref())?;
    let texts = io::stdin().lines().collect::<Result<Vec<_>, _>>()?;
    let tokens: usize = texts.iter().map(|text| encoder.tokens(text).len()).sum();
    println!("{} vectors from {tokens} tokens", encoder.embed(&texts)?.len());
    Ok(())
}
