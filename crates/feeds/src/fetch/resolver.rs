use std::sync::Arc;
use std::time::Duration;

use ureq::config::Config;
use ureq::http::Uri;
use ureq::unversioned::resolver::{ResolvedSocketAddrs, Resolver};
use ureq::unversioned::transport::NextTimeout;

use super::rule::{AddressRule, Resolved};
use crate::Error;

/// Applies the address rule to the very addresses that the client then connects to, so a name cannot
/// change its answer after the check. Every direct request passes here, redirects and IP literals included.
#[derive(Clone, Debug)]
pub(super) struct GuardedResolver {
    pub rule: AddressRule,
    pub names: Arc<dyn Resolver>,
}

impl GuardedResolver {
    /// Applies the rule ahead of a request that a proxy would resolve, and says whether to leave it to one.
    ///
    /// A host that is allowed though it is not on the internet is ours, and is reached directly.
    pub fn is_for_a_proxy(&self, uri: &Uri, config: &Config, patience: Duration) -> Result<bool, Error> {
        let timeout = NextTimeout { after: patience.into(), ..NextTimeout::default() };
        let found = self.names.resolve(uri, config, timeout).unwrap_or_else(|_| self.empty());
        Ok(self.check(uri, &found)?.is_on_the_internet())
    }

    fn check(&self, uri: &Uri, found: &ResolvedSocketAddrs) -> Result<Resolved, Error> {
        let host =
            Resolved::new(uri.host().unwrap_or_default(), found.iter().map(|found| found.ip()).collect());
        if self.rule.permits(&host) { Ok(host) } else { Err(Error::PrivateAddress) }
    }
}

impl Resolver for GuardedResolver {
    fn resolve(
        &self,
        uri: &Uri,
        config: &Config,
        timeout: NextTimeout,
    ) -> Result<ResolvedSocketAddrs, ureq::Error> {
        let found = self.names.resolve(uri, config, timeout)?;
        // The operator chose the proxy. A feed at the same address never gets this far.
        if config.proxy().is_some_and(|proxy| proxy.uri() == uri) {
            return Ok(found);
        }
        let host = self.check(uri, &found).map_err(|refusal| ureq::Error::Other(Box::new(refusal)))?;
        let mut checked = self.empty();
        found
            .iter()
            .filter(|found| host.addresses.contains(&found.ip()))
            .for_each(|&found| checked.push(found));
        Ok(checked)
    }
}
