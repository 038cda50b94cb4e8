//! Where results go, and in which format.

use std::collections::HashSet;
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use clap::builder::{PossibleValue, PossibleValuesParser};
use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, Command, ValueEnum, value_parser};
use lexburst::export::{Format, check_figure_name, extension, save, save_figure, save_with};
use lexburst::options::heading;
use lexburst::{About, Context, Error, Outcome, Product, Role, Stream};

use crate::terminal::{self, Screen};

const ALIGNED: &str = "table";

pub(crate) struct Output {
    file: Option<PathBuf>,
    /// None for an aligned table.
    format: Option<Format>,
    plot: Option<PathBuf>,
    /// What takes the table's place, and whether the user asked for it.
    instead: Option<(Product, bool)>,
    beside: Vec<(Product, PathBuf)>,
    /// Whether a result that has no file goes to standard output.
    prints: bool,
}

impl Output {
    /// Adds the options, with those for the analysis's figure and products among its own.
    pub fn add_to(command: Command, analysis: &lexburst::Command) -> Command {
        let path = |name| Arg::new(name).long(name).value_name("FILE").value_parser(value_parser!(PathBuf));
        let plot =
            analysis.about.figure.map(|figure| path("plot").help(format!("Draw {figure}, as SVG or PNG")));
        let (beside, instead): (Vec<&Product>, _) =
            analysis.products.iter().partition(|product| product.role == Role::Beside);
        let own_formats = instead.iter().map(|product| PossibleValue::new(product.name).help(product.help));
        let formats =
            Format::value_variants().iter().filter_map(Format::to_possible_value).chain(own_formats);
        let beside = beside.iter().map(|product| path(product.name).help(product.help));
        let usual = instead.iter().find(|product| product.role == Role::Default);
        let aligned = PossibleValue::new(ALIGNED).help("Aligned and rounded, for reading");
        let format = Arg::new("format")
            .long("format")
            .value_name("FORMAT")
            .value_parser(PossibleValuesParser::new([aligned].into_iter().chain(formats)))
            .help(format!(
                "The format of the results [default: by extension; {}]",
                usual.map_or("table on a terminal, tsv in a pipe", |product| product.name)
            ));
        let file = path("output").short('o').help(match usual {
            Some(_) => "Write the result to FILE; with a table's extension, such as .csv, write the table",
            None => "Write every row to FILE, in the format that its extension names",
        });
        let command = command.next_help_heading(None).args(plot).args(beside).arg(file);
        command.next_help_heading(heading::RESULTS).arg(format)
    }

    /// Finds, before any work is done, what would keep the results from being written.
    pub fn from_matches(matches: &ArgMatches, products: &[Product]) -> Result<Self, Error> {
        Self::new(matches, products, true)
    }

    /// [`Output::from_matches`], for a caller that keeps the result instead of printing it.
    pub fn to_files(matches: &ArgMatches, products: &[Product]) -> Result<Self, Error> {
        Self::new(matches, products, false)
    }

    /// One file that is not a table, or none.
    pub fn only(file: Option<PathBuf>) -> Self {
        Self { file, format: None, plot: None, instead: None, beside: Vec::new(), prints: false }
    }

    fn new(matches: &ArgMatches, products: &[Product], prints: bool) -> Result<Self, Error> {
        let path = |name| matches.try_get_one::<PathBuf>(name).ok().flatten().cloned();
        let (file, plot) = (path("output").filter(|file| file.as_os_str() != "-"), path("plot"));
        let on_terminal = prints && file.is_none() && io::stdout().is_terminal();
        let named = matches.get_one::<String>("format");
        let evaluates = matches!(matches.try_get_one("evaluate"), Ok(Some(true)));
        let instead =
            product_instead(products, named, file.as_deref()).filter(|&(_, is_named)| is_named || !evaluates);
        let format = match (named, &file) {
            (Some(name), _) if instead.is_none() => Format::from_str(name, false).ok(),
            (None, Some(file)) if instead.is_none() => Some(Format::of(file)?),
            _ => (!on_terminal).then_some(Format::Tsv),
        };
        let is_text =
            format.is_none_or(Format::is_text) && instead.is_none_or(|(product, _)| product.is_text);
        if on_terminal && !is_text {
            return Err(Error::Usage("this format is not text; name a file for it with -o".into()));
        }
        plot.as_deref().map(check_figure_name).transpose()?;
        let beside = products.iter().filter(|product| product.role == Role::Beside);
        let beside = beside.filter_map(|product| Some((*product, path(product.name)?))).collect();
        let output = Self { file, format, plot, instead, beside, prints };
        output.check_nothing_is_lost(matches)?;
        let mut names = HashSet::new();
        if let Some(file) = output.files().find(|file| !names.insert(std::path::absolute(file).ok())) {
            return Err(Error::Usage(format!("two results name the same file, {}", file.display())));
        }
        output.files().try_for_each(require_folder)?;
        Ok(output)
    }

    /// Refuses what would go only into a table that another format replaces.
    fn check_nothing_is_lost(&self, matches: &ArgMatches) -> Result<(), Error> {
        let is_given = |id: &&str| {
            matches.try_contains_id(id).is_ok() && matches.value_source(id) == Some(ValueSource::CommandLine)
        };
        match self.instead.zip(["qrels", "snippets", "show"].into_iter().find(is_given)) {
            Some(((Product { name, role: Role::Format, .. }, _), option))
                if self.prints && self.beside.is_empty() =>
            {
                Err(Error::Usage(format!("the format {name} has no place for --{option}; ask for a table")))
            }
            _ => Ok(()),
        }
    }

    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.file
            .iter()
            .chain(&self.plot)
            .chain(self.beside.iter().map(|(_, file)| file))
            .map(PathBuf::as_path)
    }

    pub fn products(&self) -> Vec<Product> {
        let instead = self.instead.map(|(product, _)| product);
        self.beside.iter().map(|(product, _)| *product).chain(instead).collect()
    }

    /// The file for the table, if there is one of that name already.
    pub fn earlier_file(&self) -> Option<PathBuf> {
        self.file.as_ref()?.canonicalize().ok()
    }

    pub fn wants_figure(&self) -> bool {
        self.plot.is_some()
    }

    /// How many rows of a group will be shown at most, unless `--top` asks for more.
    pub fn rows_shown(&self) -> Option<usize> {
        Screen::of_stdout()
            .filter(|_| self.prints && self.file.is_none() && self.format.is_none())
            .map(|_| terminal::SCREEN_ROWS)
    }

    /// Whether the result goes out once, to a file or a pipe, and is not kept.
    pub fn streams(&self) -> bool {
        self.prints && self.format.is_some() && (self.file.is_some() || !io::stdout().is_terminal())
    }

    pub fn write(&self, outcome: &Outcome, about: &About, context: &Context) -> Result<(), Error> {
        let made = |product: Product| {
            let lacking = || Error::Usage(format!("these options make nothing for {}", product.name));
            outcome.product(product).ok_or_else(lacking)
        };
        let instead = match self.instead {
            _ if matches!(outcome.stream, Some(Stream::Product(..))) => None,
            Some((product, true)) => Some(made(product)?),
            instead => instead.and_then(|(product, _)| outcome.product(product)),
        };
        for (product, file) in &self.beside {
            save(file, made(*product)?)?;
        }
        // The figure comes first, so that a pipe that closes early does not lose it.
        if let Some((plot, figure)) = self.plot.as_ref().zip(outcome.figure.as_ref()) {
            save_figure(figure, plot)?;
        }
        let write = |out: &mut (dyn Write + Send), screen| match (&outcome.stream, instead, self.format) {
            (Some(Stream::Product(_, parts)), ..) => {
                parts(context, &mut |bytes| Ok(out.write_all(&bytes).and_then(|()| out.flush())?))
            }
            (Some(Stream::Rows(parts)), _, Some(format)) => {
                format.write_parts(&outcome.table, |take| parts(context, take), out)
            }
            (_, Some(bytes), _) => Ok(out.write_all(bytes).and_then(|()| out.flush())?),
            (.., Some(format)) => format.write(&outcome.table, out),
            (.., None) => Ok(out.write_all(terminal::render(outcome, about, screen).as_bytes())?),
        };
        match &self.file {
            Some(file) => save_with(file, |out| write(out, None)),
            None if self.prints => write(&mut io::stdout(), Screen::of_stdout()),
            None => Ok(()),
        }
    }
}

/// The product that takes the table's place, and whether the format or the file's extension names it.
fn product_instead(
    products: &[Product],
    format: Option<&String>,
    file: Option<&Path>,
) -> Option<(Product, bool)> {
    let ending = file.map(extension).unwrap_or_default();
    let is_named =
        |product: &Product| format.map_or(ending == product.extension, |name| name == product.name);
    let named = products.iter().find(|product| product.role != Role::Beside && is_named(product));
    let wants_table = format.is_some() || Format::from_str(&ending, false).is_ok();
    let usual = products.iter().find(|product| product.role == Role::Default && !wants_table);
    named.or(usual).map(|product| (*product, named.is_some()))
}

pub(crate) fn require_folder(file: &Path) -> Result<(), Error> {
    if file.parent().is_some_and(|folder| folder != "" && !folder.is_dir()) {
        return Err(Error::Unsuitable(format!("cannot write {}: there is no such folder", file.display())));
    }
    Ok(())
}
