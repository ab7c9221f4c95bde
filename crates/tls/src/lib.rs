//! Whom newsvane trusts when it fetches feeds and models over HTTPS.

use std::sync::Arc;

use ureq::tls::{Certificate, RootCerts, TlsConfig};

/// Trusts the system's roots, which include a company's own, and Mozilla's, for a system that has none.
pub fn config() -> TlsConfig {
    #[expect(deprecated, reason = "ring lacks post-quantum key exchange, but is far quicker to build")]
    let cryptography = Arc::new(rustls::crypto::ring::default_provider());
    let system = rustls_native_certs::load_native_certs().certs;
    let trusted = system.iter().chain(webpki_root_certs::TLS_SERVER_ROOT_CERTS);
    let roots = RootCerts::from(trusted.map(|root| Certificate::from_der(root).to_owned()));
    TlsConfig::builder().unversioned_rustls_crypto_provider(cryptography).root_certs(roots).build()
}
