//! Writes which documents of a shard hold each form, a batch of documents at a time.

use std::io::{self, Write};

use crate::file::{ContainerWriter, PackedWriter};
use crate::shard::layout::{self, BatchEnd, DocumentRecord, ListEnd, Posting};
use crate::tally::{OPENING_TOKENS, Tally, Uses};

/// A batch ends with the document that brings it to so many tokens, or so many documents. A larger one
/// would be sorted outside the cache, and smaller ones would each list most of the vocabulary.
const BATCH_TOKENS: usize = 1 << 22;
const BATCH_DOCUMENTS: u32 = 1 << 20;

pub(super) struct PostingsWriter {
    out: PackedWriter,
    written: BatchEnd,
    /// For each form, its uses in the batches that are written.
    counts: Vec<u64>,
    /// Of the open document.
    tally: Tally,
    tokens_in_document: usize,
    /// Of the open batch: each posting with its form, and for each form its postings and its uses.
    unsorted: Vec<(u32, Posting)>,
    sizes: Vec<(u32, u32)>,
    documents: u32,
    tokens: usize,
    sorted: Vec<u32>,
}

impl PostingsWriter {
    pub fn new() -> Self {
        let (written, counts, tally, unsorted, sizes, sorted) = Default::default();
        let out = PackedWriter::new(layout::USES);
        Self {
            out,
            written,
            counts,
            tally,
            tokens_in_document: 0,
            unsorted,
            sizes,
            documents: 0,
            tokens: 0,
            sorted,
        }
    }

    /// Makes room for so many `forms`.
    pub fn grow(&mut self, forms: usize) {
        self.counts.resize(forms, 0);
        self.sizes.resize(forms, (0, 0));
        self.tally.grow(forms);
    }

    /// Adds the next tokens, and the documents that end among them, as counted from the first of them.
    pub fn append(
        &mut self,
        forms: &[u32],
        documents: &[DocumentRecord],
        file: &mut ContainerWriter<impl Write>,
    ) -> io::Result<()> {
        let mut start = 0;
        for end in documents.iter().map(|record| record.end.token as usize) {
            self.add_tokens(&forms[std::mem::replace(&mut start, end)..end]);
            self.end_document();
            if self.tokens >= BATCH_TOKENS || self.documents == BATCH_DOCUMENTS {
                self.end_batch(file)?;
            }
        }
        self.add_tokens(&forms[start..]);
        Ok(())
    }

    pub fn finish(mut self, file: &mut ContainerWriter<impl Write>) -> io::Result<()> {
        self.end_batch(file)?;
        file.append(layout::FORM_COUNTS, &self.counts)?;
        self.out.finish(file)
    }

    fn add_tokens(&mut self, forms: &[u32]) {
        let opening = OPENING_TOKENS.saturating_sub(self.tokens_in_document).min(forms.len());
        self.tally.add(&forms[..opening], opening > 0);
        self.tally.add(&forms[opening..], false);
        self.tokens_in_document += forms.len();
    }

    fn end_document(&mut self) {
        let (sizes, document) = (&mut self.sizes[..], self.documents);
        let mut surplus = Vec::new();
        self.unsorted.extend(self.tally.drain().map(|(form, uses)| {
            let count = (uses.count - 1) % Posting::MOST_USES + 1;
            let size = &mut sizes[form as usize];
            *size = (size.0 + 1 + (uses.count - 1) / Posting::MOST_USES, size.1 + uses.count);
            if count < uses.count {
                surplus.push((form, (uses.count - count) / Posting::MOST_USES));
            }
            (form, Posting::new(document, Uses { count, ..uses }))
        }));
        let full = Posting::new(document, Uses { count: Posting::MOST_USES, opens: false });
        for (form, postings) in surplus {
            self.unsorted.extend(std::iter::repeat_n((form, full), postings as usize));
        }
        self.documents += 1;
        self.tokens += std::mem::take(&mut self.tokens_in_document);
    }

    /// A counting sort by form, which leaves each form's documents in order.
    fn end_batch(&mut self, file: &mut ContainerWriter<impl Write>) -> io::Result<()> {
        let (mut lists, mut end) =
            (vec![ListEnd::default(); self.sizes.len().min(self.unsorted.len()) + 1], 0);
        let mut listed = 0;
        for (form, ((next, uses), count)) in (0..).zip(self.sizes.iter_mut().zip(&mut self.counts)) {
            let size = std::mem::replace(next, end);
            end += size;
            lists[listed] = ListEnd { form, end };
            listed += usize::from(size > 0);
            *count += u64::from(*uses);
        }
        self.sorted.resize(self.unsorted.len(), 0);
        let (sizes, sorted) = (&mut self.sizes[..], &mut self.sorted[..]);
        for (form, posting) in self.unsorted.drain(..) {
            let (next, _) = &mut sizes[form as usize];
            sorted[*next as usize] = posting.0;
            *next += 1;
        }
        sizes.fill((0, 0));
        self.out.append(sorted, file)?;
        file.append(layout::USE_LISTS, &lists[..listed])?;
        self.written.documents += u64::from(std::mem::take(&mut self.documents));
        self.written.lists += listed as u64;
        self.written.postings += u64::from(end);
        self.tokens = 0;
        file.append(layout::USE_BATCHES, &[self.written])
    }
}
