//! A model as a file.

use lexburst_index::View;
use lexburst_stats::learn::Odds;
use serde::{Deserialize, Serialize};

use super::model::{Model, Trained};
use crate::labels::Labels;
use crate::stored::Kind;
use crate::{Context, Error, Product, Recipe, Result, Role, Source};

const STORED: Kind = Kind { name: "classifier", version: 1 };

pub(super) const MODEL: Product = Product {
    name: "save-model",
    extension: "model",
    help: "Save what was learnt, with how its terms were made, for --model",
    is_text: false,
    role: Role::Beside,
};

/// This is a stored format. The recipe comes first, so that it can be read alone.
#[derive(Serialize, Deserialize)]
pub(super) struct Saved {
    pub recipe: Recipe,
    pub field: String,
    pub terms: Vec<String>,
    pub model: Model,
}

/// How the terms of a saved model were made.
pub(super) fn recipe(source: &Source, context: &Context) -> Result<Recipe> {
    STORED.read(&source.bytes(context.files)?, &source.to_string())
}

impl Saved {
    pub fn new(trained: Trained, labels: &Labels, view: &View) -> Self {
        let terms = trained.terms.iter().map(|&term| view.vocabulary().name(term).to_owned()).collect();
        Self { recipe: Recipe::of(view), field: labels.field.clone(), terms, model: trained.model }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        STORED.write(self)
    }

    pub fn read(source: &Source, context: &Context) -> Result<Self> {
        let bytes = source.bytes(context.files)?;
        if bytes.is_empty() {
            // Its recipe has been read, so it was not empty then.
            return Err(Error::Usage(format!("a model must be a file, and {source} can be read only once")));
        }
        let saved: Self = STORED.read(&bytes, &source.to_string())?;
        let (model, classes) = (&saved.model, saved.model.classes.len());
        let is_whole = classes > 0
            && model.scorer.has_shape(saved.terms.len(), classes, model.is_exclusive())
            && !matches!(&model.odds, Odds::Independent(curves) if curves.len() != classes);
        if is_whole { Ok(saved) } else { Err(STORED.damaged(&source.to_string())) }
    }
}
