//! Every option of every command changes the result, or is refused by name. Both come from the command line's
//! own description, so an option that has no line in cases.txt fails.

mod cases;
mod inputs;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;

use cases::{Arguments, Cases, Way};
use clap::error::ErrorKind;
use lexburst::{Context, Error};
use lexburst_cli::embed::Call;
use rayon::prelude::*;

use crate::support::Scratch;

/// One never ends, and the other has no options.
const LEFT_OUT: [&str; 2] = ["serve", "completions"];

/// How a run ended.
#[derive(Clone, Debug, PartialEq)]
enum Ending {
    /// The contents of each file; a folder has none.
    Wrote(BTreeMap<String, Option<Vec<u8>>>),
    Refused(String),
    Failed(String),
}

/// Runs one command in this process, as starting thousands of them would take most of the time.
struct Runner<'a> {
    command: &'a clap::Command,
    inputs: &'a Scratch,
    done: HashMap<Arguments, Ending>,
}

impl Runner<'_> {
    fn run(&mut self, arguments: &Arguments) -> Ending {
        if !self.done.contains_key(arguments) {
            self.done.insert(arguments.clone(), self.run_afresh(arguments));
        }
        self.done[arguments].clone()
    }

    fn run_afresh(&self, arguments: &Arguments) -> Ending {
        let results = Scratch::new();
        let located = |name: &str, value: &str| {
            let path = if value.starts_with("out.") { results.path(value) } else { self.inputs.path(value) };
            if name == "output" && path.exists() {
                std::fs::copy(&path, results.path(value)).unwrap();
                return results.path(value).display().to_string();
            }
            if value.starts_with("out.") || path.exists() { path.display().to_string() } else { value.into() }
        };
        let values = self.command.get_arguments().map(name).filter_map(|name| {
            let usual = [("corpus", "a.lxb"), ("output", "out.txt"), ("threads", "1")];
            let usual = usual.into_iter().find(|usual| usual.0 == name).map(|usual| usual.1);
            Some((name.to_owned(), located(name, arguments.get(name).map(String::as_str).or(usual)?)))
        });
        match self.call(&Vec::from_iter(values)).map_err(|error| error.downcast::<Error>()) {
            Ok(()) => Ending::Wrote(contents(&results.path(""))),
            Err(Ok(Error::Usage(cause))) => Ending::Refused(cause),
            Err(other) => Ending::Failed(format!("{other:?}")),
        }
    }

    fn call(&self, values: &[(String, String)]) -> anyhow::Result<()> {
        let (command, context) = (self.command.get_name(), &mut Context::default());
        let call = Call::new(command, values)?;
        call.within(context, |context| match command {
            "index" => call.index(context),
            "report" => call.report(None, context).map(drop),
            "simulate" => call.simulate(context).map(drop),
            _ => call.analyse(None, context).map(drop),
        })
    }

    /// Whether the option changed the result, or else what is wrong.
    fn attempt(&mut self, option: &clap::Arg, way: &Way, cases: &Cases) -> Result<bool, String> {
        let (value, given) = cases.trials.get(name(option)).ok_or("has no case")?;
        let mut arguments = way.arguments.clone();
        arguments.extend(given.clone());
        let mut without = arguments.clone();
        if arguments.insert(name(option).into(), value.clone()).as_ref() == Some(value) {
            without.remove(name(option));
        }
        let should_change = !way.same.iter().any(|same| same == name(option));
        match self.run(&arguments) {
            Ending::Refused(cause) if names(&cause, option) => Ok(false),
            // clap names the option that this one needs.
            Ending::Refused(cause) if cause.contains("required arguments were not provided") => Ok(false),
            Ending::Refused(_) if matches!(self.run(&without), Ending::Refused(_)) => Ok(false),
            Ending::Refused(cause) => Err(format!("is refused without being named: {cause}")),
            // It must still work in another way of running.
            Ending::Failed(_) if is_own(option) => Ok(false),
            Ending::Failed(cause) => Err(format!("fails: {cause}")),
            ending => match (ending != self.run(&without), should_change) {
                (false, true) => Err("is ignored".into()),
                (true, false) => Err("should change nothing".into()),
                (changed, _) => Ok(changed),
            },
        }
    }
}

fn contents(folder: &Path) -> BTreeMap<String, Option<Vec<u8>>> {
    let files = std::fs::read_dir(folder).unwrap().map(Result::unwrap);
    files.map(|file| (file.file_name().display().to_string(), std::fs::read(file.path()).ok())).collect()
}

fn name(option: &clap::Arg) -> &str {
    option.get_long().unwrap_or(option.get_id().as_str())
}

fn names(message: &str, option: &clap::Arg) -> bool {
    let mut words = message.split(|c: char| !c.is_alphanumeric() && c != '-');
    words.any(|word| word.strip_prefix("--") == Some(name(option)))
}

fn is_own(option: &clap::Arg) -> bool {
    option.get_help_heading().is_none()
}

/// Every run has `--output`, as its result is read from there.
fn options(command: &clap::Command) -> impl Iterator<Item = &clap::Arg> {
    command.get_arguments().filter(|option| option.get_long().is_some_and(|name| name != "output"))
}

fn faults(command: &clap::Command, inputs: &Scratch) -> Vec<String> {
    let (title, cases) = (command.get_name(), Cases::of(command.get_name()));
    let mut runner = Runner { command, inputs, done: HashMap::new() };
    let (mut faults, mut working) = (Vec::new(), BTreeSet::new());
    for (number, way) in cases.ways.iter().enumerate() {
        match runner.run(&way.arguments) {
            Ending::Wrote(files) if !files.is_empty() => {}
            ending => faults.push(format!("{title} {:?} ends in {ending:?}", way.arguments)),
        }
        for option in options(command).filter(|option| number == 0 || is_own(option)) {
            match runner.attempt(option, way, &cases) {
                Ok(changed) => working.extend(changed.then_some(name(option))),
                Err(fault) => faults.push(format!("{title} {:?}: --{} {fault}", way.arguments, name(option))),
            }
        }
    }
    let idle = options(command).filter(|option| is_own(option) && !working.contains(name(option)));
    faults.extend(idle.map(|option| format!("{title}: --{} works in no way of running", name(option))));
    faults.extend(cases.ways.is_empty().then(|| format!("{title} has no case")));
    faults
}

fn commands() -> Vec<clap::Command> {
    let all = lexburst_cli::command();
    all.get_subcommands().filter(|command| !LEFT_OUT.contains(&command.get_name())).cloned().collect()
}

#[test]
fn an_option_applies_or_is_refused() {
    let inputs = inputs::write();
    let faults: Vec<String> = commands().par_iter().flat_map(|command| faults(command, &inputs)).collect();
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

/// clap forgives the lack of an option that another needs, if a third option rules it out.
#[test]
fn no_third_option_excuses_the_lack_of_a_second() {
    let mut faults = Vec::new();
    for command in commands() {
        let (title, cases) = (command.get_name().to_owned(), Cases::of(command.get_name()));
        let mut command = command.no_binary_name(true);
        let trial = |option: &clap::Arg| match cases.trials.get(name(option))?.0.as_str() {
            "true" => Some((option.clone(), format!("--{}", name(option)))),
            value => Some((option.clone(), format!("--{}={value}", name(option)))),
        };
        let own = Vec::from_iter(options(&command).filter(|option| is_own(option)).filter_map(trial));
        let mut lacking = |arguments: &[&String]| match command.try_get_matches_from_mut(arguments) {
            Err(error) if error.kind() == ErrorKind::MissingRequiredArgument => {
                let message = Error::from(error).to_string();
                Some(Vec::from_iter(own.iter().filter(|own| names(&message, &own.0)).map(|own| &own.1)))
            }
            other => other.ok().map(|_| Vec::new()),
        };
        let always = lacking(&[]).unwrap();
        for (_, first) in &own {
            let Some(needed) = lacking(&[first]) else { continue };
            for second in needed.into_iter().filter(|second| !always.contains(second)) {
                for (_, third) in own.iter().filter(|own| own.1 != *second) {
                    if lacking(&[first, third]).is_some_and(|needed| !needed.contains(&second)) {
                        faults.push(format!("{title} {first} {third} lacks {second}"));
                    }
                }
            }
        }
    }
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}
