//! What was learnt, as a file: a magic string, a format version (4 bytes), an XXH3 checksum (8 bytes, both
//! little-endian) of the rest, and the value in the `postcard` encoding.

use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::xxh3_64;

use crate::{Error, Result};

/// One kind of stored value.
pub(crate) struct Kind {
    /// What messages call it. The magic string is made from this.
    pub name: &'static str,
    pub version: u32,
}

impl Kind {
    fn magic(&self) -> Vec<u8> {
        format!("lexburst {}\0", self.name).into_bytes()
    }

    pub fn write(&self, value: &impl Serialize) -> Vec<u8> {
        let body = postcard::to_allocvec(value).expect("stored values have no maps of unknown length");
        [&self.magic()[..], &self.version.to_le_bytes(), &xxh3_64(&body).to_le_bytes(), &body].concat()
    }

    /// Reads a value, or any first part of one. `file` names it in errors.
    pub fn read<T: DeserializeOwned>(&self, bytes: &[u8], file: &str) -> Result<T> {
        let name = self.name;
        let Some(rest) = bytes.strip_prefix(&self.magic()[..]) else {
            return Err(Error::Unsuitable(format!("{file} is not a {name} that lexburst saved")));
        };
        let (version, rest) = rest.split_first_chunk().ok_or_else(|| self.damaged(file))?;
        let version = u32::from_le_bytes(*version);
        if version > self.version {
            return Err(Error::Unsuitable(format!(
                "{file} is a {name} of format {version}, and this lexburst reads up to {}; use a newer one",
                self.version
            )));
        }
        let (checksum, body) = rest.split_first_chunk().ok_or_else(|| self.damaged(file))?;
        if version == 0 || u64::from_le_bytes(*checksum) != xxh3_64(body) {
            return Err(self.damaged(file));
        }
        postcard::from_bytes(body).map_err(|_| self.damaged(file))
    }

    pub fn damaged(&self, file: &str) -> Error {
        Error::Unsuitable(format!("{file} is damaged or cut short; save the {} again", self.name))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_changed_or_missing_byte_is_refused() {
        let kind = Kind { name: "thing", version: 1 };
        let bytes = kind.write(&vec![1.5f32, 2.0]);
        assert_eq!(kind.read::<Vec<f32>>(&bytes, "a").unwrap(), [1.5, 2.0]);
        for at in 0..bytes.len() {
            let mut changed = bytes.clone();
            changed[at] ^= 1;
            assert!([&changed[..], &bytes[..at]].iter().all(|bad| kind.read::<Vec<f32>>(bad, "a").is_err()));
        }
        let newer = Kind { version: 2, ..kind }.write(&1u8);
        assert!(kind.read::<u8>(&newer, "a").unwrap_err().to_string().contains("format 2"));
    }
}
