//! A report as text for a terminal.

use std::io::{self, Write};

use newsvane_evaluate::report::{self, Cell, Report};

use crate::table::{Column, Table};

pub fn report(report: &Report, out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "{}", report.title)?;
    for (name, value) in &report.facts {
        writeln!(out, "  {name}: {value}")?;
    }
    for section in &report.sections {
        writeln!(out, "\n== {}", section.heading.replace(char::is_control, " "))?;
        for table in &section.tables {
            if let Some(caption) = &table.caption {
                writeln!(out, "\n{caption}")?;
            }
            write!(out, "{}", lined_up(table))?;
        }
    }
    writeln!(out, "\n{} Each ± gives a 95% interval.", report.finding)?;
    report.notes.iter().try_for_each(|note| writeln!(out, "{note}"))
}

fn lined_up(table: &report::Table) -> Table {
    let column = |(place, heading): (usize, &String)| {
        if table.is_text(place) { Column::left(heading).at_most(100) } else { Column::right(heading) }
    };
    let text = |cell: &Cell| {
        cell.margin().map_or_else(|| cell.value(), |margin| format!("{} {margin}", cell.value()))
    };
    let mut lined_up = Table::new(
        [Column::left(&table.corner)].into_iter().chain(table.columns.iter().enumerate().map(column)),
    );
    for (name, cells) in &table.rows {
        lined_up.row([name.clone()].into_iter().chain(cells.iter().map(text)));
    }
    lined_up
}
