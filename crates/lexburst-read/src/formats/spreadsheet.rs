//! Workbooks. Each sheet is written out as CSV and read as that, so that the two cannot differ.

use std::io::{BufReader, Read, Seek};
use std::sync::Arc;

use calamine::{
    Cell, Data, DataRef, ExcelDateTime, Ods, Reader, SheetType, SheetVisible, Sheets, Xls, Xlsb, Xlsx,
};

use super::package::{self, Package, Step};
use super::{Cutter, delimited};
use crate::limits::{FIELDS, NAME_BYTES};
use crate::notes::Note;
use crate::source::Source;
use crate::stream::TextStream;
use crate::unpack::{Allowance, Contents};
use crate::{Cause, Error, Parsed, layout, table};

/// What a cell costs in memory besides its text.
const CELL_BYTES: f64 = 32.0;

/// Reads every sheet that has a text field by name; failing that, the largest and those headed like it.
pub(super) fn read(source: &Arc<Source>, contents: Contents, parsed: &mut Parsed) -> Result<(), Error> {
    let sheets = sheets(source, &contents).map_err(|cause| source.fault(cause))?;
    let options = &source.run.options;
    let keys = layout::header_names(options);
    let header =
        |csv: &String| table::find_header(csv.as_bytes(), true, b',', &keys).map(|header| header.names);
    let headers: Vec<_> = sheets.iter().map(|(_, csv)| header(csv).unwrap_or_default()).collect();
    let has_text = |names: &Vec<String>| names.iter().any(|name| layout::is_text_name(options, name));
    let largest = (0..sheets.len()).rev().max_by_key(|&index| sheets[index].1.len());
    let model = largest.filter(|_| !headers.iter().any(has_text)).map(|index| &headers[index]);
    let is_wanted = |names: &Vec<String>| model.map_or(has_text(names), |model| model == names);
    let has_several = headers.iter().filter(|names| is_wanted(names)).count() > 1;

    for ((name, csv), names) in sheets.into_iter().zip(&headers) {
        if !is_wanted(names) {
            leave_out(source, &name);
            continue;
        }
        let sheet = Arc::new(Source { sheet: has_several.then_some(name), ..Source::clone(source) });
        let mut stream = TextStream::of_text(sheet, csv)?;
        match delimited::open(&mut stream, b',')? {
            Some(cutter) => read_rows(cutter, stream, parsed)?,
            None => {
                source.note(Note::TextlessTable, 1);
                break;
            }
        }
    }
    Ok(())
}

fn read_rows(mut cutter: Box<dyn Cutter>, mut stream: TextStream, parsed: &mut Parsed) -> Result<(), Error> {
    while let Some(piece) = cutter.cut(&mut stream)? {
        piece.parse(parsed)?;
    }
    Ok(())
}

fn leave_out(source: &Source, sheet: &str) {
    source.run.notes.add(Note::Sheet, 1, &format!("{}: {sheet}", source.file));
}

/// The name of each visible sheet that has any cells, and those as CSV.
pub fn sheets(source: &Source, contents: &Contents) -> Result<Vec<(String, String)>, Cause> {
    let mut workbook = open(contents)?;
    let mut sheets = Vec::new();
    for sheet in workbook.sheets_metadata().to_vec() {
        if sheet.typ != SheetType::WorkSheet {
            continue;
        } else if sheet.visible != SheetVisible::Visible {
            leave_out(source, &sheet.name);
            continue;
        }
        let mut cells = Cells { text: String::new(), places: Vec::new(), allowance: &contents.allowance };
        // Cell by cell where the library can, since one far-off cell makes a grid of them vast.
        match &mut workbook {
            _ if sheet.name.len() > NAME_BYTES => return Err(Cause::NameTooLong),
            Sheets::Xlsx(workbook) => {
                let mut reader = workbook.worksheet_cells_reader(&sheet.name).map_err(Cause::damaged)?;
                cells.add_all(|| reader.next_cell())?;
            }
            Sheets::Xlsb(workbook) => {
                let mut reader = workbook.worksheet_cells_reader(&sheet.name).map_err(Cause::damaged)?;
                cells.add_all(|| reader.next_cell())?;
            }
            _ => {
                for (row, column, value) in
                    workbook.worksheet_range(&sheet.name).map_err(Cause::damaged)?.used_cells()
                {
                    cells.add((row as u32, column as u32), &written(value))?;
                }
            }
        }
        if !cells.places.is_empty() {
            sheets.push((sheet.name, cells.into_csv()?));
        }
    }
    Ok(sheets)
}

fn open(contents: &Contents) -> Result<Sheets<impl Read + Seek + use<>>, Cause> {
    let file = BufReader::with_capacity(1 << 16, contents.bytes.clone());
    if package::is_compound_file(&contents.bytes) {
        return match Xlsx::new(contents.bytes.clone()) {
            Err(calamine::XlsxError::Password) => Err(Cause::Encrypted),
            _ => Xls::new(file).map(Sheets::Xls).map_err(|error| match error {
                calamine::XlsError::Password => Cause::Encrypted,
                other => Cause::damaged(other),
            }),
        };
    }
    let mut package = Package::open(contents)?;
    package.check_size()?;
    if package.has("content.xml") {
        check_repeats(&package.text("content.xml")?, &contents.allowance)?;
        Ods::new(file).map(Sheets::Ods).map_err(|error| match error {
            calamine::OdsError::Password => Cause::Encrypted,
            other => Cause::damaged(other),
        })
    } else if package.has("xl/workbook.bin") {
        Xlsb::new(file).map(Sheets::Xlsb).map_err(Cause::damaged)
    } else {
        Xlsx::new(file).map(Sheets::Xlsx).map_err(Cause::damaged)
    }
}

/// ODS may say that a cell or a row is repeated a million times, which is another way to make a bomb. The library
/// writes out those repeats, and also the empty cells up to the last row and column that hold anything.
fn check_repeats(xml: &str, allowance: &Allowance) -> Result<(), Cause> {
    let repeats = |tag: &quick_xml::events::BytesStart, name: &str| {
        let count = tag.contains("-repeated").then(|| package::attribute(tag, name)).flatten();
        count.and_then(|count| count.parse::<u32>().ok()).map_or(1.0, f64::from)
    };
    // Each is rows and then columns: of the present cell, of the sheet up to it, and up to the last full one.
    let [mut repeated, mut reached, mut filled] = [[0.0_f64; 2]; 3];
    let mut bytes = 0.0;
    package::walk(xml, |step| match step {
        Step::Open("table-row", tag) => {
            repeated[0] = repeats(tag, "number-rows-repeated");
            reached = [reached[0] + repeated[0], 0.0];
        }
        Step::Open("table-cell" | "covered-table-cell", tag) => {
            repeated[1] = repeats(tag, "number-columns-repeated");
            reached[1] += repeated[1];
            if tag.contains("value") || tag.contains("formula") {
                filled = [reached[0], filled[1].max(reached[1])];
                bytes += tag.len() as f64 * (repeated[0] * repeated[1] - 1.0).max(0.0);
            }
        }
        Step::Text(text) => {
            bytes += text.trim_ascii().len() as f64 * (repeated[0] * repeated[1] - 1.0).max(0.0)
        }
        Step::Close("table") => {
            bytes += CELL_BYTES * filled[0] * filled[1];
            [reached, filled] = Default::default();
        }
        _ => {}
    })?;
    allowance.spend(bytes as u64)
}

fn written(value: &Data) -> String {
    match value {
        Data::DateTime(moment) => written_date(moment),
        other => other.to_string(),
    }
}

fn written_date(moment: &ExcelDateTime) -> String {
    const DAY: f64 = 86_400.0;
    /// The first day of the year 10000.
    const LAST_DAY: f64 = 2_958_466.0;
    let days = moment.as_f64();
    if !(0.0..LAST_DAY).contains(&days) {
        return days.to_string();
    } else if moment.is_duration() || days < 1.0 {
        let seconds = (days * DAY).round() as u64;
        return format!("{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
    }
    match moment.to_ymd_hms_milli() {
        (year, month, day, 0, 0, 0, _) => format!("{year:04}-{month:02}-{day:02}"),
        (year, month, day, hour, minute, second, _) => {
            format!("{year:04}-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02}")
        }
    }
}

/// The cells of a sheet that are not empty.
struct Cells<'a> {
    text: String,
    /// Each one's row and column, and its start and end in `text`.
    places: Vec<((u32, u32), usize, usize)>,
    allowance: &'a Allowance,
}

impl Cells<'_> {
    fn add_all<'a, E: ToString>(
        &mut self,
        mut next: impl FnMut() -> Result<Option<Cell<DataRef<'a>>>, E>,
    ) -> Result<(), Cause> {
        while let Some(cell) = next().map_err(Cause::damaged)? {
            match cell.get_value() {
                DataRef::SharedString(text) => self.add(cell.get_position(), text)?,
                DataRef::String(text) => self.add(cell.get_position(), text)?,
                other => self.add(cell.get_position(), &written(&other.clone().into()))?,
            }
        }
        Ok(())
    }

    fn add(&mut self, place: (u32, u32), value: &str) -> Result<(), Cause> {
        if !value.trim_start().is_empty() {
            self.allowance.spend(value.len() as u64)?;
            self.places.push((place, self.text.len(), self.text.len() + value.len()));
            self.text.push_str(value);
        }
        Ok(())
    }

    fn into_csv(mut self) -> Result<String, Cause> {
        self.places.sort_by_key(|&(place, ..)| place);
        self.places.dedup_by_key(|&mut (place, ..)| place);
        let columns: foldhash::HashSet<u32> = self.places.iter().map(|&((_, column), ..)| column).collect();
        let mut columns: Vec<u32> = columns.into_iter().collect();
        columns.sort_unstable();
        if columns.len() > FIELDS {
            return Err(Cause::TooManyFields);
        }
        let mut csv = String::with_capacity(self.text.len() + 4 * self.places.len());
        // One column needs no separator, and a list with no header would take this line for a term.
        if columns.len() > 1 {
            csv.push_str("sep=,\n");
        }
        let mut next_row = 0;
        for cells in self.places.chunk_by(|one, other| one.0.0 == other.0.0) {
            self.allowance.spend(columns.len() as u64)?;
            // An empty row sets a title apart from the header.
            if cells[0].0.0 > std::mem::replace(&mut next_row, cells[0].0.0.saturating_add(1)) {
                csv.push('\n');
            }
            let mut cells = cells.iter().peekable();
            for &column in &columns {
                if let Some(&(_, start, end)) = cells.next_if(|((_, found), ..)| *found == column) {
                    quote(&self.text[start..end], &mut csv);
                }
                csv.push(',');
            }
            csv.pop();
            csv.push('\n');
        }
        Ok(csv)
    }
}

fn quote(cell: &str, csv: &mut String) {
    if !cell.contains([',', '"', '\n', '\r', '`']) && !cell.starts_with(' ') {
        return csv.push_str(cell);
    }
    csv.extend(["\"", &cell.replace('"', "\"\""), "\""]);
}
