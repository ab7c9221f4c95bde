//! Plain-text tables whose columns line up in a terminal, CJK included.

use std::fmt;

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// How one column is laid out.
pub struct Column {
    heading: String,
    align_right: bool,
    max_width: usize,
}

impl Column {
    /// A column of text.
    pub fn left(heading: impl Into<String>) -> Self {
        Self { heading: heading.into(), align_right: false, max_width: usize::MAX }
    }

    /// A column of numbers.
    pub fn right(heading: impl Into<String>) -> Self {
        Self { align_right: true, ..Self::left(heading) }
    }

    /// Cuts longer cells to `width` terminal cells.
    pub fn at_most(self, width: usize) -> Self {
        Self { max_width: width, ..self }
    }
}

/// A table to fill row by row and then print.
pub struct Table {
    columns: Vec<Column>,
    rows: Vec<Vec<String>>,
}

impl Table {
    pub fn new(columns: impl IntoIterator<Item = Column>) -> Self {
        let columns: Vec<_> = columns.into_iter().collect();
        let headings = columns.iter().map(|column| column.heading.clone()).collect();
        Self { columns, rows: vec![headings] }
    }

    pub fn row<T: AsRef<str>>(&mut self, cells: impl IntoIterator<Item = T>) {
        let cells = cells.into_iter().zip(&self.columns);
        self.rows.push(cells.map(|(text, column)| fitted(text.as_ref(), column.max_width)).collect());
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let widest =
            |k| self.rows.iter().filter_map(|row| row.get(k)).map(|cell: &String| cell.width()).max();
        let widths: Vec<_> = (0..self.columns.len()).map(|k| widest(k).unwrap_or(0)).collect();
        for row in &self.rows {
            let mut line = String::new();
            for ((cell, column), width) in row.iter().zip(&self.columns).zip(&widths) {
                let gap = " ".repeat(width - cell.width());
                line.extend(if column.align_right { [&gap, cell, "  "] } else { [cell, &*gap, "  "] });
            }
            writeln!(f, "{}", line.trim_end())?;
        }
        Ok(())
    }
}

/// Control characters become spaces, so that a title cannot break its row or command the terminal.
fn fitted(text: &str, max_width: usize) -> String {
    let text = text.replace(char::is_control, " ");
    if text.width() <= max_width {
        return text;
    }
    let mut used = 0;
    let kept = text.chars().take_while(|c| {
        used += c.width().unwrap_or(0);
        used < max_width
    });
    kept.chain(['…']).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wide_characters_line_up_and_are_cut_whole() {
        let mut table =
            Table::new([Column::right("#"), Column::left("Title").at_most(8), Column::left("Why")]);
        table.row(["1", "马航客机失联", "a"]);
        table.row(["10", "x\u{1b}\ny", "b"]);
        assert_eq!(table.to_string(), " #  Title    Why\n 1  马航客…  a\n10  x  y     b\n");
    }
}
