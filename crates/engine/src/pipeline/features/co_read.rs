//! How the crowd links an article to the reader's last reads.

use super::{Columns, Group, Query, logs};
use crate::Signal;

pub(super) const CO_READ: Group = Group {
    signal: Signal::CoRead,
    features: &[
        ("last-next-now", 0.2),
        ("last-next-today", 0.3),
        ("last-next-ever", 0.4),
        ("last-previous-ever", 0.0),
        ("last-together-today", 0.1),
        ("last-together-ever", 0.1),
        ("earlier-next-now", 0.0),
        ("earlier-next-today", 0.0),
        ("earlier-next-ever", 0.0),
        ("earlier-previous-ever", 0.0),
        ("earlier-together-today", 0.2),
        ("earlier-together-ever", 0.2),
        ("all-together", 0.0),
        ("two-steps-next", 0.0),
        ("two-steps-together", 0.0),
    ],
    fill: co_read,
};

fn co_read(query: &Query<'_>, columns: Columns<'_>) {
    let links = query.covisited().to(columns.slots, query.corpus);
    columns.fill(|slot, _| {
        let link = links.get(slot).copied().unwrap_or_default();
        let mut shares = [0.0; 15];
        for (columns, from) in shares.chunks_exact_mut(6).zip([link.from_last, link.from_earlier]) {
            columns[..4].copy_from_slice(&from.adjacent);
            columns[4..].copy_from_slice(&from.together);
        }
        shares[12..].copy_from_slice(&[link.from_all, link.two_steps_adjacent, link.two_steps_together]);
        logs(1_000.0, shares)
    });
}
