//! The options that make a [`lexburst_index::View`].

use lexburst_index::wording::suggestions;
use lexburst_index::{Condition, Layer, NgramSizes, Segmenting, Selection, TermRules, View};
use lexburst_read::values::DateOrder;
use lexburst_read::{Input, read_table, read_terms};
use lexburst_text::{Stemmer, stop_list, stop_list_names};
use serde::Serialize;

use crate::{Context, Corpus, Error, Needs, Result, Source};

/// What counts as a document, and what as a term.
#[derive(clap::Args, Clone, Debug, Default, Serialize)]
pub struct ViewOptions {
    /// Use only documents that meet COND, such as genre=news,reviews or 'year>=1900'
    ///
    /// The tests are = != < <= > >=. Repeat the option for "and". Quote a value that holds a comma. On
    /// a list, = means "contains". 'text~QUERY' keeps the documents (or segments) that have a hit of a
    /// query, as in `kwic`, and !~ those that have none; another field may stand in place of `text`.
    #[arg(long = "where", id = "where", value_name = "COND")]
    #[serde(rename = "where")]
    pub conditions: Vec<Condition>,

    /// Cut documents into pieces: of N tokens, at each paragraph, sentence or line, or before each match of REGEX
    ///
    /// Pieces keep their fields, and gain `parent` and `segment`.
    #[arg(long, value_name = "N|paragraph|REGEX", allow_hyphen_values = true)]
    pub segment: Option<Segmenting>,

    /// What is independent, such as speaker or book; tests keep a unit together [default: the document]
    #[arg(long, value_name = "FIELD")]
    pub unit: Option<String>,

    /// How to read dates such as 03/04/2016, where the rest of the field does not settle it
    #[arg(long, value_name = "ORDER")]
    pub date_order: Option<DateOrder>,

    /// Count Bill and bill as different terms
    #[arg(long)]
    pub keep_case: bool,

    /// Count stems, by a stemmer such as porter, kstem, english or german; none counts words as they are
    #[arg(long, value_name = "NAME")]
    pub stem: Option<Stemmer>,

    /// Count variants as one term, from a table with the columns `variant` and `term`
    ///
    /// A variant may be a phrase. This serves for lemma lists, synonyms and concepts.
    #[arg(long, value_name = "FILE")]
    pub map: Option<Source>,

    /// Leave out the words of a language's stop list, such as english, or of a file
    ///
    /// A file has one term a line, or is a table with a `term` column. A stopped word still takes up its
    /// position. May be repeated. none turns off a command's own default.
    #[arg(long, value_name = "LIST")]
    pub stop: Vec<Source>,

    /// Count only the words and phrases in a file: one a line, or a table with a `term` column
    #[arg(long, value_name = "FILE", conflicts_with = "ngrams")]
    pub terms: Option<Source>,

    /// Count runs of N words, or of a range of lengths such as 1-3
    ///
    /// A run never crosses punctuation, and never starts or ends with a stopped word.
    #[arg(long, value_name = "N")]
    pub ngrams: Option<NgramSizes>,

    /// Count this annotation of each token, in a corpus that has it; see --annotate
    #[arg(long, value_name = "LAYER", default_value = "form")]
    pub layer: Layer,

    /// Count only tokens with one of these part-of-speech tags, or in names of these kinds: PER, ORG, LOC
    #[arg(long, value_name = "TAG,...", value_delimiter = ',')]
    pub pos: Vec<String>,

    /// Count the values of a list field, such as subject headings, instead of the text
    #[arg(long, value_name = "FIELD", conflicts_with_all = ["segment", "ngrams", "layer", "pos", "stem"])]
    pub term_field: Option<String>,
}

impl ViewOptions {
    /// A view of `corpus` on which any analyses with these `needs` can run.
    pub fn view(&self, corpus: &Corpus, needs: &Needs, context: &Context) -> Result<View> {
        corpus.view(&self.selection(), &self.rules(needs, context)?, context)
    }

    /// The first option that is set, of those that say what a term is.
    pub(crate) fn option_for_terms(&self) -> Option<&'static str> {
        let given = [
            ("keep-case", self.keep_case),
            ("stem", self.stem.is_some()),
            ("map", self.map.is_some()),
            ("stop", !self.stop.is_empty()),
            ("terms", self.terms.is_some()),
            ("ngrams", self.ngrams.is_some()),
            ("layer", self.layer != Layer::Form),
            ("pos", !self.pos.is_empty()),
            ("term-field", self.term_field.is_some()),
        ];
        given.into_iter().find_map(|(option, given)| given.then_some(option))
    }

    pub(crate) fn selection(&self) -> Selection {
        Selection {
            conditions: self.conditions.clone(),
            segmenting: self.segment.clone(),
            unit: self.unit.clone(),
            date_order: self.date_order,
        }
    }

    /// Reads the lists that the options name.
    pub(crate) fn rules(&self, needs: &Needs, context: &Context) -> Result<TermRules> {
        if needs.positions && self.term_field.is_some() {
            return Err(Error::Usage(
                "this analysis needs the positions of words, so it cannot use --term-field".into(),
            ));
        }
        if needs.no_terms && (self.terms.is_some() || !self.ngrams.unwrap_or_default().single_words()) {
            return Err(Error::Usage(
                "--terms and --ngrams have no effect on a query; use --query alone".into(),
            ));
        } else if needs.no_terms && !self.stop.is_empty() {
            context.note("--stop changes nothing here: a query finds stopped words too");
        }
        let stemmer = self.stem.filter(|&stemmer| stemmer != Stemmer::NONE);
        let has_language =
            stemmer.is_some() || self.stop.iter().any(|list| stop_list(&list.to_string()).is_some());
        if has_language && matches!(self.layer, Layer::Upos | Layer::Xpos) {
            return Err(Error::Usage(
                "tags are not words, so a language's stemmer or stop list cannot apply to this --layer"
                    .into(),
            ));
        }
        if self.layer.has_spans() && self.ngrams.is_some_and(|sizes| !sizes.single_words()) {
            return Err(Error::Usage(
                "the terms of this --layer are phrases already; leave out --ngrams".into(),
            ));
        }
        if let (Some(cause), Some(_)) = (needs.refuses_units, &self.unit) {
            return Err(Error::Usage(format!("--unit has no effect here; {cause}")));
        }
        let mut rules = TermRules {
            keep_case: self.keep_case,
            stemmer,
            map: self.map.as_ref().map(|source| read_map(source, context)).transpose()?.unwrap_or_default(),
            only: self
                .terms
                .as_ref()
                .map(|source| Ok::<_, Error>(read_terms(&context.files.resolve(source)?)?))
                .transpose()?,
            named: needs.named.to_vec(),
            ngrams: self.ngrams.unwrap_or_default(),
            min_count: needs.min_count,
            memory: context.memory,
            layer: self.layer,
            tags: self.pos.clone(),
            term_field: self.term_field.clone(),
            no_terms: needs.no_terms,
            words_only: needs.words_only,
            ..TermRules::default()
        };
        if let Some(list) = self.terms.as_ref().filter(|_| rules.only.as_ref().is_some_and(Vec::is_empty)) {
            return Err(Error::Unsuitable(format!("{list} lists no terms")));
        }
        for source in self.stop.iter().filter(|&list| *list != "none".into()) {
            match stop_list(&source.to_string()) {
                Some(words) => rules.stop_words.extend(words.iter().map(|&word| word.to_owned())),
                None => rules.stop_terms.extend(read_stop_file(source, context)?),
            }
        }
        Ok(rules)
    }
}

fn read_stop_file(source: &Source, context: &Context) -> Result<Vec<String>> {
    match context.files.resolve(source)? {
        Input::Path(path) if !path.exists() => {
            let near = suggestions(&source.to_string(), stop_list_names().map(str::to_owned));
            Err(Error::Unsuitable(format!(
                "--stop {source} is neither a file nor a language with a stop list; {near}"
            )))
        }
        input => Ok(read_terms(&input)?),
    }
}

fn read_map(source: &Source, context: &Context) -> Result<Vec<(String, String)>> {
    let table = read_table(&context.files.resolve(source)?, &["variant"])?;
    let [variant, term] =
        [("variant", 0), ("term", 1)].map(|(name, place)| table.column(name).unwrap_or(place));
    let pair = |row: &lexburst_read::Row| match [variant, term]
        .map(|n| row.cells.get(n).filter(|cell| !cell.is_empty()))
    {
        [Some(variant), Some(term)] => Ok((variant.clone(), term.clone())),
        _ => Err(Error::Unsuitable(format!("{source}, line {}: expected a variant and its term", row.line))),
    };
    table.rows.iter().map(pair).collect()
}
