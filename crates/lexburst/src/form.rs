//! Options as data, for fronts that make keywords or forms of them.

use std::any::TypeId;

use clap::{Arg, ArgAction, ArgMatches};
use serde::Serialize;

use crate::index::wording::suggestions;
use crate::{Error, Result, Source};

/// One option.
#[derive(Clone, Debug, Serialize)]
pub struct Field {
    /// Its name as a keyword, such as `min_count`.
    pub name: String,
    /// The first paragraph of its help.
    pub summary: String,
    /// The whole of its help.
    pub help: String,
    /// The heading that it is listed under, unless it is the command's own.
    pub heading: Option<String>,
    /// What its values are.
    pub kind: Kind,
    /// What stands for a value in the help, such as `FIELD` or `COND`.
    pub placeholder: String,
    /// Whether it takes several values.
    pub is_list: bool,
    /// Whether it must be given.
    pub is_required: bool,
    /// The values that it has unless it is given.
    pub default: Vec<String>,
    /// The only values that it takes, each with its help, if they can be listed.
    pub choices: Vec<(String, String)>,
}

/// What the values of an option are.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// It is on or off.
    Switch,
    /// Whole numbers.
    Whole,
    /// Any numbers.
    Real,
    /// Names that the front's [`crate::Files`] resolves.
    File,
    /// Anything else, as it would be typed.
    Text,
}

/// The options of a command.
pub fn fields(options: &clap::Command) -> Vec<Field> {
    options.get_arguments().filter(|option| !option.is_hide_set()).map(field).collect()
}

/// The arguments that would give `values` on a command line. A value is a name and its text; a list
/// repeats its name, and a switch is `true` or `false`. The text is never taken for an option.
pub fn arguments(
    options: &clap::Command,
    values: &[(impl AsRef<str>, impl AsRef<str>)],
) -> Result<Vec<String>> {
    let (mut positional, mut named) = (Vec::new(), Vec::new());
    for (name, value) in values.iter().map(|(name, value)| (name.as_ref(), value.as_ref())) {
        let Some(option) = options.get_arguments().find(|option| keyword(option) == name.replace('-', "_"))
        else {
            let near = suggestions(name, options.get_arguments().map(keyword));
            return Err(Error::Usage(format!("{} has no option `{name}`; {near}", options.get_name())));
        };
        match (option.get_long(), kind(option), value) {
            (None, ..) if value.starts_with('-') => {
                return Err(Error::Usage(format!("`{name}` cannot be {value}")));
            }
            (None, ..) => positional.push(value.to_owned()),
            (Some(flag), Kind::Switch, "true") => named.push(format!("--{flag}")),
            (_, Kind::Switch, "false") => {}
            (_, Kind::Switch, _) => {
                return Err(Error::Usage(format!("`{name}` is true or false, not {value}")));
            }
            (Some(flag), ..) => named.push(format!("--{flag}={value}")),
        }
    }
    positional.append(&mut named);
    Ok(positional)
}

/// Checks and parses `values`, as [`arguments`] takes them.
pub fn parse(options: clap::Command, values: &[(impl AsRef<str>, impl AsRef<str>)]) -> Result<ArgMatches> {
    let arguments = arguments(&options, values)?;
    Ok(options.no_binary_name(true).disable_help_flag(true).try_get_matches_from(arguments)?)
}

impl From<clap::Error> for Error {
    /// Keeps the cause, and drops the advice that only suits a command line.
    fn from(error: clap::Error) -> Self {
        let message = error.to_string();
        let cause = message.split("\n\nUsage:").next().unwrap_or_default();
        let cause = cause.split("\n\nFor more information").next().unwrap_or_default();
        Self::Usage(Vec::from_iter(cause.trim_start_matches("error: ").split_whitespace()).join(" "))
    }
}

fn keyword(option: &Arg) -> String {
    option.get_long().unwrap_or(option.get_id().as_str()).replace('-', "_")
}

fn kind(option: &Arg) -> Kind {
    let is_one_of = |types: &[TypeId]| types.iter().any(|id| option.get_value_parser().type_id() == *id);
    if matches!(option.get_action(), ArgAction::SetTrue) {
        Kind::Switch
    } else if is_one_of(&[TypeId::of::<Source>()]) {
        Kind::File
    } else if is_one_of(&[TypeId::of::<f64>(), TypeId::of::<f32>()]) {
        Kind::Real
    } else if is_one_of(&[
        TypeId::of::<usize>(),
        TypeId::of::<u64>(),
        TypeId::of::<u32>(),
        TypeId::of::<u16>(),
    ]) {
        Kind::Whole
    } else {
        Kind::Text
    }
}

fn field(option: &Arg) -> Field {
    let text = |help: Option<&clap::builder::StyledStr>| help.map(ToString::to_string).unwrap_or_default();
    let kind = kind(option);
    let choices = if kind == Kind::Switch { Vec::new() } else { option.get_possible_values() };
    let choices = choices.iter().filter(|choice| !choice.is_hide_set());
    Field {
        name: keyword(option),
        summary: text(option.get_help()),
        help: text(option.get_long_help().or(option.get_help())),
        heading: option.get_help_heading().map(str::to_owned),
        kind,
        placeholder: option
            .get_value_names()
            .into_iter()
            .flatten()
            .take(1)
            .map(|name| name.as_str())
            .collect(),
        is_list: matches!(option.get_action(), ArgAction::Append),
        is_required: option.is_required_set(),
        default: option.get_default_values().iter().map(|value| value.to_string_lossy().into()).collect(),
        choices: choices.map(|choice| (choice.get_name().to_owned(), text(choice.get_help()))).collect(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Command;

    #[test]
    fn a_value_is_never_an_option() {
        let options = Command::named("kwic").unwrap().options();
        let given = [("query", "--map=secret"), ("keep_case", "true"), ("regex", "false")];
        assert_eq!(arguments(&options, &given).unwrap(), ["--query=--map=secret", "--keep-case"]);
        assert_eq!(parse(options, &given).unwrap().get_one::<String>("query").unwrap(), "--map=secret");
    }

    #[test]
    fn fields_know_their_kinds() {
        let fields = fields(&Command::named("burstiness").unwrap().options());
        let find = |name: &str| fields.iter().find(|field| field.name == name).unwrap();
        assert_eq!(
            (find("min_count").kind, &find("min_count").default[..]),
            (Kind::Whole, &["5".into()][..])
        );
        assert_eq!((find("stop").kind, find("stop").is_list), (Kind::File, true));
        assert_eq!(find("keep_case").kind, Kind::Switch);
        assert_eq!(find("prior").choices.len(), 2);
    }

    #[test]
    fn errors_name_the_cause_alone() {
        let refusal =
            |pairs: &[(&str, &str)]| parse(Command::named("freq").unwrap().options(), pairs).unwrap_err();
        assert!(refusal(&[("min_cont", "2")]).to_string().contains("min_count"));
        assert_eq!(
            refusal(&[("top", "x")]).to_string(),
            "invalid value 'x' for '--top <N>': invalid digit found in string"
        );
    }
}
