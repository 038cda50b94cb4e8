//! The only files that the server reads: those that it was started with, and those sent to it.

use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::LazyLock;

use lexburst::read::Input;
use lexburst::{Error, Files, LocalFiles, Result, Source};
use regex::Regex;
use tempfile::TempDir;

/// The folder that keeps one upload apart from others of the same name.
static UPLOAD_FOLDER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"~[0-9a-f]{8}[/\\]").expect("the pattern is valid"));

pub(super) struct GivenFiles {
    named: Vec<Source>,
    /// Only its owner may enter it.
    uploads: TempDir,
}

impl GivenFiles {
    pub fn new<'a>(named: impl Iterator<Item = &'a Source>) -> io::Result<Self> {
        let mut folder = tempfile::Builder::new();
        #[cfg(unix)]
        folder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let uploads = folder.prefix("lexburst-uploads-").tempdir()?;
        Ok(Self { named: named.filter(|source| source.0 != Path::new("-")).cloned().collect(), uploads })
    }

    /// Where an upload of this name belongs, unless the name could lead elsewhere.
    pub fn place(&self, name: &Path) -> Option<PathBuf> {
        let is_plain = |part| matches!(part, Component::Normal(_));
        (name != Path::new("") && name.components().all(is_plain)).then(|| self.uploads.path().join(name))
    }

    /// A message without the folders in which uploads are kept.
    pub fn as_given(&self, message: &str) -> String {
        without_upload_folder(&message.replace(&*self.uploads.path().join("").to_string_lossy(), ""))
    }

    /// At once, as a job that is slow to stop may still hold the server.
    pub fn remove_uploads(&self) {
        let _ = std::fs::remove_dir_all(self.uploads.path());
    }
}

pub(super) fn without_upload_folder(text: &str) -> String {
    UPLOAD_FOLDER.replace_all(text, "").into_owned()
}

impl Files for GivenFiles {
    fn resolve(&self, source: &Source) -> Result<Input> {
        if self.named.contains(source) {
            return LocalFiles.resolve(source);
        }
        let upload = self.place(&source.0).filter(|path| path.exists()).map(Input::Path);
        upload.ok_or_else(|| Error::Usage(format!("`{source}` is not a file that was given to the page")))
    }
}
