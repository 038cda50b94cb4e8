//! The commands as data, from which the package makes its methods.

use lexburst::analyses::COMMANDS;
use lexburst::{Command, form};
use lexburst_cli::embed;
use pyo3::prelude::*;
use serde_json::json;

use crate::errors::plain;

/// The name of each analysis.
#[pyfunction]
pub fn analyses() -> Vec<&'static str> {
    COMMANDS.iter().map(|command| command.about.name).collect()
}

/// The help and the options of a command, as JSON.
#[pyfunction]
pub fn describe(name: &str) -> PyResult<String> {
    let (options, analysis) = (embed::options(name).map_err(plain)?, Command::named(name));
    let description = json!({
        "name": name,
        "help": options.get_long_about().map(ToString::to_string).unwrap_or_default(),
        "options": form::fields(&options),
        "columns": analysis.map_or(&[][..], |analysis| analysis.about.columns),
        "products": analysis.map_or(&[][..], |analysis| analysis.products),
        "has_view": analysis.is_some_and(|analysis| analysis.has_view),
    });
    Ok(description.to_string())
}

/// The name by which a column is known as a field.
#[pyfunction]
pub fn field_name(written: &str) -> String {
    lexburst::read::field_name(written)
}

/// Whether a stop list has this name.
#[pyfunction]
pub fn is_stop_list(name: &str) -> bool {
    name == "none" || lexburst::text::stop_list(name).is_some()
}
