//! The arguments that name files of records and say how to read them.

use std::path::PathBuf;

use newsvane_ingest::{ColumnMap, DateOrder, Encoding, Format, Options, Source, Zone};

use crate::names::one_of;

#[derive(clap::Args)]
pub struct Files {
    /// Files or folders
    #[arg(required = true, value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// The layout of the files
    #[arg(long, default_value_t, help_heading = HEADING)]
    #[arg(value_parser = one_of::<Format>(Format::ALL.map(Format::name)))]
    pub format: Format,
    /// The files' own names for fields, such as reader=user_id,time=click_timestamp
    #[arg(long, value_name = "FIELD=COLUMN,...", help_heading = HEADING)]
    map: Option<ColumnMap>,
    /// The zone of times that name none, such as Asia/Shanghai or +08:00
    #[arg(long, value_name = "ZONE", allow_hyphen_values = true, help_heading = HEADING)]
    timezone: Option<Zone>,
    /// The encoding of text that is not UTF-8, such as gbk
    #[arg(long, value_name = "NAME", help_heading = HEADING)]
    pub encoding: Option<Encoding>,
    /// How to read a date such as 03/08/2014
    #[arg(long, value_name = "ORDER", value_parser = one_of::<DateOrder>(["dmy", "mdy"]), help_heading = HEADING)]
    date_order: Option<DateOrder>,
}

const HEADING: &str = "Reading files";

impl Files {
    pub fn open(&self) -> anyhow::Result<Source> {
        Ok(Source::open(&self.paths, &self.options())?)
    }

    pub fn options(&self) -> Options {
        Options {
            format: self.format,
            map: self.map.clone().unwrap_or_default(),
            timezone: self.timezone.clone(),
            encoding: self.encoding,
            date_order: self.date_order,
            ..Options::default()
        }
    }
}
