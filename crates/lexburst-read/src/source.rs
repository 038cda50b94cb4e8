//! One file to be read, and the run that it belongs to.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::PathBuf;
use std::sync::Arc;

use encoding_rs::Encoding;

use crate::formats::{Claim, Naming};
use crate::member::Member;
use crate::notes::{Note, Notes};
use crate::{BadRecord, Cause, Error, InputFormat, ReadOptions};

/// Somewhere to read from.
#[derive(Clone, Debug)]
pub enum Input {
    /// A file, a pipe or a folder.
    Path(PathBuf),
    /// Standard input.
    Stdin,
    /// A file held in memory, such as an upload.
    Bytes {
        /// Its name, whose extension gives the format.
        name: String,
        /// Its contents.
        bytes: Arc<[u8]>,
    },
    /// A table held in memory. Rows that have no id are known by their numbers, from 0.
    #[cfg(feature = "arrow")]
    Frame {
        /// What messages and the field `file` call it.
        name: String,
        /// Its rows.
        frame: crate::Frame,
    },
}

/// A path as typed on a command line, where `-` is standard input.
impl From<PathBuf> for Input {
    fn from(path: PathBuf) -> Self {
        if path.as_os_str() == "-" { Input::Stdin } else { Input::Path(path) }
    }
}

/// What all the files of one call share.
#[derive(Default)]
pub struct Run {
    pub options: ReadOptions,
    pub encoding: Option<&'static Encoding>,
    pub notes: Notes,
}

impl Run {
    pub fn new(options: &ReadOptions) -> Result<Arc<Self>, Error> {
        let find = |name: &String| {
            let labels = [name.clone(), name.replace('_', "-"), name.replace(['-', '_'], "")];
            let found = labels.iter().find_map(|label| Encoding::for_label_no_replacement(label.as_bytes()));
            found.ok_or_else(|| Error::UnknownEncoding(name.clone()))
        };
        let encoding = options.encoding.as_ref().map(find).transpose()?;
        Ok(Arc::new(Run { options: options.clone(), encoding, notes: Notes::default() }))
    }
}

/// How a file came to be read, which decides whether one that holds no documents is an error.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Found {
    Named,
    InFolder,
    /// In a folder that is mostly text files, where a table is likely to describe them.
    AmongTexts,
}

/// One file.
#[derive(Clone)]
pub struct Source {
    /// The file, or the outermost archive that it is in.
    pub input: Input,
    pub member: Option<Box<Member>>,
    /// Which of a workbook's several sheets it stands for.
    pub sheet: Option<String>,
    /// Whether it is all that the user named.
    pub is_only_input: bool,
    /// The relative path, with `/` between its parts: the field `file`.
    pub file: String,
    /// Unknown for a pipe.
    pub size: Option<u64>,
    pub naming: Naming,
    pub found: Found,
    pub run: Arc<Run>,
}

impl Source {
    pub fn new(input: Input, file: String, size: Option<u64>, found: Found, run: &Arc<Run>) -> Self {
        Source {
            naming: Naming::of(&file),
            input,
            file,
            size,
            found,
            run: run.clone(),
            member: None,
            sheet: None,
            is_only_input: false,
        }
    }

    /// The format that its name or the options give it. Those apply to what is in an archive.
    pub fn expected_format(&self) -> Option<InputFormat> {
        match (self.naming.claim, self.run.options.input_format) {
            (Claim::Format(named), said) if named.is_archive() || said.is_none() => Some(named),
            (_, said) => said,
        }
    }

    pub fn open(&self) -> io::Result<Box<dyn Read + Send>> {
        if let Some(member) = &self.member {
            return member.open();
        }
        Ok(match &self.input {
            Input::Path(path) => Box::new(File::open(path)?),
            Input::Stdin => Box::new(io::stdin()),
            Input::Bytes { bytes, .. } => Box::new(Cursor::new(bytes.clone())),
            #[cfg(feature = "arrow")]
            Input::Frame { frame, .. } => {
                Box::new(Cursor::new(frame.json_lines(self, None).map_err(io::Error::other)?))
            }
        })
    }

    /// The file as the user would name it, for messages.
    pub fn path(&self) -> String {
        if let Some(member) = &self.member {
            return member.path.clone();
        }
        match &self.input {
            Input::Path(path) => path.display().to_string(),
            Input::Stdin => "standard input".to_owned(),
            Input::Bytes { name, .. } => name.clone(),
            #[cfg(feature = "arrow")]
            Input::Frame { name, .. } => name.clone(),
        }
    }

    /// The id of a row that has none of its own.
    pub fn row_id(&self, row: u64) -> String {
        #[cfg(feature = "arrow")]
        if self.is_only_input && matches!(self.input, Input::Frame { .. }) {
            return row.to_string();
        }
        let (joint, sheet) = self.sheet.as_deref().map_or(("", ""), |sheet| (":", sheet));
        [self.stem(), joint, sheet, ":", itoa::Buffer::new().format(row)].concat()
    }

    /// The relative path less its extensions.
    pub fn stem(&self) -> &str {
        &self.file[..self.naming.stem_len]
    }

    pub fn folder(&self) -> &str {
        self.file.rsplit_once('/').map(|(folder, _)| folder).filter(|f| !f.is_empty()).unwrap_or(".")
    }

    pub fn bad(&self, line: u64, cause: Cause) -> BadRecord {
        BadRecord { path: self.path(), line, cause }
    }

    /// A fault of the file as a whole.
    pub fn bad_file(&self, cause: Cause) -> BadRecord {
        self.bad(0, cause)
    }

    /// An error in the file as a whole, which `--skip-bad` passes over.
    pub fn fault(&self, cause: Cause) -> Error {
        Error::Record(self.bad_file(cause))
    }

    /// A failure to read: the system's, or else a fault in packed data.
    pub fn io(&self, error: io::Error) -> Error {
        if error.raw_os_error().is_some() {
            return Error::io(self.path(), error);
        }
        self.fault(error.downcast().unwrap_or_else(Cause::damaged))
    }

    pub fn note(&self, note: Note, count: u64) {
        self.run.notes.add(note, count, &self.file);
    }
}
