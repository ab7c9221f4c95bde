//! How the crowd links an article to the reader's last reads.

use super::{Columns, Group, Query, log};
use crate::Signal;

pub(super) const CO_READ: Group = Group {
    signal: Signal::CoRead,
    formula: &[0.2, 0.3, 0.4, 0.0, 0.1, 0.1, 0.0, 0.0, 0.0, 0.0, 0.2, 0.2, 0.0, 0.0, 0.0],
    fill: co_read,
};

fn co_read(query: &Query<'_>, columns: Columns<'_>) {
    let linked = query.linked();
    columns.fill(|slot| {
        let link = linked.get(slot);
        let mut shares = [link.from_all; 15];
        shares[..12].copy_from_slice([link.from_last, link.from_earlier].as_flattened());
        shares[13..].copy_from_slice(&link.two_steps);
        shares.map(|share| log(1_000.0 * share))
    });
}
