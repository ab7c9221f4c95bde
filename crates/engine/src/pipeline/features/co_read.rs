//! How the crowd links an article to the reader's last reads.

use super::{Columns, Group, Query, logs};
use crate::Signal;

pub(super) const CO_READ: Group = Group {
    signal: Signal::CoRead,
    formula: &[0.2, 0.3, 0.4, 0.0, 0.1, 0.1, 0.0, 0.0, 0.0, 0.0, 0.2, 0.2, 0.0, 0.0, 0.0],
    fill: co_read,
};

fn co_read(query: &Query<'_>, columns: Columns<'_>) {
    let links = query.linked().to(columns.slots, query.catalogue);
    columns.fill(|slot| {
        let link = links.get(slot).copied().unwrap_or_default();
        let mut shares = [link.from_all; 15];
        shares[..12].copy_from_slice([link.from_last, link.from_earlier].as_flattened());
        shares[13..].copy_from_slice(&link.two_steps);
        logs(1_000.0, shares)
    });
}
