//! What the fuzzer has found.

use super::{MEBIBYTES, sealed};
use crate::support::{Scratch, in_repository};

#[test]
fn an_index_that_claims_more_documents_or_tokens_than_it_holds_is_damaged() {
    let saved = std::fs::read(in_repository("crates/lexburst-index/tests/data/format-1.lxb")).unwrap();
    for (name, claim) in [("documents", u64::from(u32::MAX)), ("tokens", 1 << 60)] {
        let mut directory = sealed::directory(&saved);
        directory["description"][name] = claim.into();
        let scratch = Scratch::new();
        scratch.write("a.lxb", sealed::with_directory(saved.clone(), directory.to_string().as_bytes()));
        scratch.run_capped(&["freq", "a.lxb"], MEBIBYTES).fails(1, &["a.lxb", "does not fit"]);
    }
}
