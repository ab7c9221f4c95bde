//! What the options say about TLS, and the client that does it.

mod lenient;
mod verifier;

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustls::crypto::{self, CryptoProvider};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::sign::{CertifiedKey, SingleCertAndKey};
use rustls::version::{TLS12, TLS13};
use rustls::{ClientConfig, InconsistentKeys, SupportedProtocolVersion};
use tokio_postgres::config::SslMode;
use tokio_postgres_rustls::MakeRustlsConnect;

use self::verifier::Verifier;
use super::options::{Environment, Options};
use crate::{Error, Result};

const MODES: [&str; 6] = ["prefer", "disable", "allow", "require", "verify-ca", "verify-full"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tls {
    pub mode: SslMode,
    pub check: Check,
    /// Without this, the system's authorities are trusted.
    roots: Option<PathBuf>,
    /// The client's certificate and its key.
    identity: Option<(PathBuf, PathBuf)>,
    versions: Vec<&'static SupportedProtocolVersion>,
    sends_name: bool,
}

/// How much of the server's certificate is checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Check {
    Nothing,
    Issuer,
    IssuerAndName,
}

impl Tls {
    pub fn take_from(options: &mut Options, environment: &Environment) -> Result<Self, String> {
        let roots = options.take("sslrootcert");
        let is_system = roots.as_deref() == Some("system");
        let roots =
            roots.map(PathBuf::from).or(environment.home_file(".postgresql/root.crt")).filter(|_| !is_system);
        if is_system {
            options.add_default("sslmode", "verify-full");
        }
        if options.take("requiressl").is_some_and(|value| value.starts_with('1')) {
            options.add_default("sslmode", "require");
        }
        let (mode, check) = match (options.take_one_of("sslmode", &MODES)?, &roots) {
            ("verify-full", _) => (SslMode::Require, Check::IssuerAndName),
            ("disable", _) => (SslMode::Disable, Check::Nothing),
            // Anyone can get a certificate from a public authority, so the issuer alone would prove nothing.
            _ if is_system => return Err("sslrootcert=system needs sslmode=verify-full".into()),
            ("verify-ca", None) => return Err("sslmode=verify-ca needs sslrootcert=FILE".into()),
            ("require" | "verify-ca", Some(_)) => (SslMode::Require, Check::Issuer),
            ("require", None) => (SslMode::Require, Check::Nothing),
            (_, Some(_)) => (SslMode::Prefer, Check::Issuer),
            (_, None) => (SslMode::Prefer, Check::Nothing),
        };
        if let (Some(_), Some(revoked)) = (&roots, environment.home_file(".postgresql/root.crl")) {
            return Err(format!("{}: lists of revoked certificates are not supported", revoked.display()));
        }
        for unsupported in ["sslcrl", "sslcrldir", "sslpassword"] {
            options.forbid(unsupported)?;
        }
        options.take("sslcompression");
        let (identity, versions) = (take_identity(options, environment)?, take_versions(options)?);
        let sends_name = options.take_one_of("sslsni", &["1", "0"])? == "1";
        Ok(Self { mode, check, roots, identity, versions, sends_name })
    }

    /// Reads the files anew, so that a renewed certificate needs no restart.
    pub fn connector(&self) -> Result<MakeRustlsConnect> {
        #[expect(deprecated, reason = "ring lacks post-quantum key exchange, but is far quicker to build")]
        let provider = Arc::new(crypto::ring::default_provider());
        let roots =
            self.roots.as_deref().filter(|_| self.check != Check::Nothing).map(certificates).transpose()?;
        let verifier = Verifier::new(self.check, roots, provider.signature_verification_algorithms);
        let builder = ClientConfig::builder_with_provider(provider.clone())
            .with_protocol_versions(&self.versions)
            .map_err(|error| Error::Failed(error.to_string()))?
            .dangerous()
            .with_custom_certificate_verifier(Arc::new(verifier));
        let mut config = match &self.identity {
            Some((certificate, key)) => {
                builder.with_client_cert_resolver(identity(certificate, key, &provider)?)
            }
            None => builder.with_no_client_auth(),
        };
        config.alpn_protocols = vec![b"postgresql".to_vec()];
        config.enable_sni = self.sends_name;
        Ok(MakeRustlsConnect::new(config))
    }
}

fn take_identity(
    options: &mut Options,
    environment: &Environment,
) -> Result<Option<(PathBuf, PathBuf)>, String> {
    let (certificate, key) = (options.take("sslcert"), options.take("sslkey"));
    if options.take_one_of("sslcertmode", &["allow", "disable"])? == "disable" {
        return Ok(None);
    }
    let certificate = certificate.map(PathBuf::from).or(environment.home_file(".postgresql/postgresql.crt"));
    let key = key.map(PathBuf::from).or(environment.home_file(".postgresql/postgresql.key"));
    certificate.map(|certificate| Ok((certificate, key.ok_or("sslcert needs sslkey")?))).transpose()
}

fn take_versions(options: &mut Options) -> Result<Vec<&'static SupportedProtocolVersion>, String> {
    let least =
        options.take_one_of("ssl_min_protocol_version", &["TLSv1.2", "TLSv1.3", "TLSv1.1", "TLSv1"])?;
    let most = options.take_one_of("ssl_max_protocol_version", &["TLSv1.3", "TLSv1.2"])?;
    match (least, most) {
        ("TLSv1.3", "TLSv1.2") => Err("ssl_min_protocol_version is above ssl_max_protocol_version".into()),
        ("TLSv1.3", _) => Ok(vec![&TLS13]),
        (_, "TLSv1.2") => Ok(vec![&TLS12]),
        _ => Ok(vec![&TLS13, &TLS12]),
    }
}

/// rustls's own way to load these refuses a certificate of X.509 version 1, which is the server's to judge.
fn identity(certificate: &Path, file: &Path, provider: &CryptoProvider) -> Result<Arc<SingleCertAndKey>> {
    let key = PrivateKeyDer::from_pem_file(file).map_err(|error| unusable(file, error))?;
    let key = provider.key_provider.load_private_key(key).map_err(|error| unusable(file, error))?;
    let identity = CertifiedKey::new(certificates(certificate)?, key);
    match identity.keys_match() {
        Err(error @ rustls::Error::InconsistentKeys(InconsistentKeys::KeyMismatch)) => {
            Err(unusable(file, error))
        }
        _ => Ok(Arc::new(identity.into())),
    }
}

fn certificates(file: &Path) -> Result<Vec<CertificateDer<'static>>> {
    CertificateDer::pem_file_iter(file).and_then(Iterator::collect).map_err(|error| unusable(file, error))
}

fn unusable(file: &Path, cause: impl Display) -> Error {
    Error::Failed(format!("cannot use {} for TLS: {cause}", file.display()))
}
