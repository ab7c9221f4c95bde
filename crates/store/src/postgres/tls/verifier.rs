//! rustls's own verifier always checks everything, and `sslmode` has three levels.

use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::{verify_server_cert_signed_by_trust_anchor, verify_server_name};
use rustls::crypto::{self, WebPkiSupportedAlgorithms};
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::{CertificateError, DigitallySignedStruct, Error, RootCertStore, SignatureScheme};

use super::Check;
use super::lenient::Certificate;

#[derive(Debug)]
pub struct Verifier {
    check: Check,
    roots: RootCertStore,
    /// The roots again, if they are the operator's own choice. Only then are the web's rules relaxed.
    own_roots: Option<Vec<CertificateDer<'static>>>,
    algorithms: WebPkiSupportedAlgorithms,
}

impl Verifier {
    pub fn new(
        check: Check,
        own_roots: Option<Vec<CertificateDer<'static>>>,
        algorithms: WebPkiSupportedAlgorithms,
    ) -> Self {
        let mut roots = RootCertStore::empty();
        roots.add_parsable_certificates(match &own_roots {
            Some(own) => own.clone(),
            None if check == Check::Nothing => Vec::new(),
            None => rustls_native_certs::load_native_certs().certs,
        });
        Self { check, roots, own_roots, algorithms }
    }

    /// The certificate and the operator's roots, unless some authority is limited to certain names.
    fn leniently(
        &self,
        leaf: &CertificateDer,
        chain: &[CertificateDer],
    ) -> Option<(Certificate, Vec<Certificate>)> {
        let unlimited = |der: &CertificateDer| Certificate::parse(der).filter(|it| !it.limits_names());
        let roots = self.own_roots.as_ref()?.iter().map(unlimited).collect::<Option<_>>()?;
        chain.iter().all(|der| unlimited(der).is_some()).then_some((Certificate::parse(leaf)?, roots))
    }
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        leaf: &CertificateDer,
        chain: &[CertificateDer],
        name: &ServerName,
        _ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        if self.check == Check::Nothing {
            return Ok(ServerCertVerified::assertion());
        }
        let (lenient, algorithms) = (self.leniently(leaf, chain), self.algorithms.all);
        let strict = || ParsedCertificate::try_from(leaf);
        // rustls would blame the version of such a certificate, though its fault is another.
        let is_version_1 = lenient.as_ref().is_some_and(|(leaf, _)| leaf.is_version_1());
        if !lenient.as_ref().is_some_and(|(leaf, roots)| leaf.is_vouched_for(roots, now, algorithms)) {
            if is_version_1 {
                return Err(CertificateError::UnknownIssuer.into());
            }
            verify_server_cert_signed_by_trust_anchor(&strict()?, &self.roots, chain, now, algorithms)?;
        }
        if self.check == Check::IssuerAndName
            && !lenient.is_some_and(|(leaf, _)| leaf.is_named(&name.to_str()))
        {
            if is_version_1 {
                return Err(CertificateError::NotValidForName.into());
            }
            verify_server_name(&strict()?, name)?;
        }
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        let Some(old) = Certificate::parse(certificate).filter(Certificate::is_version_1) else {
            return crypto::verify_tls12_signature(message, certificate, signature, &self.algorithms);
        };
        let mut schemes = self.algorithms.mapping.iter().filter(|(scheme, _)| *scheme == signature.scheme);
        let is_valid =
            schemes.any(|(_, algorithms)| old.has_signed(message, signature.signature(), algorithms));
        is_valid.then(HandshakeSignatureValid::assertion).ok_or(CertificateError::BadSignature.into())
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        match Certificate::parse(certificate)
            .filter(Certificate::is_version_1)
            .and_then(|old| old.public_key())
        {
            Some(key) => {
                crypto::verify_tls13_signature_with_raw_key(message, &key, signature, &self.algorithms)
            }
            None => crypto::verify_tls13_signature(message, certificate, signature, &self.algorithms),
        }
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}
