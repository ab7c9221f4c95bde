use std::net::IpAddr;

use ureq::config::Config;
use ureq::http::Uri;
use ureq::unversioned::resolver::{DefaultResolver, ResolvedSocketAddrs, Resolver};
use ureq::unversioned::transport::NextTimeout;

use crate::Error;

/// Applies the address rule to the very addresses that the client then connects to, so a name cannot
/// change its answer after the check. Every request passes here, redirects and IP literals included.
#[derive(Debug)]
pub(super) struct GuardedResolver {
    pub permits: fn(IpAddr) -> bool,
}

impl Resolver for GuardedResolver {
    fn resolve(
        &self,
        uri: &Uri,
        config: &Config,
        timeout: NextTimeout,
    ) -> Result<ResolvedSocketAddrs, ureq::Error> {
        let found = DefaultResolver::default().resolve(uri, config, timeout)?;
        if found.iter().all(|address| (self.permits)(address.ip())) {
            Ok(found)
        } else {
            Err(ureq::Error::Other(Box::new(Error::PrivateAddress)))
        }
    }
}
