//! Values as [model files](lexburst_annotate::model_file), in the `postcard` encoding.

use lexburst_annotate::Error::{Newer, NotAModel, WrongTask};
use lexburst_annotate::model_file::Format;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Error, Result};

/// One kind of stored value.
pub(crate) struct Kind {
    /// What messages call it, and the task in its file.
    pub name: &'static str,
    pub version: u32,
}

impl Kind {
    fn format(&self) -> Format {
        Format { task: self.name, version: self.version }
    }

    pub fn write(&self, value: &impl Serialize) -> Vec<u8> {
        self.format().pack(&encode(value))
    }

    /// Reads a value, or any first part of one. `file` names it in errors.
    pub fn read<T: DeserializeOwned>(&self, bytes: &[u8], file: &str) -> Result<T> {
        let Self { name, version: latest } = self;
        let values = self.format().unpack(bytes).map_err(|error| match error {
            NotAModel | WrongTask { .. } => {
                Error::Unsuitable(format!("{file} is not a {name} that lexburst saved"))
            }
            Newer(version) => Error::Unsuitable(format!(
                "{file} is a {name} of format {version}, and this lexburst reads up to {latest}; use a newer one"
            )),
            _ => self.damaged(file),
        })?;
        postcard::from_bytes(&values).map_err(|_| self.damaged(file))
    }

    pub fn damaged(&self, file: &str) -> Error {
        Error::Unsuitable(format!("{file} is damaged or cut short; save the {} again", self.name))
    }
}

/// A value alone, with no file around it.
pub(crate) fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(value).expect("stored values have no maps of unknown length")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn another_kind_or_a_later_format_says_so() {
        let kind = Kind { name: "thing", version: 1 };
        assert_eq!(kind.read::<Vec<f32>>(&kind.write(&vec![1.5f32, 2.0]), "a").unwrap(), [1.5, 2.0]);
        let refusal = |other: Kind| kind.read::<u8>(&other.write(&1u8), "a").unwrap_err().to_string();
        assert!(refusal(Kind { version: 2, ..kind }).contains("format 2"));
        assert!(refusal(Kind { name: "other", ..kind }).contains("not a thing"));
    }
}
