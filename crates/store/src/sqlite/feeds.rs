use newsvane_records::{FeedId, Id, Timestamp};
use rusqlite::Row;

use super::pool::Lease;
use super::rows;
use crate::Result;
use crate::codes::{abandonment, abandonment_columns, text_fingerprint};
use crate::feeds::tables::{Carried, FeedTables};
use crate::feeds::{Feed, Seen, Subscription, Which};
use crate::tables::Number;

impl FeedTables for Lease {
    fn feeds(&self, which: Which) -> Result<Vec<Feed>> {
        match which {
            Which::Numbered(feeds) => {
                let find =
                    |id: &FeedId| Ok(self.rows("SELECT * FROM feeds WHERE number = ?", [id.0], feed)?.pop());
                feeds.iter().filter_map(|id| find(id).transpose()).collect()
            }
            Which::At(address) => {
                let sql = "SELECT * FROM feeds WHERE fingerprint = ? AND address = ?";
                self.rows(sql, (text_fingerprint(address), address), feed)
            }
            Which::DueBy(time) => {
                let sql = "SELECT * FROM feeds WHERE subscribers > 0 AND next_poll <= ? ORDER BY next_poll";
                self.rows(sql, [time.millis()], feed)
            }
            Which::AbandonedBefore(time) => {
                self.rows("SELECT * FROM feeds WHERE abandoned < ?", [time.millis()], feed)
            }
            Which::AbandonedBy(reader) => {
                self.rows("SELECT * FROM feeds WHERE abandoned_by = ?", [reader.cast_signed()], feed)
            }
        }
    }

    fn add_feed(&self, address: &str, next_poll: Timestamp) -> Result<Feed> {
        let sql = "INSERT INTO feeds (address, fingerprint, next_poll) VALUES (?, ?, ?) RETURNING *";
        Ok(self.rows(sql, (address, text_fingerprint(address), next_poll.millis()), feed)?.remove(0))
    }

    fn update_feed(&self, feed: &Feed) -> Result<()> {
        let sql = "UPDATE feeds SET title = ?, subscribers = ?, next_poll = ?, abandoned = ?, abandoned_by = ?, polling = ?
                   WHERE number = ?";
        let (abandoned, by) = abandonment_columns(feed.abandoned);
        let row =
            (&feed.title, feed.subscribers, feed.next_poll.millis(), abandoned, by, &feed.polling, feed.id.0);
        self.run(sql, row).map(drop)
    }

    fn delete_feed(&self, feed: FeedId) -> Result<()> {
        self.run("DELETE FROM feeds WHERE number = ?", [feed.0]).map(drop)
    }

    fn subscriptions(&self, reader: Number) -> Result<Vec<Subscription>> {
        let sql =
            "SELECT feeds.*, s.title AS own_title, folder FROM subscriptions s JOIN feeds ON number = feed
                   WHERE reader = ?";
        self.rows(sql, [reader], |row| {
            Ok(Subscription { feed: feed(row)?, title: row.get("own_title")?, folder: row.get("folder")? })
        })
    }

    fn all_subscriptions(&self) -> Result<Vec<(Number, FeedId)>> {
        let sql = "SELECT reader, feed FROM subscriptions WHERE reader > 0 ORDER BY reader, feed";
        self.rows(sql, [], |row| Ok((row.get(0)?, FeedId(row.get(1)?))))
    }

    fn subscribing_readers(&self) -> Result<Vec<Id>> {
        let sql = "SELECT id FROM readers WHERE number IN (SELECT reader FROM subscriptions) ORDER BY number";
        self.rows(sql, [], |row| rows::required_id(row, 0))
    }

    fn subscribers(&self, feed: FeedId) -> Result<Vec<Option<i64>>> {
        let sql = "SELECT fingerprint FROM subscriptions LEFT JOIN readers ON number = reader WHERE feed = ?";
        self.rows(sql, [feed.0], rows::first)
    }

    fn add_subscription(
        &self,
        reader: Number,
        feed: FeedId,
        title: Option<&str>,
        folder: Option<&str>,
    ) -> Result<bool> {
        let sql = "INSERT OR IGNORE INTO subscriptions (reader, feed, title, folder) VALUES (?, ?, ?, ?)";
        Ok(self.run(sql, (reader, feed.0, title, folder))? > 0)
    }

    fn file_subscription(
        &self,
        reader: Number,
        feed: FeedId,
        title: Option<&str>,
        folder: Option<&str>,
    ) -> Result<bool> {
        let sql = "UPDATE subscriptions SET title = ?, folder = ? WHERE reader = ? AND feed = ?";
        Ok(self.run(sql, (title, folder, reader, feed.0))? > 0)
    }

    fn delete_subscription(&self, reader: Number, feed: FeedId) -> Result<bool> {
        Ok(self.run("DELETE FROM subscriptions WHERE reader = ? AND feed = ?", [reader, feed.0])? > 0)
    }

    fn set_carriers(&self, articles: &[Carried]) -> Result<()> {
        let put = "INSERT INTO entries (feed, article, arrived, place) VALUES (?, ?, ?, ?)
                   ON CONFLICT (article, feed) DO UPDATE SET place = excluded.place";
        for &(article, feeds, arrived) in articles {
            self.run("UPDATE entries SET place = NULL WHERE article = ?", [article])?;
            for (place, feed) in (0..).zip(feeds) {
                self.run(put, [feed.0, article, arrived.millis(), place])?;
            }
        }
        Ok(())
    }

    fn set_digests(&self, feed: FeedId, entries: &[(Number, &Seen)], arrived: Timestamp) -> Result<()> {
        let sql = "INSERT INTO entries (feed, article, arrived, key_digest, text_digest, labels_digest)
                   VALUES (?1, ?2, ?3, ?4, ?5, ?6)
                   ON CONFLICT (article, feed) DO UPDATE SET key_digest = ?4, text_digest = ?5, labels_digest = ?6";
        for (article, Seen { key, text, labels, .. }) in entries {
            self.run(sql, (feed.0, article, arrived.millis(), key, text, labels))?;
        }
        Ok(())
    }

    fn entries_by_key(&self, feed: FeedId, keys: &[&str]) -> Result<Vec<Seen>> {
        let sql = "SELECT key_digest, text_digest, labels_digest, id FROM entries e JOIN articles a ON a.number = article
                   WHERE feed = ? AND key_digest = ? ORDER BY e.number";
        let mut entries = Vec::new();
        for key in keys {
            entries.extend(self.rows(sql, (feed.0, key), seen)?);
        }
        Ok(entries)
    }

    fn text_digests(&self, article: Number) -> Result<Vec<(FeedId, String)>> {
        let sql = "SELECT feed, text_digest FROM entries WHERE article = ? AND text_digest IS NOT NULL";
        self.rows(sql, [article], |row| Ok((FeedId(row.get(0)?), row.get(1)?)))
    }

    fn feed_bytes(&self, feed: FeedId) -> Result<i64> {
        let sql =
            "SELECT coalesce(sum(octet_length(json)), 0) FROM entries JOIN article_texts USING (article)
                   WHERE feed = ?";
        self.value(sql, [feed.0])
    }

    fn first_entries(&self, feed: FeedId, limit: usize) -> Result<Vec<Number>> {
        let sql = "SELECT article FROM entries WHERE feed = ? ORDER BY number LIMIT ?";
        self.rows(sql, [feed.0, limit as i64], rows::first)
    }

    fn delete_entries(&self, feed: FeedId, articles: &[Number]) -> Result<()> {
        let delete =
            |&article| self.run("DELETE FROM entries WHERE article = ? AND feed = ?", [article, feed.0]);
        articles.iter().try_for_each(|article| delete(article).map(drop))
    }
}

fn feed(row: &Row) -> Result<Feed> {
    Ok(Feed {
        id: FeedId(row.get(0)?),
        address: row.get(1)?,
        title: row.get(2)?,
        subscribers: row.get(3)?,
        next_poll: Timestamp::from_millis(row.get(4)?),
        abandoned: abandonment(row.get(5)?, row.get(6)?),
        polling: row.get(7)?,
    })
}

fn seen(row: &Row) -> Result<Seen> {
    Ok(Seen { key: row.get(0)?, text: row.get(1)?, labels: row.get(2)?, article: rows::required_id(row, 3)? })
}
