//! What was done, in words that a paper can use, and with which settings.

use maud::{Markup, html};

use super::findings::Findings;
use super::sections::LEVEL;

pub(super) fn section(findings: &Findings) -> Markup {
    let setting = |name: &str| findings.settings.iter().find(|(own, _)| own == name).map(|(_, value)| value);
    let has_keywords = findings.groups.iter().any(|groups| groups.keywords.is_ok());
    let units = setting("unit").map_or("whole documents".into(), |field| format!("whole units of “{field}”"));
    html! {
        p {
            "The corpus was analysed with lexburst " (env!("CARGO_PKG_VERSION")) ", with "
            (if setting("keep_case").is_some() { "letter case kept" } else { "letter case folded" })
            " and the settings below. "
            @if findings.burstiness.is_ok() {
                "The gaps between a term’s occurrences were modelled as a mixture of two exponential \
                distributions (Sarkar 2008), with a log-uniform prior on the rate within bursts, and the posterior \
                was integrated numerically. Burstiness is the posterior mean of the share of re-occurrences owed \
                to a burst, times the burst’s strength in bits. "
            }
            @if findings.homogeneity.is_ok() {
                "Homogeneity is χ² by degrees of freedom (Kilgarriff 2001), averaged over random divisions of the \
                corpus into halves. "
            }
            @if has_keywords {
                "Each group was compared with the rest by permuting " (units) ", since tokens are not independent \
                (Lijffijt et al. 2016), and the false discovery rate within each group was held at " (LEVEL)
                " (Benjamini and Hochberg 1995). "
            }
            @if findings.events.is_ok() {
                "Events are intervals in which the documents that use a term heavily are commoner than at other \
                times, by a hypergeometric scan that allows for document length and for the search over intervals \
                and terms."
            }
        }
        ul.sources {
            @if has_keywords {
                li { "Benjamini, Y. and Hochberg, Y. (1995). Controlling the false discovery rate. "
                    i { "Journal of the Royal Statistical Society B" } " 57(1), 289–300." }
            }
            li { "Kilgarriff, A. (2001). Comparing corpora. "
                i { "International Journal of Corpus Linguistics" } " 6(1), 97–133." }
            @if has_keywords {
                li { "Lijffijt, J., Nevalainen, T., Säily, T., Papapetrou, P., Puolamäki, K. and Mannila, H. (2016). \
                    Significance testing of word frequencies in corpora. "
                    i { "Digital Scholarship in the Humanities" } " 31(2), 374–397." }
            }
            li { "Sarkar, A. (2008). " i { "Term burstiness: evidence, model and applications" }
                ". PhD thesis, The Open University." }
        }
        dl.settings { @for (name, value) in &findings.settings {
            div { dt { (name.replace('_', "-")) } dd dir="auto" { (value) } }
        } }
    }
}
