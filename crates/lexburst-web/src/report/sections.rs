//! The parts of the report, in order.

use std::ops::Range;

use lexburst::analyses::burstiness::Burstiness;
use lexburst::analyses::describe::Describe;
use lexburst::analyses::events::Events;
use lexburst::analyses::homogeneity::Homogeneity;
use lexburst::index::wording::{counted, thousands};
use lexburst::{Analysis, Outcome, Table};
use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::examples::Example;
use super::findings::{Findings, Groups, MOST_GROUPS, Part};
use super::methods;
use super::pieces::{aside, figure, notes, table};

/// The false discovery rate at which keywords are listed.
pub(super) const LEVEL: f64 = 0.05;
const KEYWORDS_SHOWN: usize = 15;
const EVENTS_SHOWN: usize = 25;

pub(super) fn page(findings: &Findings) -> Markup {
    let mut sections = vec![
        ("Profile", profile(findings)),
        ("Burstiest words", part(&findings.burstiness, |outcome| burstiness(outcome, &findings.examples))),
        ("Homogeneity", part(&findings.homogeneity, homogeneity)),
    ];
    if !findings.groups.is_empty() {
        sections.push((
            "Groups and their keywords",
            html! { @for field in &findings.groups { (groups(field)) } },
        ));
    }
    sections.push(("Events", part(&findings.events, events)));
    sections.push(("Methods and settings", methods::section(findings)));
    html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:";
                link rel="icon" href="data:,";
                title { (findings.title) }
                style { (PreEscaped(include_str!("report.css"))) }
            }
            body {
                header {
                    p.kind { "Corpus report" }
                    h1 dir="auto" { (findings.title) }
                    nav { @for (place, (name, _)) in sections.iter().enumerate() {
                        a href={ "#part-" (place + 1) } { (name) }
                    } }
                }
                main { @for (place, (name, body)) in sections.iter().enumerate() {
                    section id={ "part-" (place + 1) } { h2 { (name) } (body) }
                } }
            }
        }
    }
}

fn part(part: &Part, body: impl FnOnce(&Outcome) -> Markup) -> Markup {
    match part {
        Ok(outcome) => html! { (body(outcome)) (notes(&outcome.notes)) },
        Err(cause) => aside("Left out", cause),
    }
}

fn profile(findings: &Findings) -> Markup {
    let profile = &findings.profile;
    let figures = [
        ("documents", "documents"),
        ("tokens", "tokens"),
        ("types", "different terms"),
        ("hapaxes", "terms used once"),
        ("median_length", "tokens in the median document"),
        ("duplicates", "repeated documents"),
    ];
    html! {
        dl.figures { @for (column, name) in figures {
            @if let Some(value) = profile.table.cell(column, 0).number() {
                div { dt { (name) } dd { (thousands(value.round() as u64)) } }
            }
        } }
        @let commonest = profile.table.cell("commonest", 0).to_string();
        @if !commonest.is_empty() { p { "The commonest terms are " i { bdi { (commonest) } } "." } }
        (figure(profile))
        (notes(findings.notes.iter().chain(&profile.notes)))
    }
}

fn burstiness(outcome: &Outcome, examples: &[Example]) -> Markup {
    if outcome.table.rows() == 0 {
        return html! { p { "There is no word to show." } };
    }
    let shown = ["term", "count", "docs", "burstiness", "burstiness_sd", "gap_between", "gap_within", "kind"];
    let example = |row| {
        let example =
            examples.iter().find(|example| example.term == outcome.table.cell("term", row).to_string())?;
        Some(html! {
            blockquote dir="auto" {
                "… "
                @for (stretch, is_term) in &example.stretches {
                    @if *is_term { mark { (stretch) } } @else { (stretch) }
                }
                " … " cite { bdi { (example.document) } }
            }
        })
    };
    let rows = Vec::from_iter(0..outcome.table.rows());
    html! {
        p {
            "A bursty word is long absent and then comes again and again, so it marks what a passage is about. \
            The gaps are mean distances in tokens, between bursts and within them. Under each word are lines \
            from its strongest burst."
        }
        (table(&outcome.table, &Burstiness::ABOUT, |_, name| shown.contains(&name), &rows, example))
        (figure(outcome))
    }
}

fn homogeneity(outcome: &Outcome) -> Markup {
    let all = &outcome.table;
    let size = |row| all.cell("terms", row).number().unwrap_or(0.0);
    let nearest = (0..all.rows()).map(size).filter(|&terms| terms <= 1000.0).fold(0.0, f64::max);
    let rows = Vec::from_iter((0..all.rows()).filter(|&row| size(row) == nearest));
    html! {
        p {
            "The corpus is dealt into random halves, which are compared on the commonest terms. If words fell \
            independently, cbdf would be 1. The higher it is, the more the pieces differ, and the less a test \
            that counts tokens as independent can be trusted."
        }
        (figure(outcome))
        (table(all, &Homogeneity::ABOUT, |_, name| name != "splits", &rows, |_| None))
    }
}

fn groups(Groups { field, profile, keywords }: &Groups) -> Markup {
    let group = |table: &Table, row| table.columns()[0].1.cell(row).to_string();
    let line = |row| {
        let found = &keywords.as_ref().ok()?.table;
        let name = group(&profile.table, row);
        let own = found.groups().iter().find(|rows| !rows.is_empty() && group(found, rows.start) == name)?;
        Some(significant(found, own.clone()))
    };
    let shown = ["documents", "tokens", "types", "median_length"];
    let rows = Vec::from_iter(0..profile.table.rows().min(MOST_GROUPS));
    html! {
        h3 { "By " bdi { (field) } }
        p {
            "Under each group are the words that it uses more than the rest does, the surest first. About one in \
            twenty of such words, at most, is owed to chance."
        }
        (table(&profile.table, &Describe::ABOUT, |place, name| place == 0 || shown.contains(&name), &rows, line))
        @if profile.table.rows() > rows.len() {
            p.note { "Not shown: " (counted(profile.table.rows() - rows.len(), "further group")) "." }
        }
        (part(keywords, |_| html! {}))
    }
}

fn significant(keywords: &Table, rows: Range<usize>) -> Markup {
    let rate = |side, row| keywords.cell(side, row).number();
    let is_key = |&row: &usize| {
        keywords.cell("q_value", row).number().is_some_and(|q| q <= LEVEL)
            && rate("target_per_million", row) > rate("reference_per_million", row)
    };
    let rows = Vec::from_iter(rows.filter(is_key).take(KEYWORDS_SHOWN));
    html! {
        @if rows.is_empty() { span.note { "No word stands out from chance." } }
        @else { ul.words { @for row in rows { li dir="auto" { (keywords.cell("term", row).to_string()) } } } }
    }
}

fn events(outcome: &Outcome) -> Markup {
    let (found, caption) = match &outcome.digest {
        Some(digest) => (&digest.table, &digest.caption),
        None => (&outcome.table, &outcome.caption),
    };
    let rows = Vec::from_iter(0..found.rows().min(EVENTS_SHOWN));
    let wanted = |_, name: &str| !["score", "p_value"].contains(&name);
    html! {
        @if rows.is_empty() { p { "No word bursts in time more than chance allows." } } @else {
            p { (caption) }
            (figure(outcome))
            (table(found, &Events::ABOUT, wanted, &rows, |_| None))
        }
    }
}
