//! The file that holds anything learnt: an annotation model, a classifier, a vectorizer or namesake weights.
//!
//! | Bytes | Content |
//! | --- | --- |
//! | 8 | `LXBMODEL` |
//! | 8 | The XXH3 checksum of all that follows |
//! | 4 | The version of the task's format |
//! | 4 + n | The name of the task |
//! | the rest | One Zstandard frame of the task's values |
//!
//! Numbers are little-endian. The annotation models lay out their values with [`Writer`]: a list or a string is
//! its length, in four bytes, and then its items.

use xxhash_rust::xxh3::xxh3_64;

use crate::{Error, Result};

const MAGIC: &[u8; 8] = b"LXBMODEL";
/// No model unpacks to more.
const LARGEST: u64 = 1 << 32;
/// Models are written once, and higher levels take much longer for little.
const COMPRESSION: i32 = 9;

/// The task that a model is for, and the version of its format.
#[derive(Clone, Copy, Debug)]
pub struct Format {
    /// The task, as `train` names it if it is one of those.
    pub task: &'static str,
    /// The version that is written, which is the latest that can be read.
    pub version: u32,
}

impl Format {
    /// The file that holds these values.
    pub fn pack(self, values: &[u8]) -> Vec<u8> {
        let mut body = Writer::default();
        body.number(self.version);
        body.string(self.task);
        body.0.extend(zstd::bulk::compress(values, COMPRESSION).expect("compressing in memory cannot fail"));
        [MAGIC, &xxh3_64(&body.0).to_le_bytes(), &body.0[..]].concat()
    }

    /// The values in a file, which must be whole, for this task, and no later than this version.
    pub fn unpack(self, file: &[u8]) -> Result<Vec<u8>> {
        let file = file.strip_prefix(MAGIC).ok_or(Error::NotAModel)?;
        let (checksum, body) = file.split_first_chunk().ok_or(Error::Damaged)?;
        require(u64::from_le_bytes(*checksum) == xxh3_64(body))?;
        let mut head = Reader { bytes: body[..body.len().min(256)].to_vec(), at: 0 };
        let (version, task) = (head.number()?, head.string()?);
        if task != self.task {
            return Err(Error::WrongTask { found: task, wanted: self.task });
        } else if version > self.version {
            return Err(Error::Newer(version));
        }
        let frame = &body[head.at..];
        let size = zstd::zstd_safe::get_frame_content_size(frame).ok().flatten();
        let size = size.filter(|&size| size < LARGEST && version > 0).ok_or(Error::Damaged)?;
        zstd::bulk::decompress(frame, size as usize).map_err(|_| Error::Damaged)
    }
}

/// A number that a model can store.
pub trait Number: Copy {
    /// Its size in bytes.
    const SIZE: usize;
    /// Appends its bytes.
    fn write(self, bytes: &mut Vec<u8>);
    /// The number in [`Self::SIZE`] bytes.
    fn read(bytes: &[u8]) -> Self;
}

macro_rules! numbers {
    ($($kind:ty),*) => {$(
        impl Number for $kind {
            const SIZE: usize = size_of::<Self>();
            fn write(self, bytes: &mut Vec<u8>) {
                bytes.extend(self.to_le_bytes());
            }
            #[inline]
            fn read(bytes: &[u8]) -> Self {
                Self::from_le_bytes(bytes.try_into().unwrap_or_default())
            }
        }
    )*};
}
numbers!(u8, i8, u16, u32, u64, f32);

/// Gathers the values of a model.
#[derive(Default)]
pub struct Writer(Vec<u8>);

impl Writer {
    /// Writes one number.
    pub fn number(&mut self, number: impl Number) {
        number.write(&mut self.0);
    }

    /// Writes a list of numbers.
    pub fn numbers<T: Number>(&mut self, numbers: &[T]) {
        self.number(numbers.len() as u32);
        numbers.iter().for_each(|&number| self.number(number));
    }

    /// Writes a string.
    pub fn string(&mut self, string: &str) {
        self.numbers(string.as_bytes());
    }

    /// Writes a list of strings.
    pub fn strings(&mut self, strings: &[impl AsRef<str>]) {
        self.number(strings.len() as u32);
        strings.iter().for_each(|string| self.string(string.as_ref()));
    }

    /// The bytes of the file.
    pub fn finish(self, format: Format) -> Vec<u8> {
        format.pack(&self.0)
    }
}

/// Gives back the values of a model, in the order in which they were written.
pub struct Reader {
    bytes: Vec<u8>,
    at: usize,
}

impl Reader {
    /// Checks and unpacks a file.
    pub fn open(file: &[u8], format: Format) -> Result<Self> {
        Ok(Self { bytes: format.unpack(file)?, at: 0 })
    }

    fn take(&mut self, length: usize) -> Result<&[u8]> {
        let bytes = self.bytes[self.at..].get(..length).ok_or(Error::Damaged)?;
        self.at += length;
        Ok(bytes)
    }

    /// Reads one number.
    pub fn number<T: Number>(&mut self) -> Result<T> {
        self.take(T::SIZE).map(T::read)
    }

    /// Reads a list of numbers.
    pub fn numbers<T: Number>(&mut self) -> Result<Vec<T>> {
        let length = self.number::<u32>()? as usize;
        Ok(self.take(length.saturating_mul(T::SIZE))?.chunks_exact(T::SIZE).map(T::read).collect())
    }

    /// Reads a string.
    pub fn string(&mut self) -> Result<String> {
        String::from_utf8(self.numbers()?).map_err(|_| Error::Damaged)
    }

    /// Reads a list of strings.
    pub fn strings(&mut self) -> Result<Vec<String>> {
        (0..self.number::<u32>()?).map(|_| self.string()).collect()
    }
}

/// Refuses a model whose values do not fit together.
pub fn require(is_sound: bool) -> Result<()> {
    if is_sound { Ok(()) } else { Err(Error::Damaged) }
}
