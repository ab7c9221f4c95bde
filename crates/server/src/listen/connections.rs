//! The open connections. When there are too many, an idle one of whoever has the most gives way.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::Arc;
use std::time::Instant;

use parking_lot::Mutex;
use tokio::sync::Notify;

use crate::problem::{Code, Problem, Reply};
use crate::subscriber::subscriber;

pub struct Connections {
    limit: usize,
    limit_per_address: usize,
    open: Mutex<Open>,
}

#[derive(Default)]
struct Open {
    count: usize,
    by_address: HashMap<IpAddr, Vec<Arc<Activity>>>,
}

struct Activity {
    /// None while a request is being read or worked on.
    idle_since: Mutex<Option<Instant>>,
    evicted: Notify,
}

/// One connection's place among the open ones.
pub struct Place {
    connections: Arc<Connections>,
    address: IpAddr,
    activity: Arc<Activity>,
}

/// While this lasts, a connection keeps its place.
pub struct Busy(Arc<Activity>);

impl Connections {
    pub fn new(limit: usize, limit_per_address: usize) -> Arc<Self> {
        Arc::new(Self { limit, limit_per_address, open: Mutex::default() })
    }

    /// A proxy carries many visitors, so it may have every place that nobody else wants.
    pub fn admit(self: &Arc<Self>, peer: IpAddr, is_proxy: bool) -> Reply<Place> {
        let (address, mut open) = (subscriber(peer), self.open.lock());
        if !is_proxy && open.by_address.get(&address).is_some_and(|own| own.len() >= self.limit_per_address) {
            let refusal = || Problem::new(Code::RateLimited, "too many connections from this address");
            open.evict_from(address).ok_or_else(refusal)?;
        } else if open.count >= self.limit {
            open.greediest().and_then(|address| open.evict_from(address)).ok_or_else(Problem::overloaded)?;
        }
        let activity =
            Arc::new(Activity { idle_since: Mutex::new(Some(Instant::now())), evicted: Notify::new() });
        open.by_address.entry(address).or_default().push(activity.clone());
        open.count += 1;
        Ok(Place { connections: self.clone(), address, activity })
    }
}

impl Open {
    /// Of the addresses that have an idle connection, the one with the most connections.
    fn greediest(&self) -> Option<IpAddr> {
        let with_idle = self.by_address.iter().filter(|(_, own)| longest_idle(own).is_some());
        with_idle.max_by_key(|(_, own)| own.len()).map(|(&address, _)| address)
    }

    fn evict_from(&mut self, address: IpAddr) -> Option<()> {
        let activity = longest_idle(self.by_address.get(&address)?)?.clone();
        activity.evicted.notify_one();
        self.remove(address, &activity);
        Some(())
    }

    fn remove(&mut self, address: IpAddr, activity: &Arc<Activity>) {
        let Some(own) = self.by_address.get_mut(&address) else { return };
        if let Some(index) = own.iter().position(|other| Arc::ptr_eq(other, activity)) {
            own.remove(index);
            self.count -= 1;
        }
        if own.is_empty() {
            self.by_address.remove(&address);
        }
    }
}

fn longest_idle(connections: &[Arc<Activity>]) -> Option<&Arc<Activity>> {
    let idle = connections.iter().filter_map(|activity| Some(((*activity.idle_since.lock())?, activity)));
    idle.min_by_key(|&(since, _)| since).map(|(_, activity)| activity)
}

impl Place {
    pub fn busy(&self) -> Busy {
        *self.activity.idle_since.lock() = None;
        Busy(self.activity.clone())
    }

    /// Ends when the place has gone to another connection.
    pub async fn evicted(&self) {
        self.activity.evicted.notified().await;
    }
}

impl Drop for Place {
    fn drop(&mut self) {
        self.connections.open.lock().remove(self.address, &self.activity);
    }
}

impl Drop for Busy {
    fn drop(&mut self) {
        *self.0.idle_since.lock() = Some(Instant::now());
    }
}

#[cfg(test)]
mod tests {
    use std::pin::pin;
    use std::task::{Context, Waker};

    use super::*;

    fn is_evicted(place: &Place) -> bool {
        pin!(place.evicted()).poll(&mut Context::from_waker(Waker::noop())).is_ready()
    }

    #[test]
    fn an_address_at_its_limit_gives_up_its_own_idle_connection_or_is_refused() {
        let connections = Connections::new(9, 2);
        let from = |address: &str| connections.admit(address.parse().unwrap(), false);
        let places = ["192.0.2.1", "2001:db8::1", "2001:db8::2"].map(|address| from(address).unwrap());
        let _working = places[1].busy();
        let third = from("2001:db8::3").unwrap();
        assert_eq!(places.each_ref().map(is_evicted), [false, false, true]);
        let working = third.busy();
        assert!(from("2001:db8::4").is_err() && from("192.0.2.1").is_ok());
        drop(working);
        assert!(from("2001:db8::4").is_ok());
    }

    #[test]
    fn when_all_places_are_taken_the_greediest_address_gives_way() {
        let connections = Connections::new(4, 2);
        let from = |last: u8| connections.admit([10, 0, 0, last].into(), true).unwrap();
        let places = [1, 2, 2, 2, 3].map(from);
        assert_eq!(places.each_ref().map(is_evicted), [false, true, false, false, false]);
        let working = places.each_ref().map(Place::busy);
        assert!(connections.admit([10, 0, 0, 4].into(), true).is_err());
        drop((working, places));
        let open = connections.open.lock();
        assert_eq!((open.count, open.by_address.len()), (0, 0));
    }
}
