//! Files to a stream of documents.
//!
//! [`read`] lists the files and cuts them into [`Batch`]es of whole records, which is cheap and serial.
//! [`Batch::parse`] does the rest, on any thread. Fields stay as written until [`values`] types them.
//!
//! ```
//! use lexburst_read::{Input, ReadOptions, read};
//!
//! let bytes = b"Id;Text\r\na;Hello\r\n".as_slice().into();
//! for batch in read(&[Input::Bytes { name: "notes.csv".into(), bytes }], &ReadOptions::default())? {
//!     let documents = batch?.parse()?.documents;
//!     assert_eq!((&*documents[0].id, &*documents[0].text), ("a", "Hello"));
//! }
//! # Ok::<(), lexburst_read::Error>(())
//! ```

mod batches;
mod boilerplate;
mod decode;
mod document;
mod error;
mod extras;
mod formats;
mod guard;
mod layout;
mod limits;
mod lists;
mod marks;
mod member;
mod notes;
mod options;
mod prose;
mod record;
pub mod retrieval;
mod slice;
mod source;
mod stream;
mod table;
mod unpack;
pub mod values;
mod walk;
mod whole;

pub use batches::{Batch, Batches, Parsed, read};
pub use document::{Cell, Document, Tokenised, field_name};
pub use error::{BadRecord, Cause, Error};
pub use extras::{Extras, IdPattern};
pub use formats::InputFormat;
#[cfg(feature = "arrow")]
pub use formats::frame::Frame;
pub use lists::{Row, Table, read_table, read_table_start, read_terms};
pub use marks::{Annotations, Annotator, Marks};
pub use options::ReadOptions;
pub use source::Input;
pub use walk::INDEX_MANIFEST;
pub use whole::read_texts;
