//! Where a statement joins tables, `LATERAL` and `OFFSET 0` keep the planner to the index that it is written for.

use newsvane_records::{FeedId, Id, Timestamp};
use tokio_postgres::Row;

use super::connection::AMPLE;
use super::pool::Lease;
use super::rows::{self, column};
use super::tables::unless_empty;
use crate::Result;
use crate::codes::{abandonment, abandonment_columns, damaged, text_fingerprint};
use crate::feeds::tables::{Carried, FeedTables};
use crate::feeds::{Feed, Seen, Subscription, Which};
use crate::tables::Number;

impl FeedTables for Lease {
    fn feeds(&self, which: Which) -> Result<Vec<Feed>> {
        match which {
            Which::Numbered(feeds) => {
                let sql = "SELECT * FROM feeds WHERE number = ANY ($1)";
                unless_empty(feeds, || self.rows(sql, &[&column(feeds, |feed| feed.0)], feed))
            }
            Which::At(address) => {
                let sql = "SELECT * FROM feeds WHERE fingerprint = $1 AND address = $2";
                self.rows(sql, &[&text_fingerprint(address), &address.as_bytes()], feed)
            }
            Which::DueBy(time) => {
                let sql = "SELECT * FROM feeds WHERE subscribers > 0 AND next_poll <= $1 ORDER BY next_poll";
                self.rows(sql, &[&time.millis()], feed)
            }
            Which::AbandonedBefore(time) => {
                self.rows("SELECT * FROM feeds WHERE abandoned < $1", &[&time.millis()], feed)
            }
            Which::AbandonedBy(reader) => {
                self.rows("SELECT * FROM feeds WHERE abandoned_by = $1", &[&reader.cast_signed()], feed)
            }
        }
    }

    fn add_feed(&self, address: &str, next_poll: Timestamp) -> Result<Feed> {
        let sql = "INSERT INTO feeds (address, fingerprint, next_poll) VALUES ($1, $2, $3) RETURNING *";
        let fingerprint = text_fingerprint(address);
        Ok(self.rows(sql, &[&address.as_bytes(), &fingerprint, &next_poll.millis()], feed)?.remove(0))
    }

    fn update_feed(&self, feed: &Feed) -> Result<()> {
        let sql = "UPDATE feeds SET title = $2, subscribers = $3, next_poll = $4, abandoned = $5, abandoned_by = $6,
                                    polling = $7
                   WHERE number = $1";
        let (title, subscribers) = (bytes(feed.title.as_deref()), i64::from(feed.subscribers));
        let (next_poll, (abandoned, by)) = (feed.next_poll.millis(), abandonment_columns(feed.abandoned));
        self.run(sql, &[&feed.id.0, &title, &subscribers, &next_poll, &abandoned, &by, &feed.polling])
            .map(drop)
    }

    fn delete_feed(&self, feed: FeedId) -> Result<()> {
        self.run("DELETE FROM feeds WHERE number = $1", &[&feed.0]).map(drop)
    }

    fn subscriptions(&self, reader: Number) -> Result<Vec<Subscription>> {
        let sql = "SELECT f.*, s.title AS own_title, folder
                   FROM subscriptions s, LATERAL (SELECT * FROM feeds WHERE number = feed OFFSET 0) f WHERE reader = $1";
        self.rows(sql, &[&reader], |row| {
            Ok(Subscription {
                feed: feed(row)?,
                title: text(row, "own_title")?,
                folder: text(row, "folder")?,
            })
        })
    }

    fn all_subscriptions(&self) -> Result<Vec<(Number, FeedId)>> {
        let sql = "SELECT reader, feed FROM subscriptions WHERE reader > 0 ORDER BY reader, feed";
        self.rows(sql, &[], |row| Ok((row.try_get(0)?, FeedId(row.try_get(1)?))))
    }

    fn subscribing_readers(&self) -> Result<Vec<Id>> {
        let sql = "SELECT (SELECT id FROM readers WHERE number = reader)
                   FROM (SELECT DISTINCT reader FROM subscriptions WHERE reader > 0) s ORDER BY reader";
        self.rows(sql, &[], |row| rows::required_id(row, 0))
    }

    fn subscribers(&self, feed: FeedId) -> Result<Vec<Option<i64>>> {
        let sql = "SELECT (SELECT fingerprint FROM readers WHERE number = reader) FROM subscriptions WHERE feed = $1";
        self.rows(sql, &[&feed.0], rows::first)
    }

    fn add_subscription(
        &self,
        reader: Number,
        feed: FeedId,
        title: Option<&str>,
        folder: Option<&str>,
    ) -> Result<bool> {
        let sql = "INSERT INTO subscriptions (reader, feed, title, folder) VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING";
        Ok(self.run(sql, &[&reader, &feed.0, &bytes(title), &bytes(folder)])? > 0)
    }

    fn file_subscription(
        &self,
        reader: Number,
        feed: FeedId,
        title: Option<&str>,
        folder: Option<&str>,
    ) -> Result<bool> {
        let sql = "UPDATE subscriptions SET title = $3, folder = $4 WHERE reader = $1 AND feed = $2";
        Ok(self.run(sql, &[&reader, &feed.0, &bytes(title), &bytes(folder)])? > 0)
    }

    fn delete_subscription(&self, reader: Number, feed: FeedId) -> Result<bool> {
        Ok(self.run("DELETE FROM subscriptions WHERE reader = $1 AND feed = $2", &[&reader, &feed.0])? > 0)
    }

    fn set_carriers(&self, articles: &[Carried]) -> Result<()> {
        let clear = "UPDATE entries SET place = NULL WHERE article = ANY ($1)";
        unless_empty(articles, || self.run(clear, &[&column(articles, |&(article, ..)| article)]))?;
        let put = "INSERT INTO entries (feed, article, arrived, place)
                   SELECT * FROM unnest($1::bigint[], $2::bigint[], $3::bigint[], $4::bigint[])
                   ON CONFLICT (article, feed) DO UPDATE SET place = excluded.place";
        let rows = Vec::from_iter(articles.iter().flat_map(|&(article, feeds, arrived)| {
            (0..).zip(feeds).map(move |(place, feed)| [feed.0, article, arrived.millis(), place])
        }));
        let [feeds, articles, arrivals, places] = [0, 1, 2, 3].map(|field| column(&rows, |row| row[field]));
        unless_empty(&rows, || self.run(put, &[&feeds, &articles, &arrivals, &places]).map(drop))
    }

    fn set_digests(&self, feed: FeedId, entries: &[(Number, &Seen)], arrived: Timestamp) -> Result<()> {
        let sql = "INSERT INTO entries (feed, arrived, article, key_digest, text_digest, labels_digest)
                   SELECT $1::bigint, $2::bigint, * FROM unnest($3::bigint[], $4::text[], $5::text[], $6::text[])
                   ON CONFLICT (article, feed) DO UPDATE SET key_digest = excluded.key_digest,
                       text_digest = excluded.text_digest, labels_digest = excluded.labels_digest";
        let (articles, keys) =
            (column(entries, |&(article, _)| article), column(entries, |(_, seen)| &seen.key));
        let (texts, labels) =
            (column(entries, |(_, seen)| &seen.text), column(entries, |(_, seen)| &seen.labels));
        let put = || self.run(sql, &[&feed.0, &arrived.millis(), &articles, &keys, &texts, &labels]);
        unless_empty(entries, put).map(drop)
    }

    fn entries_by_key(&self, feed: FeedId, keys: &[&str]) -> Result<Vec<Seen>> {
        let sql = "SELECT key_digest, text_digest, labels_digest, (SELECT id FROM articles a WHERE a.number = article)
                   FROM unnest($2::text[]) AS given (key),
                   LATERAL (SELECT * FROM entries WHERE feed = $1 AND key_digest = key OFFSET 0) e ORDER BY number";
        unless_empty(keys, || self.rows(sql, &[&feed.0, &keys], seen))
    }

    fn text_digests(&self, article: Number) -> Result<Vec<(FeedId, String)>> {
        let sql = "SELECT feed, text_digest FROM entries WHERE article = $1 AND text_digest IS NOT NULL";
        self.rows(sql, &[&article], |row| Ok((FeedId(row.try_get(0)?), row.try_get(1)?)))
    }

    fn feed_bytes(&self, feed: FeedId) -> Result<i64> {
        let sql = "SELECT coalesce(sum((SELECT octet_length(json) FROM article_texts t WHERE t.article = e.article)), 0)
                   FROM entries e WHERE feed = $1";
        self.value(AMPLE, sql, &[&feed.0])
    }

    fn first_entries(&self, feed: FeedId, limit: usize) -> Result<Vec<Number>> {
        // As a range of its index, or the planner might walk the primary key in search of the feed.
        let sql =
            "SELECT article FROM entries WHERE feed >= $1 AND feed <= $1 ORDER BY feed, number LIMIT $2";
        self.rows(sql, &[&feed.0, &(limit as i64)], rows::first)
    }

    fn delete_entries(&self, feed: FeedId, articles: &[Number]) -> Result<()> {
        // The sum keeps the planner from reading all of the feed's entries.
        let sql = "DELETE FROM entries WHERE article = ANY ($2) AND feed + 0 = $1::bigint";
        unless_empty(articles, || self.run(sql, &[&feed.0, &articles]).map(drop))
    }
}

fn feed(row: &Row) -> Result<Feed> {
    Ok(Feed {
        id: FeedId(row.try_get("number")?),
        address: text(row, "address")?.unwrap_or_default(),
        title: text(row, "title")?,
        subscribers: row.try_get::<_, i64>("subscribers")?.try_into().map_err(damaged)?,
        next_poll: Timestamp::from_millis(row.try_get("next_poll")?),
        abandoned: abandonment(row.try_get("abandoned")?, row.try_get("abandoned_by")?),
        polling: row.try_get("polling")?,
    })
}

fn seen(row: &Row) -> Result<Seen> {
    let article = rows::required_id(row, 3)?;
    Ok(Seen { key: row.try_get(0)?, text: row.try_get(1)?, labels: row.try_get(2)?, article })
}

fn text(row: &Row, column: &str) -> Result<Option<String>> {
    row.try_get::<_, Option<Vec<u8>>>(column)?.map(String::from_utf8).transpose().map_err(damaged)
}

fn bytes(text: Option<&str>) -> Option<&[u8]> {
    text.map(str::as_bytes)
}
