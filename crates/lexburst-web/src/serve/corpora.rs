//! The corpora that are open.

use std::sync::Mutex;

use lexburst::{Context, Corpus, CorpusOptions, Error, Result, Source, explore, form};
use serde_json::{Value, json};

use super::files::{GivenFiles, without_upload_folder};
use super::locked;
use super::work::{named_values, shell_words};

#[derive(Clone)]
pub(super) struct Opened {
    pub corpus: Corpus,
    /// What stands for it on a command line.
    pub arguments: String,
    pub outline: Value,
}

/// A corpus's place in the list is its id.
#[derive(Default)]
pub(super) struct Corpora(Mutex<Vec<Opened>>);

/// The options for reading files.
pub(super) fn reading() -> clap::Command {
    <CorpusOptions as clap::Args>::augment_args(clap::Command::new("open"))
}

impl Corpora {
    /// Opens a further corpus, and returns its outline.
    pub fn open(
        &self,
        sources: &[Source],
        options: &CorpusOptions,
        files: &GivenFiles,
        context: &Context,
    ) -> Result<Value> {
        options.check_used(sources, context)?;
        let corpus = Corpus::open(sources, options, context)?;
        let notes = Vec::from_iter(context.take_notes().iter().map(|note| files.as_given(note)));
        notes.iter().for_each(|note| context.note(note));
        let fields = explore::fields(&corpus, context)?;

        let names = Vec::from_iter(sources.iter().map(|source| without_upload_folder(&source.to_string())));
        let as_path = |name: &String| {
            if name.len() > 1 && name.starts_with('-') { format!("./{name}") } else { name.clone() }
        };
        let flags = form::arguments(&reading(), &named_values(&json!(options))?)?;
        let arguments = shell_words(names.iter().map(as_path).chain(flags));
        let mut all = locked(&self.0);
        let outline = json!({
            "id": all.len(),
            "names": names,
            "sources": sources,
            "options": options,
            "arguments": arguments,
            "documents": corpus.index().documents(),
            "tokens": corpus.index().tokens(),
            "fields": fields,
            "notes": notes,
        });
        all.push(Opened { corpus, arguments, outline: outline.clone() });
        Ok(outline)
    }

    pub fn get(&self, id: usize) -> Result<Opened> {
        let opened = locked(&self.0).get(id).cloned();
        opened.ok_or_else(|| Error::Usage("no such corpus is open; drop its files on the page".into()))
    }

    pub fn outlines(&self) -> Vec<Value> {
        locked(&self.0).iter().map(|opened| opened.outline.clone()).collect()
    }
}
