# Made from the options: see docs/development.md.

from collections.abc import Iterable
from typing import Literal, TypedDict

from typing_extensions import Unpack

from lexburst._result import Result
from lexburst._types import Data, Documents, Path

class MachineOptions(TypedDict, total=False):
    seed: int | None
    memory: str | float | None
    threads: int | None

class ViewOptions(TypedDict, total=False):
    where: str | Iterable[str] | None
    segment: str | float | None
    unit: str | None
    date_order: Literal["dmy", "mdy", "ymd"] | None
    keep_case: bool | None
    stem: str | None
    map: Data | None
    stop: Data | None
    terms: Data | None
    ngrams: int | str | tuple[int, int] | None
    layer: Literal["form", "lemma", "upos", "xpos", "phrase", "entity"] | None
    pos: str | Iterable[str] | None
    term_field: str | None
    seed: int | None
    memory: str | float | None
    threads: int | None

class CorpusOptions(TypedDict, total=False):
    text_field: str | Iterable[str] | None
    id_field: str | None
    record: str | float | Iterable[str | float] | None
    encoding: str | None
    input_format: Literal["text", "json", "jsonl", "csv", "tsv", "xlsx", "parquet", "pdf", "docx", "epub", "conllu", "vertical", "xml", "sgml", "smart", "medline", "ris", "mbox", "html", "markdown"] | None
    skip_bad: bool | None
    keep_boilerplate: bool | None
    id_pattern: str | None
    meta: Data | None
    meta_key: str | None
    list_field: str | Iterable[str] | None
    tokenizer: Literal["words", "letters", "whitespace"] | None
    annotate: bool | None
    annotate_with: Data | None
    dedupe: Literal["id", "text"] | None
    seed: int | None
    memory: str | float | None
    threads: int | None

class IndexOptions(TypedDict, total=False):
    add: bool | None
    shard_size: str | float | None
    text_field: str | Iterable[str] | None
    id_field: str | None
    record: str | float | Iterable[str | float] | None
    encoding: str | None
    input_format: Literal["text", "json", "jsonl", "csv", "tsv", "xlsx", "parquet", "pdf", "docx", "epub", "conllu", "vertical", "xml", "sgml", "smart", "medline", "ris", "mbox", "html", "markdown"] | None
    skip_bad: bool | None
    keep_boilerplate: bool | None
    id_pattern: str | None
    meta: Data | None
    meta_key: str | None
    list_field: str | Iterable[str] | None
    tokenizer: Literal["words", "letters", "whitespace"] | None
    annotate: bool | None
    annotate_with: Data | None
    dedupe: Literal["id", "text"] | None
    seed: int | None
    memory: str | float | None
    threads: int | None

class ReportOptions(TypedDict, total=False):
    title: str | None
    by: str | Iterable[str] | None
    date: str | None
    top: int | None
    where: str | Iterable[str] | None
    segment: str | float | None
    unit: str | None
    date_order: Literal["dmy", "mdy", "ymd"] | None
    keep_case: bool | None
    stem: str | None
    map: Data | None
    stop: Data | None
    terms: Data | None
    ngrams: int | str | tuple[int, int] | None
    layer: Literal["form", "lemma", "upos", "xpos", "phrase", "entity"] | None
    pos: str | Iterable[str] | None
    term_field: str | None
    seed: int | None
    memory: str | float | None
    threads: int | None

class ServeOptions(TypedDict, total=False):
    port: int | None
    no_open: bool | None
    text_field: str | Iterable[str] | None
    id_field: str | None
    record: str | float | Iterable[str | float] | None
    encoding: str | None
    input_format: Literal["text", "json", "jsonl", "csv", "tsv", "xlsx", "parquet", "pdf", "docx", "epub", "conllu", "vertical", "xml", "sgml", "smart", "medline", "ris", "mbox", "html", "markdown"] | None
    skip_bad: bool | None
    keep_boilerplate: bool | None
    id_pattern: str | None
    meta: Data | None
    meta_key: str | None
    list_field: str | Iterable[str] | None
    tokenizer: Literal["words", "letters", "whitespace"] | None
    annotate: bool | None
    annotate_with: Data | None
    dedupe: Literal["id", "text"] | None
    seed: int | None
    memory: str | float | None
    threads: int | None

class SimulateOptions(TypedDict, total=False):
    tokens: int | str | None
    documents: int | None
    types: int | None
    p_between: float | None
    gap_between: int | None
    gap_within: int | None
    truth: Path | None
    seed: int | None
    memory: str | float | None
    threads: int | None

class Commands:
    def burstiness(
        self,
        *,
        prior: Literal["log-uniform", "uniform"] = 'log-uniform',
        term: str | Iterable[str] | None = None,
        min_count: int = 5,
        top: int | None = None,
        by: str | None = None,
        no_pooling: bool = False,
        plot: Path | bool | None = None,
        output: Path | None = None,
        format: Literal["table", "tsv", "csv", "jsonl", "parquet", "xlsx"] | None = None,
        **options: Unpack[ViewOptions],
    ) -> Result:
        r"""Measure how much each word comes in bursts

        Fits Sarkar's model to the gaps between the uses of each term: a gap is either long, between bursts,
        or short, within one. Words that carry a subject come in bursts; words that any text could use do
        not. Rows start with the words that burst most surely and most often. With `by`, a small group
        borrows strength from the other groups that use the term, and is compared with them.

        Parameters
        ----------
        prior
            The prior of the rate within a burst
            log-uniform: Uniform in the logarithm: every scale of burst is as likely as another
            uniform: Uniform, as Sarkar had it, which expects bursts to be a few tokens long
        term
            Show only this word or phrase, however rare; may be repeated
        min_count
            Leave out terms that occur fewer than N times
        top
            Show only the first N rows (of each group)
        by
            Give one result for each value of FIELD
        no_pooling
            With `by`, fit each group alone, so that none borrows strength from the others
        plot
            Draw each term's gap between bursts against its gap within them, as SVG or PNG
            True draws it without saving it; see `Result.figure`.
        output
            Write every row to FILE, in the format that its extension names
        """

    def bursts(
        self,
        *,
        prior: Literal["log-uniform", "uniform"] = 'log-uniform',
        min_probability: float = 0.5,
        term: str | Iterable[str] | None = None,
        min_count: int = 5,
        top: int | None = None,
        by: str | None = None,
        show: str | Iterable[str] | None = None,
        plot: Path | bool | None = None,
        output: Path | None = None,
        format: Literal["table", "tsv", "csv", "jsonl", "parquet", "xlsx"] | None = None,
        **options: Unpack[ViewOptions],
    ) -> Result:
        r"""Find the passages in which words burst

        Fits the gap model of `burstiness`, and asks of each gap how probable it is that it lies within a
        burst. A passage is a run of such gaps, and the strongest come first. With no `term`, it covers the
        words that plainly burst and are otherwise long absent, which makes a map of what a book is about,
        where. For bursts in time, use `events`.

        Parameters
        ----------
        prior
            The prior of the rate within a burst
            log-uniform: Uniform in the logarithm: every scale of burst is as likely as another
            uniform: Uniform, as Sarkar had it, which expects bursts to be a few tokens long
        min_probability
            How probable it must be that a gap lies within a burst, for a passage to go on
        term
            Show only this word or phrase, however rare; may be repeated
        min_count
            Leave out terms that occur fewer than N times
        top
            Show only the first N rows (of each group)
        by
            Give one result for each value of FIELD
        show
            Add a column for each of these fields of the document
        plot
            Draw the passages of the first terms along the text, as SVG or PNG
            True draws it without saving it; see `Result.figure`.
        output
            Write every row to FILE, in the format that its extension names
        """

    def distributions(
        self,
        *,
        model: Literal["binomial", "poisson", "two-poisson", "three-poisson", "two-rate", "three-rate", "negative-binomial", "katz-two", "katz-three", "zero-inflated-binomial", "zero-inflated-poisson", "zero-inflated-negative-binomial", "beta-binomial", "learnt"] | Iterable[Literal["binomial", "poisson", "two-poisson", "three-poisson", "two-rate", "three-rate", "negative-binomial", "katz-two", "katz-three", "zero-inflated-binomial", "zero-inflated-poisson", "zero-inflated-negative-binomial", "beta-binomial", "learnt"]] | None = None,
        term: str | Iterable[str] | None = None,
        min_count: int = 5,
        top: int | None = None,
        by: str | None = None,
        plot: Path | bool | None = None,
        output: Path | None = None,
        format: Literal["table", "tsv", "csv", "jsonl", "parquet", "xlsx"] | None = None,
        **options: Unpack[ViewOptions],
    ) -> Result:
        r"""Fit and rank models of how often a word occurs in a document

        Fits the binomial, the Poisson and twelve models that allow for bursts to each term's counts in the
        documents (or, with `unit`, the units). Terms run from the commonest, each with its best model
        first. Where in a document the uses fall plays no part: for that, see burstiness.

        Parameters
        ----------
        model
            Fit only these models, not all; may be repeated, or a list with commas
            binomial: Every token has the same chance of being the term
            poisson: One rate for all documents
            two-poisson: Two classes of document, each with its mean count; ignores length
            three-poisson: Three such classes; ignores length
            two-rate: Two classes of document, each with its rate for a token (Sarkar's listing B.1)
            three-rate: Three such classes
            negative-binomial: A rate that varies between documents, by a gamma distribution
            katz-two: Katz's mixture: one chance of a first use, and one of each repeat; ignores length
            katz-three: Katz's mixture with a separate chance of the second use; ignores length
            zero-inflated-binomial: Binomial, but some documents cannot hold the term
            zero-inflated-poisson: Poisson, but some documents cannot hold the term
            zero-inflated-negative-binomial: Negative binomial, but some documents cannot hold the term
            beta-binomial: A chance that varies between documents, by a beta distribution
            learnt: Teevan and Karger's exponential family, whose shape is learnt from all the terms
        term
            Show only this word or phrase, however rare; may be repeated
        min_count
            Leave out terms that occur fewer than N times
        top
            Show only the first N rows (of each group)
        by
            Give one result for each value of FIELD
        plot
            Draw for the first or the named terms, the documents observed and expected with each count, as
            SVG or PNG
            True draws it without saving it; see `Result.figure`.
        output
            Write every row to FILE, in the format that its extension names
        """

    def posterior(
        self,
        term: str | Iterable[str],
        *,
        table: Literal["summary", "draws"] = 'summary',
        prior: Literal["log-uniform", "uniform"] = 'log-uniform',
        sampler: Literal["independence", "gibbs"] = 'independence',
        chains: int = 4,
        draws: int = 6000,
        burn_in: int = 1000,
        by: str | None = None,
        plot: Path | bool | None = None,
        output: Path | None = None,
        format: Literal["table", "tsv", "csv", "jsonl", "parquet", "xlsx"] | None = None,
        **options: Unpack[ViewOptions],
    ) -> Result:
        r"""Show all that the gap model knows of a word, and how surely

        Draws many plausible values of the gap model's parameters for each term, and sums them up. p is the
        chance that the next use is not part of the same burst. rate_between and rate_within are uses per
        token, between bursts and within one. With `by`, each group is fitted alone. To compare many words,
        use burstiness.

        Parameters
        ----------
        term
            The word or phrase to study; may be repeated
        table
            Which table to give
            summary: One row for each term and parameter
            draws: One row for each draw, to save with `output` and study elsewhere
        prior
            The prior of the rate within a burst
            log-uniform: Uniform in the logarithm: every scale of burst is as likely as another
            uniform: Uniform, as Sarkar had it, which expects bursts to be a few tokens long
        sampler
            How to draw from the posterior
            independence: Metropolis-Hastings from a map of the whole posterior: fast, with nearly
            independent draws
            gibbs: Gibbs sampling with data augmentation, as Sarkar had it: slow for common words
        chains
            Run N chains, each from a start of its own
        draws
            Keep N draws from each chain
        burn_in
            Discard N draws at the start of each chain
        by
            Give one result for each value of FIELD
        plot
            Draw each parameter's history, running quantiles, density and autocorrelation, and the observed
            gaps against the model, as SVG or PNG
            True draws it without saving it; see `Result.figure`.
        output
            Write every row to FILE, in the format that its extension names
        """

    def keywords(
        self,
        *,
        target: str | Iterable[str] | None = None,
        reference: str | Iterable[str] | None = None,
        against: Documents | None = None,
        frequencies: Data | None = None,
        list_tokens: int | None = None,
        test: Literal["permutation", "binomial", "inter-arrival", "weibull", "bootstrap", "two-sample-bootstrap", "g2", "chi2", "welch", "mann-whitney"] = 'permutation',
        term: str | Iterable[str] | None = None,
        min_count: int = 5,
        top: int | None = None,
        by: str | None = None,
        plot: Path | bool | None = None,
        output: Path | None = None,
        format: Literal["table", "tsv", "csv", "jsonl", "parquet", "xlsx"] | None = None,
        **options: Unpack[ViewOptions],
    ) -> Result:
        r"""Find the words that set some documents apart from others

        Tests each term's frequency in a target against a reference: the rest of the corpus, the documents
        that meet a condition, another corpus or a frequency list. `by` sets each group against the rest or,
        with `target`, compares within each group. The default test moves whole documents between the sides,
        so a word that one text repeats does not count as a keyword. If documents share a speaker, author or
        book, name that field with `unit`.

        Parameters
        ----------
        target
            The documents whose keywords are sought, such as genre=news; repeat for "and"
        reference
            The documents to compare them with [default: the rest]
        against
            Compare with another corpus; repeat to read several files as one corpus
            A file that has the shape of a frequency list is read as one.
        frequencies
            Compare with a frequency list
            A list has a word and its count on each line. In a wider table, name the columns `term` and
            `count`.
        list_tokens
            How many tokens a frequency list was counted from [default: worked out from the list]
        test
            The test of significance; `calibrate` shows how often each errs on your corpus
            permutation: Permutes whole units; holds its error rate
            binomial: Independent tokens at the reference's rate; one-sided
            inter-arrival: Texts built from the reference's gaps between occurrences; one-sided
            weibull: Texts built from a Weibull fit to those gaps; one-sided
            bootstrap: Resamples the reference's units; one-sided
            two-sample-bootstrap: Resamples the units of both sides
            g2: Log-likelihood ratio; assumes independent tokens
            chi2: Pearson's chi-squared; assumes independent tokens
            welch: Welch's t on the units' relative frequencies
            mann-whitney: Rank-sum test on the units' relative frequencies
        term
            Show only this word or phrase, however rare; may be repeated
        min_count
            Leave out terms that occur fewer than N times
        top
            Show only the first N rows (of each group)
        by
            Give one result for each value of FIELD
        plot
            Draw the top words' rates in every document of both sides, as SVG or PNG
            True draws it without saving it; see `Result.figure`.
        output
            Write every row to FILE, in the format that its extension names
        """

    def calibrate(
        self,
        *,
        test: Literal["permutation", "binomial", "inter-arrival", "weibull", "bootstrap", "two-sample-bootstrap", "g2", "chi2", "welch", "mann-whitney"] | Iterable[Literal["permutation", "binomial", "inter-arrival", "weibull", "bootstrap", "two-sample-bootstrap", "g2", "chi2", "welch", "mann-whitney"]] | None = None,
        alpha: float | Iterable[float] = [0.05, 0.01, 0.001],
        splits: int = 20,
        target_share: float = 0.5,
        min_count: int = 20,
        by: str | None = None,
        plot: Path | bool | None = None,
        output: Path | None = None,
        format: Literal["table", "tsv", "csv", "jsonl", "parquet", "xlsx"] | None = None,
        **options: Unpack[ViewOptions],
    ) -> Result:
        r"""Show how often each keyword test errs on your corpus

        Splits the documents (or units) at random, many times, and runs each test of `keywords`. The sides
        differ only by chance, so every find is false: a sound test calls at most a share alpha of the terms
        significant, and seldom makes a discovery.

        Parameters
        ----------
        test
            Try only this test; may be repeated [default: all, and those that resample on a sample of the
            terms]
            permutation: Permutes whole units; holds its error rate
            binomial: Independent tokens at the reference's rate; one-sided
            inter-arrival: Texts built from the reference's gaps between occurrences; one-sided
            weibull: Texts built from a Weibull fit to those gaps; one-sided
            bootstrap: Resamples the reference's units; one-sided
            two-sample-bootstrap: Resamples the units of both sides
            g2: Log-likelihood ratio; assumes independent tokens
            chi2: Pearson's chi-squared; assumes independent tokens
            welch: Welch's t on the units' relative frequencies
            mann-whitney: Rank-sum test on the units' relative frequencies
        alpha
            The levels of significance to report
        splits
            How many times to split the corpus
        target_share
            The share of documents on the target's side; match it to the comparison that you mean to make
        min_count
            Leave out terms that occur fewer than N times
        by
            Give one result for each value of FIELD
        plot
            Draw each test's p-values against the diagonal, as SVG or PNG
            True draws it without saving it; see `Result.figure`.
        output
            Write every row to FILE, in the format that its extension names
        """

    def threshold(
        self,
        length: int,
        *,
        alpha: float = 0.05,
        test: Literal["permutation", "binomial", "inter-arrival", "weibull", "bootstrap", "two-sample-bootstrap", "g2", "chi2", "welch", "mann-whitney"] | Iterable[Literal["permutation", "binomial", "inter-arrival", "weibull", "bootstrap", "two-sample-bootstrap", "g2", "chi2", "welch", "mann-whitney"]] | None = None,
        term: str | Iterable[str] | None = None,
        min_count: int = 20,
        top: int | None = None,
        by: str | None = None,
        output: Path | None = None,
        format: Literal["table", "tsv", "csv", "jsonl", "parquet", "xlsx"] | None = None,
        **options: Unpack[ViewOptions],
    ) -> Result:
        r"""Find the count at which a word becomes significant in a text

        With the corpus as the reference, gives the least number of uses that each test of `keywords` would
        call significantly many in one new text. Tests that know of bursts ask far more of a bursty word.
        The commonest terms come first.

        Parameters
        ----------
        length
            The length of the text, in tokens
        alpha
            The level of significance
        test
            Use only this test; may be repeated [default: all]
            permutation: Permutes whole units; holds its error rate
            binomial: Independent tokens at the reference's rate; one-sided
            inter-arrival: Texts built from the reference's gaps between occurrences; one-sided
            weibull: Texts built from a Weibull fit to those gaps; one-sided
            bootstrap: Resamples the reference's units; one-sided
            two-sample-bootstrap: Resamples the units of both sides
            g2: Log-likelihood ratio; assumes independent tokens
            chi2: Pearson's chi-squared; assumes independent tokens
            welch: Welch's t on the units' relative frequencies
            mann-whitney: Rank-sum test on the units' relative frequencies
        term
            Show only this word or phrase, however rare; may be repeated
        min_count
            Leave out terms that occur fewer than N times
        top
            Show only the first N rows (of each group)
        by
            Give one result for each value of FIELD
        output
            Write every row to FILE, in the format that its extension names
        """

    def events(
        self,
        *,
        date: str | None = None,
        period: Literal["day", "week", "month", "year"] | None = None,
        method: Literal["scan", "kleinberg", "kleinberg-batched", "lappas", "permutation", "binomial", "inter-arrival", "weibull", "bootstrap", "two-sample-bootstrap", "g2", "chi2", "welch", "mann-whitney"] = 'scan',
        alpha: float | None = None,
        longest: int | None = None,
        s: float | None = None,
        gamma: float | None = None,
        levels: str | float | None = None,
        clock: Literal["calendar", "text"] | None = None,
        term: str | Iterable[str] | None = None,
        min_count: int = 5,
        top: int | None = None,
        by: str | None = None,
        plot: Path | bool | None = None,
        output: Path | None = None,
        format: Literal["table", "tsv", "csv", "jsonl", "parquet", "xlsx"] | None = None,
        **options: Unpack[ViewOptions],
    ) -> Result:
        r"""Find what happened when: the dates on which words burst

        Finds the intervals in which a term is taken up by more documents than chance allows, and is used at
        least twice as much as at other times. A busy day is not an event, nor is one document that repeats
        a word, nor a slow change of habit. Terms that burst in the same documents share an episode. To
        compare two stretches of time that you choose, use `keywords`.

        Parameters
        ----------
        date
            The field with each document's date, year or time stamp [default: the obvious one]
        period
            The step of time; weeks start on Monday [default: to suit the dates]
        method
            How to find events
            scan: Searches intervals of any length; holds its error rate
            kleinberg: Nested bursts in the gaps between documents that hold the term
            kleinberg-batched: Bursts in each period's share of such documents
            lappas: Stretches with more than their share of the term
            permutation: That keyword test, of each period against the rest
            binomial: That keyword test, of each period against the rest
            inter-arrival: That keyword test, of each period against the rest
            weibull: That keyword test, of each period against the rest
            bootstrap: That keyword test, of each period against the rest
            two-sample-bootstrap: That keyword test, of each period against the rest
            g2: That keyword test, of each period against the rest
            chi2: That keyword test, of each period against the rest
            welch: That keyword test, of each period against the rest
            mann-whitney: That keyword test, of each period against the rest
        alpha
            Show events whose q-value is at most A; 1 shows every candidate [default: 0.05]
        longest
            The most periods that one event can last [default: a tenth of them; in a short series, up to a
            third]
        s
            Kleinberg: how many times as fast each level is as the one below [default: 2]
        gamma
            Kleinberg: the cost of rising a level; higher gives fewer bursts [default: 1]
        levels
            Kleinberg: the highest level [default: no limit; 1 for kleinberg-batched]
        clock
            Kleinberg: what gaps are measured in [default: calendar]
            calendar: Time, as Kleinberg has it: a busy day is a burst of every word
            text: Tokens written: busy and missing days make no difference
        term
            Show only this word or phrase, however rare; may be repeated
        min_count
            Leave out terms that occur fewer than N times
        top
            Show only the first N rows (of each group)
        by
            Give one result for each value of FIELD
        plot
            Draw the time line of the episodes, or of each `term`, as SVG or PNG
            True draws it without saving it; see `Result.figure`.
        output
            Write every row to FILE, in the format that its extension names
        """

    def describe(
        self,
        *,
        table: Literal["summary", "terms", "growth"] = 'summary',
        top: int | None = None,
        lengths: int | Iterable[int] | None = None,
        by: str | None = None,
        plot: Path | bool | None = None,
        output: Path | None = None,
        format: Literal["table", "tsv", "csv", "jsonl", "parquet", "xlsx"] | None = None,
        **options: Unpack[ViewOptions],
    ) -> Result:
        r"""Sum up a corpus: its size, documents and vocabulary

        A first look, after Sarkar, that shows whether a corpus is what it should be. Its commonest terms
        should be function words, and counts should fall with rank as Zipf's law says, with a slope near -1.
        Tokens per type (Sarkar's "type-to-token ratio") grows with length, so compare corpora at one
        length. The laws are fitted to log counts by least squares, with every tenfold stretch of ranks
        weighing the same. For a word list with dispersion, use freq.

        Parameters
        ----------
        table
            Which table to give
            summary: One row for the corpus, or for each group
            terms: The terms by rank, with the count that each law gives them
            growth: Types, and tokens per type, at growing lengths
        top
            With `table` terms, show only the first N terms (of each group)
        lengths
            With `table` growth, the lengths in tokens [default: from 100 to the whole corpus]
        by
            Give one result for each value of FIELD
        plot
            Draw count against rank with the three laws, and tokens per type against length, as SVG or PNG
            True draws it without saving it; see `Result.figure`.
        output
            Write every row to FILE, in the format that its extension names
        """

    def freq(
        self,
        *,
        term: str | Iterable[str] | None = None,
        min_count: int = 1,
        top: int | None = None,
        by: str | None = None,
        plot: Path | bool | None = None,
        output: Path | None = None,
        format: Literal["table", "tsv", "csv", "jsonl", "parquet", "xlsx"] | None = None,
        **options: Unpack[ViewOptions],
    ) -> Result:
        r"""List the words by frequency, with how evenly each is spread

        A word may owe a high count to one long text, so each count comes with measures of dispersion. These
        compare the parts of the corpus, and allow for their lengths. The parts are the documents, or the
        pieces that `segment` makes, or the values of `unit`. The list can be edited and given to `stop`,
        `terms` or keywords `against`. To see how a word's uses cluster within documents, use burstiness.

        Parameters
        ----------
        term
            Show only this word or phrase, however rare; may be repeated
        min_count
            Leave out terms that occur fewer than N times
        top
            Show only the first N rows (of each group)
        by
            Give one result for each value of FIELD
        plot
            Draw where in the corpus each of the first terms occurs, as SVG or PNG
            True draws it without saving it; see `Result.figure`.
        output
            Write every row to FILE, in the format that its extension names
        """

    def kwic(
        self,
        query: str,
        *,
        regex: bool = False,
        window: int = 10,
        sort: Literal["left", "right", "match", "random"] | None = None,
        top: int | None = None,
        show: str | Iterable[str] | None = None,
        by: str | None = None,
        output: Path | None = None,
        format: Literal["table", "tsv", "csv", "jsonl", "parquet", "xlsx"] | None = None,
        **options: Unpack[ViewOptions],
    ) -> Result:
        r"""Show a word or phrase in its contexts

        A concordance: one line for each hit, in the original text. The query is matched as the view counts
        words, so `keep_case`, `stem`, `map`, `layer` and `pos` all apply. For the words that keep it
        company, use `collocates`.

        Parameters
        ----------
        query
            The word or phrase to find, such as storm*, 'new york|boston' or 'the (cat|dog)'
            In a word, * stands for any letters, and alone for any one word. | parts alternatives, and
            brackets limit their reach. In a tagged corpus, run/VERB asks for a part of speech. A phrase
            crosses only the punctuation that is typed in it.
        regex
            Read each word of the query as a regular expression that must match a whole word
        window
            How many words of context to give on each side
        sort
            The order of the lines [default: that of the text]
            left: By the word before the match, then the one before that, and so on
            right: By the words after the match
            match: By the match itself, then the words after it
            random: Shuffled by `seed`; with `top`, a random sample
        top
            Show only the first N lines (of each group)
        show
            Add a column for each of these fields of the document
        by
            Give one result for each value of FIELD
        output
            Write every row to FILE, in the format that its extension names
        """

    def collocates(
        self,
        query: str,
        *,
        regex: bool = False,
        window: int | None = None,
        left: int | None = None,
        right: int | None = None,
        sort: Literal["log_dice", "mi", "g2", "count"] = 'log_dice',
        term: str | Iterable[str] | None = None,
        min_count: int = 3,
        top: int | None = None,
        by: str | None = None,
        output: Path | None = None,
        format: Literal["table", "tsv", "csv", "jsonl", "parquet", "xlsx"] | None = None,
        **options: Unpack[ViewOptions],
    ) -> Result:
        r"""Find the words that keep a word or phrase company

        Counts the terms within a window of each hit, and compares that with how common they are elsewhere.
        Windows cross punctuation but not the ends of a document. A word that is near several hits counts
        once, and the hits themselves do not count. `min_count` is of uses within the windows. To read the
        hits, use `kwic`.

        Parameters
        ----------
        query
            The word or phrase to find, such as storm*, 'new york|boston' or 'the (cat|dog)'
            In a word, * stands for any letters, and alone for any one word. | parts alternatives, and
            brackets limit their reach. In a tagged corpus, run/VERB asks for a part of speech. A phrase
            crosses only the punctuation that is typed in it.
        regex
            Read each word of the query as a regular expression that must match a whole word
        window
            How many words on each side count as near [default: 5]
        left
            How many words before a hit count as near; 0 looks only after it [default: `window`]
        right
            How many words after a hit count as near; 0 looks only before it [default: `window`]
        sort
            The column that rows are in order of, highest first
            log_dice: Favours typical companions, neither very rare nor common everywhere
            mi: Favours rare terms that occur nowhere else
            g2: Favours common terms; those that shun the query come last
            count: The plain count
        term
            Show only this word or phrase, however rare; may be repeated
        min_count
            Leave out terms that occur fewer than N times
        top
            Show only the first N rows (of each group)
        by
            Give one result for each value of FIELD
        output
            Write every row to FILE, in the format that its extension names
        """

    def homogeneity(
        self,
        *,
        scheme: Literal["doc", "half-doc", "chunk", "binomial"] | Iterable[Literal["doc", "half-doc", "chunk", "binomial"]] | None = None,
        chunk: str | float | Iterable[str | float] | None = None,
        commonest: int | Iterable[int] | None = None,
        splits: int = 64,
        min_count: int = 1,
        by: str | None = None,
        plot: Path | bool | None = None,
        output: Path | None = None,
        format: Literal["table", "tsv", "csv", "jsonl", "parquet", "xlsx"] | None = None,
        **options: Unpack[ViewOptions],
    ) -> Result:
        r"""Test whether a corpus is alike throughout

        Divides the corpus into two random halves, many times and in Sarkar's four ways, and compares the
        halves' commonest terms by chi-squared. If words fell independently, cbdf would be 1. It rises as
        the pieces become long enough to hold a subject or a style of their own. To compare groups that you
        already know, use `similarity`.

        Parameters
        ----------
        scheme
            Divide the corpus only in this way; may be repeated [default: all]
            doc: Each document, or each unit, goes whole to either half
            half-doc: Each document is cut in the middle, and gives one part to each half
            chunk: The corpus is read as one text, and each chunk goes to either half
            binomial: As doc, but a term counts once in each document that has it
        chunk
            The sizes of chunks, in tokens [default: 1,5,10,50,100,1000,5000]
        commonest
            Compare the halves on their N commonest terms [default: 10,20,50,100,500,1000,7000,20000]
        splits
            How many random splits to average
        min_count
            Leave out terms that occur fewer than N times
        by
            Give one result for each value of FIELD
        plot
            Draw cbdf against the number of terms, with a line for each way of dividing, as SVG or PNG
            True draws it without saving it; see `Result.figure`.
        output
            Write every row to FILE, in the format that its extension names
        """

    def similarity(
        self,
        by: str,
        *,
        commonest: int = 500,
        measure: Literal["cbdf", "g2", "spearman", "kl"] = 'cbdf',
        top: int | None = None,
        plot: Path | bool | None = None,
        output: Path | None = None,
        format: Literal["table", "tsv", "csv", "jsonl", "parquet", "xlsx"] | None = None,
        **options: Unpack[ViewOptions],
    ) -> Result:
        r"""Measure how alike the groups of a corpus are

        Compares every pair of groups on how often they use the commonest terms, the most alike first. cbdf
        and g2 weigh the evidence of a difference, so they grow with the size of the groups; spearman and kl
        measure its size, which chance inflates in a small group. To see which words differ, use `keywords`.

        Parameters
        ----------
        by
            Compare the groups that share a value of FIELD; `id` compares documents
        commonest
            Compare them on the N commonest terms of all the groups together
        measure
            The measure that orders the rows and colours the figure
            cbdf: Chi-squared by degrees of freedom, Kilgarriff's choice
            g2: The log-likelihood ratio
            spearman: The correlation of the terms' ranks
            kl: The mean of kl and kl_reverse
        top
            Show only the first N rows
        plot
            Draw a heat map of all the pairs, with like groups together, as SVG or PNG
            True draws it without saving it; see `Result.figure`.
        output
            Write every row to FILE, in the format that its extension names
        """

    def vectors(
        self,
        *,
        weight: Literal["count", "binary", "tfidf", "log-tfidf", "bm25", "gap", "gap-ratio"] | None = None,
        tf: Literal["count", "log", "binary", "bm25"] | None = None,
        idf: Literal["none", "ratio", "log", "log-plus-one", "smooth", "bm25"] | None = None,
        norm: Literal["none", "l1", "l2"] | None = None,
        train: str | Iterable[str] | None = None,
        min_docs: int | None = None,
        max_share: float | None = None,
        max_terms: int | None = None,
        top: int | None = None,
        show: str | Iterable[str] | None = None,
        save_docs: Path | None = None,
        save_terms: Path | None = None,
        output: Path | None = None,
        format: Literal["table", "tsv", "csv", "jsonl", "parquet", "xlsx", "mtx"] | None = None,
        **options: Unpack[ViewOptions],
    ) -> Result:
        r"""Weigh each term in each document, by counts, tf-idf, BM25 or burstiness

        Makes the document-term matrix, for use in other programs or to see what marks each document out.
        The default weight is tfidf. `tf`, `idf` and `norm` change one part of a weight, as in `tf` log
        `idf` ratio. With `output` NAME.mtx the result is a Matrix Market file, and `save_docs` and
        `save_terms` list its rows and columns. To test a model fairly on some documents, keep them out of
        `train`.

        Parameters
        ----------
        weight
            How terms are weighted
            count: How often the term occurs
            binary: 1 if it occurs
            tfidf: The count times the smooth idf, scaled to unit length, as in scikit-learn
            log-tfidf: The same with 1 + ln(count), so that repeats add less
            bm25: What the term adds to the document's BM25 score
            gap: 1 + ln(count), times the term's `burstiness`, scaled to unit length
            gap-ratio: The same with the logarithm of `gap_ratio`, as Sarkar proposed
        tf
            What a count is worth, in place of `weight`'s choice
            count: The count
            log: 1 + ln(count)
            binary: 1
            bm25: BM25's, which levels off and allows for the document's length (k1 = 1.2, b = 0.75)
        idf
            What a term in df of N documents is worth, in place of `weight`'s choice
            none: 1
            ratio: N / df
            log: ln(N / df)
            log-plus-one: 1 + ln(N / df)
            smooth: 1 + ln((N + 1) / (df + 1)), as in scikit-learn
            bm25: ln(1 + (N - df + 0.5) / (df + 0.5))
        norm
            How a document's weights are scaled, in place of `weight`'s choice
            none: Not at all
            l1: To a sum of 1
            l2: To a sum of squares of 1, so that products are cosines
        train
            Learn the terms and their weights only from documents that meet COND; all still get a vector
        min_docs
            Leave out terms that are in fewer than N of the documents learnt from
        max_share
            Leave out terms that are in more than this share of them, such as 0.5
        max_terms
            Of the rest, keep only the N that occur most often
        top
            Keep only the N heaviest terms of each document
        show
            Add a column for each of these fields of the document
        save_docs
            Write the document of each row of the matrix to FILE, as TSV
        save_terms
            Write the term of each column of the matrix to FILE, with its idf or other factor, as TSV
        output
            Write every row to FILE, in the format that its extension names
        """

    def classify(
        self,
        *,
        label: str | None = None,
        train: str | Iterable[str] | None = None,
        model: Data | None = None,
        evaluate: bool = False,
        per_class: bool = False,
        every_class: bool = False,
        explain: bool = False,
        top: int | None = None,
        folds: int | None = None,
        method: Literal["combined", "svm", "bernoulli", "multinomial", "complement", "dcm", "gap"] | None = None,
        smoothing: float | None = None,
        cost: float | None = None,
        select: Literal["df", "chi2", "gain", "burstiness", "use"] | None = None,
        features: int | None = None,
        weight: Literal["count", "binary", "tfidf", "log-tfidf", "bm25", "gap", "gap-ratio"] | None = None,
        tf: Literal["count", "log", "binary", "bm25"] | None = None,
        idf: Literal["none", "ratio", "log", "log-plus-one", "smooth", "bm25"] | None = None,
        norm: Literal["none", "l1", "l2"] | None = None,
        min_docs: int | None = None,
        max_share: float | None = None,
        max_terms: int | None = None,
        show: str | Iterable[str] | None = None,
        plot: Path | bool | None = None,
        save_model: Path | None = None,
        output: Path | None = None,
        format: Literal["table", "tsv", "csv", "jsonl", "parquet", "xlsx"] | None = None,
        **options: Unpack[ViewOptions],
    ) -> Result:
        r"""Learn a label from some documents, and predict it for others

        Learns from the documents that meet `train`, and predicts the rest. Without `train` it predicts the
        documents that have no label or, if all have one, each from the others by cross-validation. Nothing
        is learnt from a document that is being predicted. If the label is a list, a document gets every
        class that is likelier than not. The default method counts pairs of words too, as with `ngrams` 1-2.
        Use `unit` where documents share a speaker or a thread, or the measures and probabilities will be
        too hopeful. For who wrote a text, use `attribute`.

        Parameters
        ----------
        label
            The field to learn and predict; it may be a list
        train
            Learn from the documents that meet COND, such as split=train, and predict the rest
        model
            Predict every document with a model that `save_model` wrote
        evaluate
            Say how good the predictions are; without `train`, by cross-validation
        per_class
            Give the precision and recall of each class, as `evaluate` does of all
        every_class
            Give each document the probability of every class
        explain
            List the words behind each class
        top
            How many words `explain` lists for a class [default: 10]
        folds
            How many parts cross-validation cuts the documents into [default: 5]
        method
            The kind of classifier [default: combined]
            combined: svm and complement on words and pairs, in the blend that cross-validation finds best
            (cost 4)
            svm: A linear support vector machine (log-tfidf, cost 1)
            bernoulli: Naive Bayes on which terms a document has and lacks (smoothing 0.01)
            multinomial: Naive Bayes on how often it has them (counts, smoothing 0.01)
            complement: Naive Bayes that learns a class from the documents outside it (log-tfidf, smoothing
            0.1)
            dcm: Naive Bayes that expects words to repeat: the Dirichlet compound multinomial (smoothing
            0.01)
            gap: The likelihood of the gaps between each term's uses, under each class (smoothing 0.01)
        smoothing
            What naive Bayes adds to each term's count in each class [default: see `method`]
        cost
            What an error costs the SVM; the higher, the closer it fits [default: see `method`]
        select
            Keep only the best terms, by this measure
            df: The number of documents that hold the term
            chi2: Its greatest χ² with a class
            gain: Its information gain
            burstiness: Its rank by burstiness within a class
            use: The use that the classifier makes of it, which is learnt again each time the terms are
            halved
        features
            How many terms `select` keeps [default: as many as do best in cross-validation]
        weight
            How terms are weighted
            count: How often the term occurs
            binary: 1 if it occurs
            tfidf: The count times the smooth idf, scaled to unit length, as in scikit-learn
            log-tfidf: The same with 1 + ln(count), so that repeats add less
            bm25: What the term adds to the document's BM25 score
            gap: 1 + ln(count), times the term's `burstiness`, scaled to unit length
            gap-ratio: The same with the logarithm of `gap_ratio`, as Sarkar proposed
        tf
            What a count is worth, in place of `weight`'s choice
            count: The count
            log: 1 + ln(count)
            binary: 1
            bm25: BM25's, which levels off and allows for the document's length (k1 = 1.2, b = 0.75)
        idf
            What a term in df of N documents is worth, in place of `weight`'s choice
            none: 1
            ratio: N / df
            log: ln(N / df)
            log-plus-one: 1 + ln(N / df)
            smooth: 1 + ln((N + 1) / (df + 1)), as in scikit-learn
            bm25: ln(1 + (N - df + 0.5) / (df + 0.5))
        norm
            How a document's weights are scaled, in place of `weight`'s choice
            none: Not at all
            l1: To a sum of 1
            l2: To a sum of squares of 1, so that products are cosines
        min_docs
            Leave out terms that are in fewer than N of the documents learnt from
        max_share
            Leave out terms that are in more than this share of them, such as 0.5
        max_terms
            Of the rest, keep only the N that occur most often
        show
            Add a column for each of these fields of the document
        plot
            Draw which classes are taken for which, as SVG or PNG
            True draws it without saving it; see `Result.figure`.
        save_model
            Save what was learnt, with how its terms were made, for `model`
        output
            Write every row to FILE, in the format that its extension names
        """

    def stopwords(
        self,
        *,
        min_score: float | None = None,
        term: str | Iterable[str] | None = None,
        min_count: int = 5,
        top: int | None = None,
        by: str | None = None,
        output: Path | None = None,
        format: Literal["table", "tsv", "csv", "jsonl", "parquet", "xlsx"] | None = None,
        **options: Unpack[ViewOptions],
    ) -> Result:
        r"""Make a stop list for this corpus, in any language

        A stop word is common and does not come in bursts. That finds the function words of any language,
        and also what says nothing in this corpus alone, such as `said` in newswire, while it spares a
        frequent subject that bursts. Pronouns that follow a character, such as `she`, may be spared too,
        and the subject of the whole corpus is not. So read the list, edit it, and give it to `stop`.

        Parameters
        ----------
        min_score
            List the terms that score at least S; each point less about doubles the list [default: 8, or
            more in a small corpus; no limit with `top`]
        term
            Show only this word or phrase, however rare; may be repeated
        min_count
            Leave out terms that occur fewer than N times
        top
            Show only the first N rows (of each group)
        by
            Give one result for each value of FIELD
        output
            Write every row to FILE, in the format that its extension names
        """

    def search(
        self,
        *,
        query: str | Iterable[str] | None = None,
        queries: Data | None = None,
        like: str | float | Iterable[str | float] | None = None,
        model: Literal["inb2-lead", "inb2", "inl2", "bm25", "tfidf", "gap", "dcm", "bursts"] | Iterable[Literal["inb2-lead", "inb2", "inl2", "bm25", "tfidf", "gap", "dcm", "bursts"]] | None = None,
        top: str | float | None = None,
        feedback: str | float | None = None,
        relevant: str | float | Iterable[str | float] | None = None,
        qrels: Data | None = None,
        per_query: bool = False,
        grades: Literal["gains", "binary"] | None = None,
        query_field: str | Iterable[str] | None = None,
        query_ids: Literal["file", "position"] | None = None,
        snippets: bool = False,
        k1: float | None = None,
        b: float | None = None,
        show: str | Iterable[str] | None = None,
        plot: Path | bool | None = None,
        output: Path | None = None,
        format: Literal["table", "tsv", "csv", "jsonl", "parquet", "xlsx", "trec"] | None = None,
        **options: Unpack[ViewOptions],
    ) -> Result:
        r"""Rank documents for a query, or find those like one

        A query is ordinary words, of which a document need not have all. Words are stemmed and stopped as
        English unless `stem` or `stop` says otherwise; `none` turns either off. The default model prefers
        the query's rare and bursty words, and a document that opens with them. To search the passages of a
        book, add `segment`. For an exact phrase or a pattern, use `kwic`, or `where` 'text~PHRASE' here.

        Parameters
        ----------
        query
            What to look for, in ordinary words; may be repeated
        queries
            A file of queries: TREC or SMART topics, a table of `id` and `text`, or one a line
        like
            Find the documents that are most like the one with this id; may be repeated
        model
            How to score; with `qrels`, name several to compare them [default: inb2-lead, or tfidf with
            `like`]
            inb2-lead: inb2, with one more use for a word among a document's first ten
            inb2: Divergence from randomness, which weighs a word by its rarity and by how often it repeats
            inl2: inb2, by rarity alone
            bm25: Okapi BM25, as in Lucene
            tfidf: The cosine between tf-idf vectors, with the log of each count
            gap: inb2, with rarity and repetition taken from the gap model
            dcm: The evidence that both texts come from one Dirichlet compound multinomial
            bursts: The cosine between texts by the words that burst in them
        top
            Give at most N documents for each query [default: 1000]
        feedback
            Search again with words from the first N hits added to the query; 5 is usual
        relevant
            Add to the query words from this document, which you know to be relevant; may be repeated
        qrels
            Measure the rankings against these judgements, in place of listing them
            The file is TREC's, Cranfield's or SMART's, or a table of `query`, `doc` and `relevance`.
        per_query
            With `qrels`, give a row for each query in place of the means
        grades
            What the grades in `qrels` are worth [default: gains, but binary in Cranfield's layout]
            gains: Each its own value, as in trec_eval
            binary: Every grade above 0 the same
        query_field
            The part or column of `queries` that is the query, such as desc; repeat to join several
            [default: a TREC topic's title, or else the text]
        query_ids
            How to name the queries of `queries` [default: file, but position for SMART topics such as
            Cranfield's]
            file: As the file has them
            position: By their places in it, from 1
        snippets
            Give each hit its best passage with `queries` too
        k1
            For bm25, how slowly further uses of a word stop counting [default: 1.5]
        b
            For bm25, how far length counts against a document, from 0 to 1 [default: 0.75]
        show
            Add a column for each of these fields of the document
        plot
            Draw score by rank or, with `qrels`, precision by recall, as SVG or PNG
            True draws it without saving it; see `Result.figure`.
        output
            Write every row to FILE, in the format that its extension names
        """

    def cluster(
        self,
        clusters: str | float,
        *,
        method: Literal["mixture", "kmeans", "average", "ward", "complete", "single", "weighted", "centroid", "median"] = 'mixture',
        summary: bool = False,
        label: str | None = None,
        evaluate: bool = False,
        min_docs: int | None = None,
        tf: Literal["count", "log", "binary", "bm25"] = 'log',
        idf: Literal["none", "ratio", "log", "log-plus-one", "smooth", "bm25"] | None = None,
        top: int | None = None,
        show: str | Iterable[str] | None = None,
        plot: Path | bool | None = None,
        save_tree: Path | None = None,
        output: Path | None = None,
        format: Literal["table", "tsv", "csv", "jsonl", "parquet", "xlsx"] | None = None,
        **options: Unpack[ViewOptions],
    ) -> Result:
        r"""Sort documents into clusters by their words

        Documents are compared by the cosine of their tf-idf weights, so clusters follow subject more than
        style. They are numbered from the largest, and named by their keywords. A terminal shows a row for
        each cluster, as `summary` does anywhere; files have a row for each document. Text seldom has one
        right number of clusters: try several, and another `seed` to see which ones hold. If the classes are
        known for some documents, `classify` does better.

        Parameters
        ----------
        clusters
            How many clusters to make
        method
            How to find them; a linkage makes a tree, and suits up to some thousands of documents
            mixture: Repeated halving, refined by a mixture model: the best on topics
            kmeans: Plain k-means by cosine
            average: Linkage by the mean distance between two clusters' documents
            ward: Linkage by the least growth in variance, which gives even clusters
            complete: Linkage by their farthest documents
            single: Linkage by their nearest documents
            weighted: As average, but both halves of a cluster count the same
            centroid: Linkage by the distance between their means
            median: As centroid, but both halves of a cluster count the same
        summary
            Give a row for each cluster, with its keywords and its most typical document
        label
            A field of known classes to set beside the clusters; it plays no part in finding them
        evaluate
            Measure how far the clusters agree with `label`, in place of listing them
        min_docs
            Use only terms that are in at least N documents [default: 2 for mixture, and otherwise 1]
        tf
            What a term's count in a document is worth
            count: The count
            log: 1 + ln(count)
            binary: 1
            bm25: BM25's, which levels off and allows for the document's length (k1 = 1.2, b = 0.75)
        idf
            What a term is worth for being in only df of N documents [default: log for mixture, and
            otherwise smooth]
            none: 1
            ratio: N / df
            log: ln(N / df)
            log-plus-one: 1 + ln(N / df)
            smooth: 1 + ln((N + 1) / (df + 1)), as in scikit-learn
            bm25: ln(1 + (N - df + 0.5) / (df + 0.5))
        top
            Show only the first N rows
        show
            Add a column for each of these fields of the document
        plot
            Draw a dendrogram, as SVG or PNG
            True draws it without saving it; see `Result.figure`.
        save_tree
            With a linkage, also write the whole tree, as SciPy's linkage matrix
        output
            Write every row to FILE, in the format that its extension names
        """

    def annotate(
        self,
        *,
        layers: Literal["tags", "lemmas", "chunks", "entities"] | Iterable[Literal["tags", "lemmas", "chunks", "entities"]] | None = None,
        tagger: Data | None = None,
        chunker: Data | None = None,
        entities: Data | None = None,
        senses: Data | None = None,
        wordnet: Data | None = None,
        list: Literal["tokens", "phrases", "entities"] | None = None,
        where: str | Iterable[str] | None = None,
        evaluate: bool = False,
        columns: Literal["form", "lemma", "upos", "xpos", "chunk", "entity", "skip"] | Iterable[Literal["form", "lemma", "upos", "xpos", "chunk", "entity", "skip"]] | None = None,
        relabel: str | float | Iterable[str | float] | None = None,
        output: Path | None = None,
        format: Literal["table", "tsv", "csv", "jsonl", "parquet", "xlsx", "conllu"] | None = None,
        **options: Unpack[MachineOptions],
    ) -> Result:
        r"""Find sentences, parts of speech, lemmas, phrases and names

        Writes CoNLL-U, or with `list` or a format for tables, a table. The models that come with lexburst
        are for English; `train` makes others. Input that is already cut into tokens keeps them, as does
        text read with `tokenizer` whitespace, where each line is a sentence.

        Parameters
        ----------
        layers
            What to add, with any tags that it needs [default: all, or what your own models give]
            tags: Parts of speech
            lemmas: Dictionary forms, with the tags
            chunks: Noun phrases, verb groups and the like
            entities: Names of people, organisations and places
        tagger
            Your own model for tags and lemmas, from `train tagger` [default: English]
        chunker
            Your own model for chunks, from `train chunker` [default: English]
        entities
            Your own model for named entities, from `train entities` [default: English]
        senses
            Add the senses of the words that this model, from `train senses`, has learnt
        wordnet
            Add WordNet's senses to English nouns, verbs, adjectives and adverbs, from its folder of data
            files
        list
            Give a table of these, in place of CoNLL-U
            tokens: Every token, with its layers
            phrases: Noun phrases, with their determiners, modifiers and heads
            entities: Named entities, with their kinds
        where
            Annotate only documents that meet COND, such as genre=news; repeat for "and"
        evaluate
            Measure the models against files that are already annotated: CoNLL-U, or a token on each line
        columns
            What the columns of a file with a token on each line hold, as in form,xpos,chunk [default: told
            by their values]
            form: The token
            lemma: Its dictionary form
            upos: Its universal part of speech
            xpos: Its tag in any other scheme
            chunk: Its chunk, as B-NP, I-NP or O
            entity: Its named entity, as B-PER, I-PER or O
            skip: Anything else
        relabel
            Read one kind of chunk or entity as another, as in person=PER, or leave it out, as in MISC=
        output
            Write the result to FILE; with a table's extension, such as .csv, write the table
        """

    def train(
        self,
        task: Literal["tagger", "chunker", "entities", "senses"],
        *,
        columns: Literal["form", "lemma", "upos", "xpos", "chunk", "entity", "skip"] | Iterable[Literal["form", "lemma", "upos", "xpos", "chunk", "entity", "skip"]] | None = None,
        relabel: str | float | Iterable[str | float] | None = None,
        unlabelled: Documents | None = None,
        tagger: Data | None = None,
        evaluate: bool = False,
        output: Path | None = None,
        format: Literal["table", "tsv", "csv", "jsonl", "parquet", "xlsx", "model"] | None = None,
        **options: Unpack[MachineOptions],
    ) -> Result:
        r"""Learn a model for `annotate` from annotated files, in any language

        The files are CoNLL-U, or have a token and its labels on each line and a blank line after each
        sentence, as those of the CoNLL shared tasks do. To measure the model, run `annotate evaluate` with
        it on files that it did not learn from.

        Parameters
        ----------
        task
            What to learn
            tagger: Parts of speech, and lemmas if the files have them
            chunker: Chunks, from a column of them or from the trees of CoNLL-U
            entities: Named entities
            senses: The senses of words, from Senseval's XML, a last column, or Sense= in CoNLL-U
        columns
            What the columns of a file with a token on each line hold, as in form,xpos,chunk [default: told
            by their values]
            form: The token
            lemma: Its dictionary form
            upos: Its universal part of speech
            xpos: Its tag in any other scheme
            chunk: Its chunk, as B-NP, I-NP or O
            entity: Its named entity, as B-PER, I-PER or O
            skip: Anything else
        relabel
            Read one kind of chunk or entity as another, as in person=PER, or leave it out, as in MISC=
        unlabelled
            A corpus of plain text in the same language, from which to learn about words that the examples
            lack; may be repeated
        tagger
            For chunks and entities: go by the tags that this model gives the examples, or `english` for the
            one that comes with lexburst [default: the examples' own tags, if they have any]
        evaluate
            For senses: measure accuracy by cross-validation
        output
            Write the result to FILE; with a table's extension, such as .csv, write the table
        """

    def bridges(
        self,
        against: Documents,
        *,
        direct: bool = False,
        titles: bool = False,
        term: str | Iterable[str] | None = None,
        rank: Literal["termhood", "mesh"] | None = None,
        subject: str | Iterable[str] | None = None,
        against_subject: str | Iterable[str] | None = None,
        min_count: int | None = None,
        top: int | None = None,
        abstracts: bool = False,
        heading_field: str | None = None,
        general_headings: bool = False,
        semantic_types: Data | None = None,
        type: str | float | Iterable[str | float] | None = None,
        show: str | Iterable[str] | None = None,
        plot: Path | bool | None = None,
        output: Path | None = None,
        format: Literal["table", "tsv", "csv", "jsonl", "parquet", "xlsx"] | None = None,
        **options: Unpack[ViewOptions],
    ) -> Result:
        r"""Find the terms that link two literatures

        Swanson's ARROWSMITH, stages 1 to 3: the words, phrases and subject headings that two sets of
        records share, the most promising first. Plurals, hyphens and British spellings are merged, and by
        default `ngrams` is 1-3 and `stop` is english. Start with `direct`, to see what is known already.
        Read a term's titles with `term` and `titles`. A `stop` file strikes out just the terms that it
        lists, and `map` groups them. With `term_field` mesh, only headings are listed. If you have no
        second subject in mind, use `discover`.

        Parameters
        ----------
        against
            The other literature; repeat to read several files as one
        direct
            List the records that link the two directly: those in both, and those that name both subjects
        titles
            List both sides' titles for each `term`, or for every term
        term
            Show only this word, phrase or group, or a heading as in 'Serotonin [mh]'; may be repeated
        rank
            What orders the list [default: termhood]
            termhood: Technical terms that several records on each side hold; needs no headings
            mesh: The MeSH weight of Swanson, Smalheiser and Torvik, without the terms whose weight is 0
        subject
            What the first literature is about; repeat for synonyms [default: its most typical term]
        against_subject
            What the other is about
        min_count
            Leave out terms that fewer than N records hold on either side [default: 1]
        top
            Show only the first N terms, or with `direct` the first N records
        abstracts
            Read all of each text, and not only its title, which is its first paragraph
        heading_field
            The field that lists each record's subject headings [default: mesh]
        general_headings
            Also count headings that say nothing of a subject, such as Humans, Rats and Follow-Up Studies
        semantic_types
            Give terms their semantic types, from a table with the columns `term` and `types`
            Lines such as D008274|Magnesium|T123;T196 serve too. A phrase has the types of the entry that it
            equals or ends with.
        type
            Keep only the terms that have one of these semantic types
        show
            Add a column for each of these fields of the document
        plot
            Draw each term's records on the two sides, with the best terms named, as SVG or PNG
            True draws it without saving it; see `Result.figure`.
        output
            Write every row to FILE, in the format that its extension names
        """

    def discover(
        self,
        against: Documents,
        *,
        via: Data | None = None,
        via_best: int | None = None,
        term: str | Iterable[str] | None = None,
        max_direct: int | None = None,
        min_count: int | None = None,
        top: int | None = None,
        abstracts: bool = False,
        heading_field: str | None = None,
        general_headings: bool = False,
        semantic_types: Data | None = None,
        type: str | float | Iterable[str | float] | None = None,
        plot: Path | bool | None = None,
        output: Path | None = None,
        format: Literal["table", "tsv", "csv", "jsonl", "parquet", "xlsx"] | None = None,
        **options: Unpack[ViewOptions],
    ) -> Result:
        r"""Find what several bridges lead to, but a literature has overlooked

        Swanson's ARROWSMITH, stages 4 and 5. Give one literature, and those of some B-terms that matter in
        it. A candidate ranks high if many of the B-terms' literatures hold it, and the first hardly does.
        Terms are as in `bridges`, and so are `stop` and `map`; `term_field` mesh lists only headings.
        `where` 'year<1988' replays a discovery on what was known then. To follow a candidate up, fetch its
        literature and use `bridges`.

        Parameters
        ----------
        against
            The literatures of the B-terms, one file or folder each; with `via` or `via_best`, any wider
            literature
        via
            Take the B-terms from a list, such as the edited output of `bridges`
            The literature of each is then the records of `against` that hold it.
        via_best
            Take as B-terms the first N that `bridges` lists
        term
            Show only this word, phrase or group, or a heading as in 'Magnesium [mh]'; may be repeated
        max_direct
            Leave out candidates that more than N records of the first literature mention already
        min_count
            Leave out candidates that fewer than N records of `against` hold [default: 2]
        top
            Show only the first N rows
        abstracts
            Read all of each text, and not only its title, which is its first paragraph
        heading_field
            The field that lists each record's subject headings [default: mesh]
        general_headings
            Also count headings that say nothing of a subject, such as Humans, Rats and Follow-Up Studies
        semantic_types
            Give terms their semantic types, from a table with the columns `term` and `types`
            Lines such as D008274|Magnesium|T123;T196 serve too. A phrase has the types of the entry that it
            equals or ends with.
        type
            Keep only the terms that have one of these semantic types
        plot
            Draw the scores of the best candidates, as SVG or PNG
            True draws it without saving it; see `Result.figure`.
        output
            Write every row to FILE, in the format that its extension names
        """

    def namesakes(
        self,
        *,
        name: str | Iterable[str] | None = None,
        like: str | float | None = None,
        pairs: Data | None = None,
        label: str | None = None,
        evaluate: bool = False,
        learn: Literal["both", "own", "stored"] = 'both',
        weights: Data | None = None,
        top: int | None = None,
        show: str | Iterable[str] | None = None,
        save_weights: Path | None = None,
        output: Path | None = None,
        format: Literal["table", "tsv", "csv", "jsonl", "parquet", "xlsx"] | None = None,
        **options: Unpack[ViewOptions],
    ) -> Result:
        r"""Tell which papers under one name are by one person

        Author-ity: compares the papers that share a surname and first initial on the rest of the name,
        email, affiliation, co-authors, words, subject headings, journal, language and year. It learns what
        each is worth from the records, without labels. It reads PubMed exports, or a table with a row for
        each author of a paper. To tell authors by their style instead, use `attribute`.

        Parameters
        ----------
        name
            Only this surname and first initial, as in 'Agarwal R'; may be repeated [default: all names]
        like
            Rank the other papers under its author's name against this one, with the evidence
        pairs
            Judge the pairs in a table with the columns `pmid1`, `pmid2` and `name`
            Each side may have its own `last_name`, `initials` and `first_name` instead.
        label
            The field that says who each author really is, or the column of yes and no in `pairs`; never
            learnt from
        evaluate
            Print how well the result agrees with `label`, or with the answers in `pairs`
        learn
            Where the weights come from
            both: From the records, starting from the stored weights, which decide where the records are few
            own: From the records alone
            stored: The stored weights, unchanged
        weights
            Stored weights from `save_weights` [default: those that come with lexburst]
        top
            Show only the first N rows
        show
            Add a column for each of these fields of the document
        save_weights
            Save what was learnt, for `weights`
        output
            Write every row to FILE, in the format that its extension names
        """

    def attribute(
        self,
        label: str,
        *,
        train: str | Iterable[str] | None = None,
        method: Literal["linear", "profile", "profile-lexical", "profile-syntactic", "burrows", "cosine", "gaps"] = 'linear',
        alpha: float = 0.05,
        min_length: int = 100,
        evaluate: bool = False,
        folds: int | None = None,
        renormalise: Literal["yes", "no"] | None = None,
        against: Documents | None = None,
        words: int | None = None,
        exponents: str | float | None = None,
        tagger: Data | None = None,
        chunker: Data | None = None,
        explain: bool = False,
        top: int | None = None,
        show: str | Iterable[str] | None = None,
        plot: Path | bool | None = None,
        output: Path | None = None,
        format: Literal["table", "tsv", "csv", "jsonl", "parquet", "xlsx"] | None = None,
        **options: Unpack[ViewOptions],
    ) -> Result:
        r"""Say which of some known authors wrote a text, or that none did

        Learns each author's style from the documents that meet `train` and judges the others; without
        `train`, it judges those that name no author. It works in any language. Probabilities and verdicts
        come from holding out known texts, so give each author at least two, and name with `unit` any field,
        such as the book, that ties texts together. With `segment`, the figure follows the authorship along
        each text. To check the name that a text already bears, use `verify`.

        Parameters
        ----------
        label
            The field that names each text's author
        train
            Learn from the documents that meet COND, as in `where`, and judge the others
        method
            How to tell authors apart
            linear: Ridge regression on words, pairs of words, frames of common words, and runs of letters
            profile: Van Halteren's Linguistic Profiling: lexical and, for English, syntactic
            profile-lexical: Linguistic Profiling by words, their sequences and sentence lengths
            profile-syntactic: Linguistic Profiling by parts of speech and chunks
            burrows: Burrows' Delta
            cosine: Cosine Delta
            gaps: The gap model's parameters of the commonest words, after Sarkar
        alpha
            The share of genuine texts that may be doubted
        min_length
            Give no verdict on fewer than N words
        evaluate
            Print the error rates on texts whose authors are known; without `train`, by cross-validation
        folds
            Cross-validate in N folds [default: the more text, the fewer]
        renormalise
            Whether a claim's score is standardised across the authors [default: yes, from 6 authors]
        against
            Take each feature's usual rate and spread from this corpus, in place of the known texts
            For every method but `linear`. Repeat it to read several files as one corpus.
        words
            How many of the commonest words to use [default: 1000 for `burrows` and `cosine`, 50 for `gaps`]
        exponents
            Van Halteren's D and S, such as 0.6,0.15 [default: chosen by cross-validation]
        tagger
            A model from `train tagger`, for a profile's syntax in another language than English
        chunker
            A model from `train chunker`, to go with `tagger`
        explain
            List the features that speak most for each text's likeliest author against the runner-up
        top
            With `explain`, list N features for each text [default: 10]
        show
            Add a column for each of these fields of the document
        plot
            Draw each text's probability, or the authors along a text with `segment`, or the ROC curve with
            `evaluate`, as SVG or PNG
            True draws it without saving it; see `Result.figure`.
        output
            Write every row to FILE, in the format that its extension names
        """

    def verify(
        self,
        label: str,
        *,
        train: str | Iterable[str] | None = None,
        method: Literal["linear", "profile", "profile-lexical", "profile-syntactic", "burrows", "cosine", "gaps"] = 'linear',
        alpha: float = 0.05,
        min_length: int = 100,
        evaluate: bool = False,
        folds: int | None = None,
        renormalise: Literal["yes", "no"] | None = None,
        against: Documents | None = None,
        words: int | None = None,
        exponents: str | float | None = None,
        tagger: Data | None = None,
        chunker: Data | None = None,
        show: str | Iterable[str] | None = None,
        plot: Path | bool | None = None,
        output: Path | None = None,
        format: Literal["table", "tsv", "csv", "jsonl", "parquet", "xlsx"] | None = None,
        **options: Unpack[ViewOptions],
    ) -> Result:
        r"""Check that texts are in the style of the authors that they name

        Without `train`, each text is left out in turn and set against its author's other texts and everyone
        else's, so one command checks a class's essays. With `train`, the documents that meet it are trusted
        and the others are checked. An `unusual` text is a reason to look, not proof: the share `alpha` of
        honest texts is called so, and a change of genre has the same effect. To ask who did write a text,
        use `attribute`.

        Parameters
        ----------
        label
            The field that names each text's author
        train
            Learn from the documents that meet COND, as in `where`, and judge the others
        method
            How to tell authors apart
            linear: Ridge regression on words, pairs of words, frames of common words, and runs of letters
            profile: Van Halteren's Linguistic Profiling: lexical and, for English, syntactic
            profile-lexical: Linguistic Profiling by words, their sequences and sentence lengths
            profile-syntactic: Linguistic Profiling by parts of speech and chunks
            burrows: Burrows' Delta
            cosine: Cosine Delta
            gaps: The gap model's parameters of the commonest words, after Sarkar
        alpha
            The share of genuine texts that may be doubted
        min_length
            Give no verdict on fewer than N words
        evaluate
            Print the error rates on texts whose authors are known; without `train`, by cross-validation
        folds
            Cross-validate in N folds [default: the more text, the fewer]
        renormalise
            Whether a claim's score is standardised across the authors [default: yes, from 6 authors]
        against
            Take each feature's usual rate and spread from this corpus, in place of the known texts
            For every method but `linear`. Repeat it to read several files as one corpus.
        words
            How many of the commonest words to use [default: 1000 for `burrows` and `cosine`, 50 for `gaps`]
        exponents
            Van Halteren's D and S, such as 0.6,0.15 [default: chosen by cross-validation]
        tagger
            A model from `train tagger`, for a profile's syntax in another language than English
        chunker
            A model from `train chunker`, to go with `tagger`
        show
            Add a column for each of these fields of the document
        plot
            Draw each author's texts by score, or the ROC curve with `evaluate`, as SVG or PNG
            True draws it without saving it; see `Result.figure`.
        output
            Write every row to FILE, in the format that its extension names
        """

    def extract(
        self,
        *,
        top: int | None = None,
        show: str | Iterable[str] | None = None,
        output: Path | None = None,
        format: Literal["table", "tsv", "csv", "jsonl", "parquet", "xlsx"] | None = None,
        **options: Unpack[ViewOptions],
    ) -> Result:
        r"""List who holds which title in which organization

        Reads English prose for wordings such as "Acme chairman Jane Roe" and "Jane Roe, an analyst with
        Acme". A row needs all three parts in one sentence, and a document gives each fact once. It relies
        on capitals, and misses more than it gets wrong: read the sentence before you rely on a row. For
        every name, whatever its title, use `freq annotate layer entity`.

        Parameters
        ----------
        top
            Show only the first N rows
        show
            Add a column for each of these fields of the document
        output
            Write every row to FILE, in the format that its extension names
        """
