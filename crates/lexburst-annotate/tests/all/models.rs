use lexburst_annotate::model_file::{Format, Reader, Writer};
use lexburst_annotate::{Error, Finder, Spans, Tagger};

const TAGGER: &[u8] = include_bytes!("../data/tagger-1.model");

#[test]
fn any_changed_or_missing_byte_is_refused() {
    assert!(Tagger::from_bytes(TAGGER).is_ok());
    for at in 0..TAGGER.len() {
        let mut changed = TAGGER.to_vec();
        changed[at] ^= 1;
        assert!(Tagger::from_bytes(&changed).is_err() && Tagger::from_bytes(&TAGGER[..at]).is_err(), "{at}");
    }
}

#[test]
fn a_model_of_another_task_or_a_later_format_says_so() {
    let wrong = Error::WrongTask { found: "tagger".into(), wanted: "chunker" };
    assert_eq!(Finder::from_bytes(Spans::Chunks, TAGGER).err(), Some(wrong));
    let later = Writer::default().finish(Format { task: "tagger", version: 2 });
    assert_eq!(Tagger::from_bytes(&later).err(), Some(Error::Newer(2)));
}

/// A checksum does not show that what was written made sense.
#[test]
fn wrong_values_under_a_right_checksum_cause_no_panic() {
    let format = Format { task: "tagger", version: 1 };
    let mut reader = Reader::open(TAGGER, format).unwrap();
    let values: Vec<u8> = std::iter::from_fn(|| reader.number().ok()).collect();
    let mut refused = 0;
    for at in (0..values.len()).step_by(values.len() / 1000 + 1) {
        let mut writer = Writer::default();
        values
            .iter()
            .enumerate()
            .for_each(|(own, &byte)| writer.number(if own == at { !byte } else { byte }));
        match Tagger::from_bytes(&writer.finish(format)) {
            Ok(tagger) => {
                let pipeline = lexburst_annotate::Pipeline { tagger: Some(tagger), ..Default::default() };
                let layers = lexburst_annotate::Layers { lemmas: true, ..lexburst_annotate::Layers::TAGS };
                assert_eq!(pipeline.annotate("la hundoj vidas katon", layers)[0].tokens.len(), 4);
            }
            Err(_) => refused += 1,
        }
    }
    assert!(refused > 0);
}
