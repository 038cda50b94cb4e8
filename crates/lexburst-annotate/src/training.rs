//! What the training of every task shares.

use crate::features::Window;
use crate::learner::Examples;
use crate::lexicon::Lexicon;
use crate::word::Casing;
use crate::{Sentence, Unlabelled};

/// What a model learns from.
pub struct Training<'a> {
    /// The annotated texts, each as its sentences.
    pub texts: &'a [Vec<Sentence<'a>>],
    /// Further text, which may be none.
    pub unlabelled: &'a Unlabelled,
    /// The seed of the order of the sentences, and of the features that are dropped.
    pub seed: u64,
    /// Is told how many passes over the texts are done, of how many, and says whether to go on.
    pub proceed: &'a dyn Fn(usize, usize) -> bool,
}

impl<'a> Training<'a> {
    pub(crate) fn sentences(&self) -> impl Iterator<Item = &'a Sentence<'a>> + use<'a> {
        self.texts.iter().flatten()
    }

    /// What all the text, annotated or not, shows of its words.
    pub(crate) fn lexicon(&self) -> Lexicon {
        let mut all = self.unlabelled.clone();
        self.texts.iter().for_each(|text| all.append(&Unlabelled::of(text)));
        all.lexicon()
    }

    /// The examples that `add` makes of each sentence.
    pub(crate) fn examples(
        &self,
        lexicon: &Lexicon,
        mut add: impl FnMut(&Sentence, &mut Window, &mut Examples),
    ) -> Examples {
        let (mut examples, mut words, mut window) = Default::default();
        for text in self.texts {
            let casing = Casing::of(text);
            for sentence in text.iter().filter(|sentence| !sentence.tokens.is_empty()) {
                casing.read(sentence, &mut words);
                Window::read(&mut window, &words, lexicon);
                add(sentence, &mut window, &mut examples);
            }
        }
        examples
    }
}

/// The different values of `items`, in order.
pub(crate) fn distinct<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
    items.collect::<std::collections::BTreeSet<_>>().into_iter().collect()
}

/// The place of `item`, which is one of the values that [`distinct`] gave.
pub(crate) fn place<T: Ord>(values: &[T], item: T) -> usize {
    values.partition_point(|value| *value < item)
}
