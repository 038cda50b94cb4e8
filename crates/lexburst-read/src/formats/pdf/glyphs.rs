//! Gathers the glyphs that a page draws into lines, in the order in which it draws them.

use hayro_interpret::font::{Glyph, GlyphRun};
use hayro_interpret::hayro_cmap::{BfString, WritingMode};
use hayro_interpret::hayro_syntax::page::Page;
use hayro_interpret::kurbo::{Affine, BezPath, Point, Rect, Vec2};
use hayro_interpret::{
    BlendMode, ClipPath, Context, Device, DrawMode, DrawProps, Image, ImageDrawProps, InterpreterCache,
    InterpreterSettings, RenderContent, SoftMask, TransformExt, interpret_page,
};

use crate::Cause;
use crate::unpack::Allowance;

/// Glyphs are measured in thousandths of the font's size.
const EM: f64 = 1000.0;
/// As shares of the font's size: the least gap between words, and the most that a line's glyphs rise or fall.
const WORD_GAP: f64 = 0.14;
const LINE_SHIFT: f64 = 0.55;
/// More glyphs and figures than this on one page means that they draw each other without end.
const MOST_MARKS: u64 = 4_000_000;

/// A line of text. Its places are along and across its own direction, so that a turned page reads the same.
pub struct Line {
    pub text: String,
    pub left: f64,
    pub right: f64,
    /// Greater further down the page.
    pub baseline: f64,
    pub size: f64,
}

#[derive(Default)]
pub struct PageText {
    pub lines: Vec<Line>,
    /// Glyphs whose fonts say which letters they are, and those whose fonts do not.
    pub known: u64,
    pub unknown: u64,
    pub has_picture: bool,
    last: Option<Placed>,
    marks: u64,
    /// Whether the last line is being drawn from the right.
    runs_leftwards: bool,
}

#[derive(Clone, Copy)]
struct Placed {
    direction: Vec2,
    start: f64,
    end: f64,
    baseline: f64,
    size: f64,
}

pub fn read_page<'a>(
    page: &Page<'a>,
    cache: &InterpreterCache<'a>,
    allowance: &Allowance,
) -> Result<PageText, Cause> {
    // Any number of pages may name one stream.
    allowance.spend(page.page_stream().map_or(0, |stream| stream.len() as u64))?;
    let (width, height) = page.render_dimensions();
    let area = Rect::new(0.0, 0.0, width.into(), height.into());
    let settings = InterpreterSettings { render_content: RenderContent::PAGE, ..Default::default() };
    let mut context =
        Context::new(page.initial_transform(true).to_kurbo(), area, cache, page.xref(), settings);
    let mut text = PageText::default();
    interpret_page(page, &mut context, &mut text);
    text.end_line();
    Ok(text)
}

impl PageText {
    fn count(&mut self, marks: usize) {
        self.marks += marks as u64;
        if self.marks > MOST_MARKS {
            // The library has no other way to be stopped.
            std::panic::resume_unwind(Box::new(Cause::damaged("a page draws itself without end")));
        }
    }

    fn add(&mut self, letters: &str, at: Placed) {
        let is_on_line = |last: &Placed| {
            let size = last.size.max(at.size);
            last.direction.dot(at.direction) > 0.99
                && (at.baseline - last.baseline).abs() < LINE_SHIFT * size
                && at.start > last.start - 3.0 * size
        };
        let last = self.last.replace(at).filter(is_on_line);
        let (Some(last), Some(line)) = (last, self.lines.last_mut()) else {
            self.end_line();
            let Placed { start: left, end: right, baseline, size, .. } = at;
            let mut text = String::with_capacity(96);
            text.push_str(letters);
            return self.lines.push(Line { text, left, right, baseline, size });
        };
        let overlap = last.end.min(at.end) - last.start.max(at.start);
        if overlap > 0.6 * (last.end - last.start).min(at.end - at.start).max(0.1 * at.size) {
            // Bold may be faked by drawing twice, and TeX draws an accent apart from its letter.
            if line.text.ends_with(letters) && (at.start - last.start).abs() < 0.1 * at.size {
                return;
            } else if let Some(accent) = letters.chars().next().and_then(combining) {
                self.last = Some(last);
                return line.text.push(accent);
            } else if let Some(accent) = line.text.chars().next_back().and_then(combining) {
                line.text.pop();
                line.text.push_str(if letters == "ı" { "i" } else { letters });
                return line.text.push(accent);
            }
        }
        let is_leftwards = at.start < last.start && letters.starts_with(is_right_to_left);
        self.runs_leftwards |= is_leftwards;
        let gap = if is_leftwards { last.start - at.end } else { at.start - last.end };
        let is_note_mark =
            at.baseline < last.baseline - 0.2 * last.size && letters.starts_with(char::is_numeric);
        let is_apart = gap > WORD_GAP * last.size.max(at.size) || gap < -at.size || is_note_mark;
        if letters == " " {
            if !line.text.ends_with(' ') {
                line.text.push(' ');
            }
            return;
        } else if is_apart && !line.text.ends_with(' ') {
            line.text.push(' ');
        }
        if line.text.len() <= 1 && line.text.trim().is_empty() {
            line.left = at.start;
        }
        line.text.push_str(letters);
        line.right = line.right.max(at.end);
        if at.size > line.size && line.text.len() < 8 {
            (line.size, line.baseline) = (at.size, at.baseline);
        }
    }

    fn end_line(&mut self) {
        let Some(line) = self.lines.last_mut() else { return };
        line.text.truncate(line.text.trim_end().len());
        line.text.drain(..line.text.len() - line.text.trim_start().len());
        if line.text.is_empty() {
            self.lines.pop();
        } else if !std::mem::take(&mut self.runs_leftwards) && line.text.contains(is_right_to_left) {
            line.text = in_reading_order(&line.text);
        }
    }
}

fn combining(accent: char) -> Option<char> {
    Some(match accent {
        '`' => '\u{300}',
        '´' => '\u{301}',
        'ˆ' => '\u{302}',
        '˜' => '\u{303}',
        '¯' => '\u{304}',
        '˘' => '\u{306}',
        '˙' => '\u{307}',
        '¨' => '\u{308}',
        '˚' => '\u{30a}',
        '˝' => '\u{30b}',
        'ˇ' => '\u{30c}',
        '¸' => '\u{327}',
        '˛' => '\u{328}',
        _ => return None,
    })
}

fn is_right_to_left(letter: char) -> bool {
    matches!(letter, '\u{590}'..='\u{8ff}' | '\u{fb1d}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}')
        && !letter.is_numeric()
}

/// Hebrew and Arabic are mostly drawn from the left, last letter first.
fn in_reading_order(drawn: &str) -> String {
    let is_turned = |word: &str| word.contains(is_right_to_left);
    let words: Vec<&str> = drawn.split(' ').collect();
    let turn = |run: &[&str]| match is_turned(run[0]) {
        true => run.join(" ").chars().rev().collect(),
        false => run.join(" "),
    };
    let mut runs: Vec<String> =
        words.chunk_by(|one, other| is_turned(one) == is_turned(other)).map(turn).collect();
    if 2 * words.iter().filter(|word| is_turned(word)).count() > words.len() {
        runs.reverse();
    }
    runs.join(" ")
}

fn spelled(letter: char, buffer: &mut [u8; 4]) -> &str {
    match letter {
        'ﬀ' => "ff",
        'ﬁ' => "fi",
        'ﬂ' => "fl",
        'ﬃ' => "ffi",
        'ﬄ' => "ffl",
        'ﬅ' | 'ﬆ' => "st",
        _ if letter.is_whitespace() => " ",
        _ if letter.is_control() => "\u{fffd}",
        _ => letter.encode_utf8(buffer),
    }
}

fn place(transform: Affine, advance: f64, is_vertical: bool) -> Option<Placed> {
    let [a, b, c, d, ..] = transform.as_coeffs();
    let (along, advance) = if is_vertical { (Vec2::new(-c, -d), EM) } else { (Vec2::new(a, b), advance) };
    let scale = along.hypot2().sqrt();
    let (direction, origin) = (along / scale, (transform * Point::ZERO).to_vec2());
    let (start, size) = (direction.dot(origin), EM * (a * d - b * c).abs() / scale);
    let at =
        Placed { direction, start, end: start + advance * scale, baseline: direction.cross(origin), size };
    (at.end + at.baseline + at.size).is_finite().then_some(at)
}

impl<'a> Device<'a> for PageText {
    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, 'a>, props: DrawProps<'a>, _: &DrawMode) {
        self.count(run.glyphs().len());
        for glyph in run.glyphs() {
            let advance = match &**glyph {
                Glyph::Outline(glyph) => glyph.advance_width(),
                Glyph::Type3(glyph) => glyph.advance_width(),
            };
            let (advance, is_vertical) =
                (advance.map_or(EM / 2.0, f64::from), run.writing_mode() == WritingMode::Vertical);
            let Some(at) = place(props.transform * glyph.transform(), advance, is_vertical) else { continue };
            let (unicode, mut buffer) = (glyph.as_unicode(), [0; 4]);
            let letters = match &unicode {
                Some(BfString::Char(letter)) => spelled(*letter, &mut buffer),
                Some(BfString::String(letters)) => letters,
                None => "\u{fffd}",
            };
            match letters {
                " " => {}
                "\u{fffd}" => self.unknown += 1,
                _ => self.known += 1,
            }
            self.add(letters, at);
        }
    }

    fn draw_image(&mut self, _: Image<'a, '_>, _: ImageDrawProps<'a>) {
        self.has_picture = true;
    }

    fn push_clip_path(&mut self, _: &ClipPath) {
        self.count(4);
    }

    fn push_clip_rect(&mut self, _: &Rect) {
        self.count(4);
    }

    fn draw_path(&mut self, _: &BezPath, _: DrawProps<'a>, _: &DrawMode) {}
    fn draw_rect(&mut self, _: &Rect, _: DrawProps<'a>, _: &DrawMode) {}
    fn push_transparency_group(&mut self, _: f32, _: Option<SoftMask<'a>>, _: BlendMode, _: bool, _: bool) {}
    fn pop_clip(&mut self) {}
    fn pop_transparency_group(&mut self) {}
}
