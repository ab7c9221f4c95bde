use std::io::{self, Write};

use newsvane_records::{Id, Timestamp};
use newsvane_service::{Clock, List, ListRequest, Method};

use crate::data::{self, Data, OPERATOR};
use crate::model::Choice;
use crate::names::one_of;
use crate::settings::Settings;
use crate::table::{Column, Table};

/// By the wall clock, nothing in a log this old is fresh or trending.
const OLD_LOG_SECONDS: f64 = 7.0 * 86_400.0;

#[derive(clap::Args)]
pub struct Args {
    /// The reader's id
    reader: Id,
    /// How to choose the articles [default: blend]
    #[arg(long, value_parser = one_of::<Method>(Method::ALL.map(Method::name)))]
    method: Option<Method>,
    /// The length of the list
    #[arg(long, default_value_t = 10, value_name = "N")]
    count: usize,
    /// Print what POST /v1/recommend returns
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    data: Data,
    #[command(flatten)]
    model: Choice,
}

pub fn run(args: Args, settings: Settings) -> anyhow::Result<()> {
    let service = args.data.open_existing(settings.service)?;
    let (reader, method, count) = (Some(args.reader.clone()), args.method, Some(args.count));
    let request = ListRequest { reader, method, count, ..ListRequest::default() };
    let question = service.lists.recommend(OPERATOR.caller(), request)?;
    args.model.lend(&service)?;
    data::load(&service)?;
    let list = service.lists.answer(question)?;

    let view = service.node.inspect(&OPERATOR)?;
    if service.node.status(&OPERATOR.monitor()).articles == 0 && view.latest_event()?.is_none() {
        eprintln!("note: {} has no articles: run newsvane import, or check --data", args.data.location);
    } else if !view.knows_reader(&args.reader)? {
        eprintln!("note: nothing is known of the reader {:?}, so the list is not personal", &*args.reader);
    }
    if args.data.clock == Clock::Wall {
        hint_at_log_clock(view.latest_event()?);
    }
    drop(view);
    if args.json {
        writeln!(io::stdout(), "{}", serde_json::to_string(&list)?)?;
    } else {
        write!(io::stdout(), "{}", table(&list))?;
    }
    // The snapshot only makes the next command quicker.
    if let Err(error) = service.node.save_first_snapshots(&OPERATOR) {
        eprintln!("note: no snapshot was saved: {error}");
    }
    Ok(())
}

pub fn hint_at_log_clock(latest_event: Option<Timestamp>) {
    if let Some(latest) =
        latest_event.filter(|&latest| Timestamp::now().seconds_since(latest) > OLD_LOG_SECONDS)
    {
        eprintln!(
            "note: the log ends at {latest}: for lists as of then, give recommend or serve --clock log"
        );
    }
}

pub fn table(list: &List) -> Table {
    let mut table = Table::new([
        Column::right("#"),
        Column::left("Title").at_most(52),
        Column::left("Why").at_most(64),
        // An id is often an address, which is of no use unless it is whole.
        Column::left("Article"),
    ]);
    for (place, item) in (1_usize..).zip(&list.items) {
        let title = item.article.as_ref().and_then(|article| article.title.as_deref());
        table.row([&*place.to_string(), title.unwrap_or("(no title)"), &item.reason.to_string(), &item.id]);
    }
    table
}
