//! Reads cases.txt, which describes its own lines.

use std::collections::{BTreeMap, HashMap};

/// Each option's value, and "true" for a switch.
pub type Arguments = BTreeMap<String, String>;

/// One way to run a command.
pub struct Way {
    pub arguments: Arguments,
    /// The options that rightly change nothing.
    pub same: Vec<String>,
}

/// The cases of one command.
#[derive(Default)]
pub struct Cases {
    pub ways: Vec<Way>,
    /// For each option, a value that should matter, and what must be given for it to matter.
    pub trials: HashMap<String, (String, Arguments)>,
}

fn arguments(line: &str) -> Arguments {
    let (mut arguments, mut name) = (Arguments::new(), "corpus".to_owned());
    for word in shlex::split(line).unwrap() {
        let option = word.strip_prefix("--");
        name = option.map_or(name, str::to_owned);
        arguments.insert(name.clone(), if option.is_some() { "true".into() } else { word });
    }
    arguments
}

impl Cases {
    pub fn of(command: &str) -> Self {
        let all = crate::support::in_repository("crates/lexburst-cli/tests/all/every_option/cases.txt");
        let (mut cases, mut same, mut applies) = (Self::default(), Vec::new(), true);
        for line in std::fs::read_to_string(all).unwrap().lines() {
            match line.split_once(' ').unwrap_or((line, "")) {
                (heading, _) if heading.starts_with('[') => applies = heading == format!("[{command}]"),
                ("" | "#", _) => {}
                _ if !applies => {}
                ("run", rest) => cases.ways.push(Way { arguments: arguments(rest), same: same.clone() }),
                ("same", rest) => cases
                    .ways
                    .last_mut()
                    .map_or(&mut same, |way| &mut way.same)
                    .extend(arguments(rest).into_keys()),
                ("try", rest) => {
                    let (own, given) = rest.split_once('|').unwrap_or((rest, ""));
                    let (option, value) = arguments(own).pop_first().unwrap();
                    cases.trials.insert(option, (value, arguments(given)));
                }
                _ => panic!("no case starts like `{line}`"),
            }
        }
        cases
    }
}
