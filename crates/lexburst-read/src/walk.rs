//! Inputs to a list of files, each with its relative name.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use walkdir::WalkDir;

use crate::formats::{Claim, InputFormat};
use crate::notes::Note;
use crate::source::{Found, Run, Source};
use crate::{Error, Input};

/// The file that makes a folder an index, and so no folder of documents.
pub const INDEX_MANIFEST: &str = "_manifest.lxb";

/// Lists every file. Names are relative to the deepest folder that holds all the inputs, so that
/// `pos/1.txt` and `neg/1.txt` stay apart.
pub fn sources(inputs: &[Input], run: &Arc<Run>) -> Result<Vec<Source>, Error> {
    let places = inputs.iter().map(Place::of).collect::<Result<Vec<_>, _>>()?;
    let base = common_folder(places.iter().flatten().map(|place| place.folder.as_path()));
    let mut sources = Vec::new();
    for (input, place) in inputs.iter().zip(&places) {
        let mut source = named(input, run);
        if let (Input::Path(path), Some(place)) = (input, place) {
            let folder = place.folder.strip_prefix(&base).unwrap_or(&place.folder);
            if place.file_size.is_none() {
                add_folder(path, folder, run, &mut sources)?;
                continue;
            }
            let file = slashed(&folder.join(&source.file));
            source = Source::new(source.input, file, place.file_size, Found::Named, run);
        }
        if run.options.input_format.is_none() {
            source.naming.check(&source)?;
        }
        source.is_only_input = inputs.len() == 1;
        sources.push(source);
    }
    Ok(sources)
}

/// One input taken as a file, under its own name.
pub fn named(input: &Input, run: &Arc<Run>) -> Source {
    let (file, size) = match input {
        Input::Path(path) => (path.file_name().unwrap_or_default().to_string_lossy().into_owned(), None),
        Input::Stdin => ("stdin".to_owned(), None),
        Input::Bytes { name, bytes } => (name.clone(), Some(bytes.len() as u64)),
        #[cfg(feature = "arrow")]
        Input::Frame { name, .. } => (name.clone(), None),
    };
    Source::new(input.clone(), file, size, Found::Named, run)
}

/// Where a folder or an ordinary file is. A pipe is nowhere.
struct Place {
    folder: PathBuf,
    file_size: Option<u64>,
}

impl Place {
    fn of(input: &Input) -> Result<Option<Self>, Error> {
        let Input::Path(path) = input else { return Ok(None) };
        let locate = || -> io::Result<Option<Self>> {
            let metadata = fs::metadata(path)?;
            if metadata.is_dir() {
                return Ok(Some(Place { folder: path.canonicalize()?, file_size: None }));
            }
            if !metadata.is_file() {
                return Ok(None);
            }
            let parent = path.parent().filter(|p| !p.as_os_str().is_empty()).unwrap_or(Path::new("."));
            Ok(Some(Place { folder: parent.canonicalize()?, file_size: Some(metadata.len()) }))
        };
        locate().map_err(|cause| Error::io(path.display(), cause))
    }
}

fn common_folder<'a>(mut folders: impl Iterator<Item = &'a Path>) -> PathBuf {
    let mut base = folders.next().map(Path::to_path_buf).unwrap_or_default();
    for folder in folders {
        while !folder.starts_with(&base) && base.pop() {}
    }
    base
}

fn slashed(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

fn add_folder(root: &Path, prefix: &Path, run: &Arc<Run>, sources: &mut Vec<Source>) -> Result<(), Error> {
    let name = |path: &Path| slashed(&prefix.join(path.strip_prefix(root).unwrap_or(path)));
    let leave_out = |file: &str| run.notes.add(Note::NotADocument, 1, file);
    let mut found = Vec::new();
    let mut walk = WalkDir::new(root).follow_links(true).min_depth(1).sort_by_file_name().into_iter();
    while let Some(entry) = walk.next() {
        let entry = match entry {
            Ok(entry) => entry,
            Err(error) => {
                let path = error.path().unwrap_or(root).to_owned();
                // A link that loops or leads nowhere hides no document.
                let is_dead_link = error.loop_ancestor().is_some() || (path.is_symlink() && !path.exists());
                match error.into_io_error() {
                    Some(cause) if !is_dead_link && !is_hidden(&path) => {
                        return Err(Error::io(path.display(), cause));
                    }
                    _ => leave_out(&name(&path)),
                }
                continue;
            }
        };
        let file = name(entry.path());
        if is_hidden(entry.path()) {
            if entry.file_type().is_dir() {
                walk.skip_current_dir();
            }
            leave_out(&file);
        } else if entry.file_type().is_dir() && entry.path().join(INDEX_MANIFEST).is_file() {
            walk.skip_current_dir();
            run.notes.add(Note::Index, 1, &file);
        } else if entry.file_type().is_file() {
            let metadata = entry.metadata().map_err(|e| Error::io(entry.path().display(), e.into()))?;
            let input = Input::Path(entry.into_path());
            found.push(Source::new(input, file, Some(metadata.len()), Found::InFolder, run));
        } else if !entry.file_type().is_dir() {
            leave_out(&file);
        }
    }
    sources.extend(documents_among(found));
    Ok(())
}

/// Of the files in a folder or an archive, those whose names allow them to be documents.
pub fn documents_among(mut files: Vec<Source>) -> Vec<Source> {
    let is_markdown = |file: &Source| file.naming.claim == Claim::Format(InputFormat::Markdown);
    let is_mostly_markdown = 2 * files.iter().filter(|file| is_markdown(file)).count() > files.len();
    files.retain(|file| {
        let name = file.stem().rsplit('/').next().unwrap_or_default();
        let is_read_me = is_markdown(file) && !is_mostly_markdown && name.eq_ignore_ascii_case("readme");
        let is_known = matches!(file.naming.claim, Claim::Format(_) | Claim::Nothing) && !is_read_me;
        let is_kept = is_known || file.run.options.input_format.is_some();
        let note = if file.naming.claim == Claim::INDEX { Note::Index } else { Note::NotADocument };
        file.note(note, (!is_kept).into());
        is_kept
    });
    let is_text = |file: &&Source| match file.naming.claim {
        Claim::Format(format) => format.is_one_document(),
        claim => claim == Claim::Nothing,
    };
    if files.iter().filter(is_text).count() * 2 > files.len() {
        files.iter_mut().for_each(|file| file.found = Found::AmongTexts);
    }
    files
}

fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| is_hidden_name(name.as_encoded_bytes()))
}

/// Office marks a file as open with one whose name starts `~$`.
pub fn is_hidden_name(name: &[u8]) -> bool {
    name.starts_with(b".") || name.starts_with(b"~$") || name == b"__MACOSX"
}
