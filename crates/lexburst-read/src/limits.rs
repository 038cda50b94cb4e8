//! Sizes past which input is refused. `docs/limits.md` lists them for users.

/// Bytes in one record, or in one text file.
pub const RECORD_BYTES: usize = 1 << 30;
/// Levels of objects and arrays in a JSON record.
pub const NESTING: usize = 32;
/// Levels of elements in a web page or an office document.
pub const MARKUP_NESTING: usize = 5000;
/// Levels of elements in a record of XML or SGML, which is held as a tree.
pub const TREE_NESTING: usize = 256;
/// Parts of a mail message, each of which may be inside the last.
pub const MAIL_PARTS: usize = 1000;
/// Levels of archives.
pub const ARCHIVE_NESTING: usize = 8;
/// Fields in one record.
pub const FIELDS: usize = 10_000;
/// Bytes in a name that many values repeat: a nested field's with its parents', a sheet's, or a path in an archive.
pub const NAME_BYTES: usize = 1000;
/// Cells that a side table may have, counting the empty ones, however small its file is.
pub const FREE_TABLE_CELLS: usize = 10_000_000;
/// Past that, how many for each byte of the file.
pub const TABLE_CELLS_A_BYTE: usize = 10;
/// Bytes that a compressed file may unpack to, however small it is.
pub const FREELY_UNPACKED_BYTES: u64 = 256 << 20;
/// Past that, how many times its packed size. Real text unpacks to under ten times.
pub const UNPACKING_RATIO: u64 = 500;
