//! The memory set aside for the requests under way, and each address's share of it.
//!
//! A body takes room as it arrives, so announcing a large one and sending nothing holds none.

use std::collections::HashMap;
use std::net::IpAddr;
use std::time::Duration;

use axum::body::{Body, Bytes, HttpBody};
use http_body_util::BodyExt;
use parking_lot::Mutex;
use tokio::time::timeout;

use crate::problem::{Code, Problem, Reply};
use crate::subscriber::subscriber;

const BODY_TIME: Duration = Duration::from_secs(60);
/// The limit on connections is bound enough for bodies this small.
const SMALL_BODY_BYTES: usize = 16 << 10;
/// How many bodies of the largest size one address may have in memory.
const BODIES_PER_ADDRESS: usize = 4;

pub struct Room {
    largest: usize,
    bytes: usize,
    requests_per_address: usize,
    taken: Mutex<Taken>,
}

#[derive(Default)]
struct Taken {
    bytes: usize,
    shares: HashMap<IpAddr, Share>,
}

#[derive(Default)]
struct Share {
    requests: usize,
    bytes: usize,
}

/// What one request holds, until it has been answered.
pub struct Seat<'a> {
    room: &'a Room,
    address: IpAddr,
    bytes: usize,
}

impl Room {
    /// Room for some number of `bodies` of the `largest` size.
    pub fn new(largest: u32, bodies: usize, requests_per_address: usize) -> Self {
        let largest = largest as usize;
        Self { largest, bytes: largest.saturating_mul(bodies), requests_per_address, taken: Mutex::default() }
    }

    /// Reads a body whole.
    pub async fn read(&self, from: IpAddr, body: &mut Body) -> Reply<(Bytes, Seat<'_>)> {
        self.check_size(body.size_hint().lower().try_into().unwrap_or(usize::MAX))?;
        let mut seat = self.enter(subscriber(from))?;
        let whole = timeout(BODY_TIME, seat.read(body)).await;
        Ok((whole.map_err(|_| Problem::new(Code::Timeout, "the body came too slowly"))??, seat))
    }

    fn check_size(&self, size: usize) -> Reply<()> {
        if size > self.largest {
            return Err(Problem::new(Code::TooLarge, format!("the limit is {} bytes a body", self.largest)));
        }
        Ok(())
    }

    fn enter(&self, address: IpAddr) -> Reply<Seat<'_>> {
        let mut taken = self.taken.lock();
        let share = taken.shares.entry(address).or_default();
        if share.requests >= self.requests_per_address {
            return Err(Problem::new(Code::RateLimited, "this address has too many unfinished requests"));
        }
        share.requests += 1;
        Ok(Seat { room: self, address, bytes: 0 })
    }
}

impl Seat<'_> {
    async fn read(&mut self, body: &mut Body) -> Reply<Bytes> {
        let mut whole = Vec::new();
        while let Some(frame) = body.frame().await {
            let frame = frame.map_err(|_| Problem::new(Code::MalformedJson, "the body was cut short"))?;
            if let Some(data) = frame.data_ref() {
                self.grow_to(whole.len() + data.len())?;
                whole.extend_from_slice(data);
            }
        }
        Ok(whole.into())
    }

    fn grow_to(&mut self, size: usize) -> Reply<()> {
        self.room.check_size(size)?;
        if size <= SMALL_BODY_BYTES {
            return Ok(());
        }
        let more = size - self.bytes;
        let Taken { bytes, shares } = &mut *self.room.taken.lock();
        let share = shares.entry(self.address).or_default();
        if *bytes + more > self.room.bytes {
            return Err(Problem::overloaded());
        }
        if share.bytes + more > self.room.largest.saturating_mul(BODIES_PER_ADDRESS) {
            return Err(Problem::new(Code::RateLimited, "this address has too many large uploads under way"));
        }
        *bytes += more;
        share.bytes += more;
        self.bytes = size;
        Ok(())
    }
}

impl Drop for Seat<'_> {
    fn drop(&mut self) {
        let Taken { bytes, shares } = &mut *self.room.taken.lock();
        let share = shares.entry(self.address).or_default();
        *bytes -= self.bytes;
        share.bytes -= self.bytes;
        share.requests -= 1;
        if share.requests == 0 {
            shares.remove(&self.address);
        }
    }
}

#[cfg(test)]
mod tests {
    use axum::response::IntoResponse;

    use super::*;

    #[test]
    fn an_address_gets_only_its_share_and_gives_it_all_back() {
        let room = Room::new(100_000, 6, 5);
        let upload = |last: u8, size| {
            let seat =
                room.enter([192, 0, 2, last].into()).and_then(|mut seat| seat.grow_to(size).map(|()| seat));
            seat.map_err(|problem| problem.into_response().status().as_u16())
        };
        let mut seats = Vec::from_iter((0..4).map(|_| upload(1, 100_000).unwrap()));
        assert_eq!([upload(1, 20_000).err(), upload(2, 100_001).err()], [Some(429), Some(413)]);
        seats.extend([upload(1, 9), upload(2, 100_000), upload(3, 100_000)].map(Result::unwrap));
        assert_eq!(
            [upload(1, 9).err(), upload(4, 20_000).err(), upload(4, 9).err()],
            [Some(429), Some(503), None]
        );
        drop(seats);
        let taken = room.taken.lock();
        assert_eq!((taken.bytes, taken.shares.len()), (0, 0));
    }
}
