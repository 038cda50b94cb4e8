//! Keeps the edits of each pair of literatures in the user's own folder, so that they outlast the server.

use std::fs::{self, File};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::io::ErrorKind;
use std::path::PathBuf;

use lexburst::explore::{Edit, Edits};
use lexburst::index::replace_file;
use lexburst::{Context, Error, Result};
use serde::Deserialize;
use serde_json::{Value, json};

use super::App;

/// What is asked of the edits.
#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Step {
    Undo,
    Redo,
    #[serde(untagged)]
    Make(Edit),
}

fn folder() -> Result<PathBuf> {
    let named = std::env::var_os("LEXBURST_HOME").map(PathBuf::from);
    let home = named.or_else(|| Some(std::env::home_dir()?.join(".lexburst")));
    let home =
        home.ok_or_else(|| Error::Unsuitable("set LEXBURST_HOME to a folder in which to keep edits".into()))?;
    Ok(home.join("edits"))
}

/// Takes any `step`, and gives what the edits then come to, with the names of its files as options take them.
pub(super) fn of(corpora: [usize; 2], step: Option<Step>, app: &App) -> Result<Value> {
    let [first, second] = corpora.map(|id| app.corpora.get(id));
    let key = Edits::key([&first?.corpus, &second?.corpus], &Context::default())?;
    let (folder, name) = (folder()?, format!("{key}.json"));
    let path = folder.join(name);
    let failed = |cause| Error::Unsuitable(format!("cannot keep edits in {}: {cause}", path.display()));

    // Each step is taken on what is stored, under a lock, so that no other tab or server loses an edit.
    let lock = step.as_ref().map(|_| {
        let mut builder = fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(&folder)?;
        File::create(folder.join("lock")).and_then(|file| file.lock().map(|()| file))
    });
    let _lock = lock.transpose().map_err(failed)?;
    let mut edits = match fs::read(&path) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => Edits::default(),
        stored => Edits::from_bytes(&stored.map_err(failed)?, &path.to_string_lossy())?,
    };
    if let Some(step) = step {
        match step {
            Step::Undo => edits.undo(),
            Step::Redo => edits.redo(),
            Step::Make(edit) => edits.apply(edit),
        }
        replace_file(&path, &edits.to_bytes()).map_err(failed)?;
    }

    let lists = edits.lists();
    let [stop, map] = lists.files()?;
    let offer = |name: &str, bytes: Vec<u8>, is_empty: bool| -> Result<Value> {
        // The name follows the contents, because the answers to jobs are kept by their options.
        let source =
            format!("~{:08x}/{name}", BuildHasherDefault::<DefaultHasher>::new().hash_one(&bytes) as u32);
        if let Some(path) = app.files.place(source.as_ref()) {
            path.parent().map(fs::create_dir_all).transpose()?;
            replace_file(&path, &bytes)?;
        }
        Ok(
            json!({"source": (!is_empty).then_some(source), "name": name, "text": String::from_utf8_lossy(&bytes)}),
        )
    };
    Ok(json!({
        "stop": offer("struck.tsv", stop, lists.struck.is_empty())?,
        "map": offer("groups.tsv", map, lists.groups.is_empty())?,
        "lists": lists,
        "can_undo": !edits.done.is_empty(),
        "can_redo": !edits.undone.is_empty(),
    }))
}
