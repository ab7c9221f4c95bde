//! The certificates that a few lines of `openssl` make, which libpq takes and the web's rules do not:
//! those that are their own authority, those of X.509 version 1, and those with only a common name.

use rustls::pki_types::{CertificateDer, SignatureVerificationAlgorithm, SubjectPublicKeyInfoDer, UnixTime};
use webpki::RawPublicKeyEntity;
use x509_cert::Version;
use x509_cert::der::oid::db::rfc4519::COMMON_NAME;
use x509_cert::der::oid::{AssociatedOid, ObjectIdentifier};
use x509_cert::der::{Decode, Encode};
use x509_cert::ext::pkix::{BasicConstraints, NameConstraints, SubjectAltName};

type Algorithms<'a> = &'a [&'a dyn SignatureVerificationAlgorithm];

#[derive(PartialEq)]
pub struct Certificate(x509_cert::Certificate);

impl Certificate {
    pub fn parse(der: &CertificateDer) -> Option<Self> {
        x509_cert::Certificate::from_der(der).ok().map(Self)
    }

    /// Such a certificate has no extensions, so there is nothing more in it to check.
    pub fn is_version_1(&self) -> bool {
        self.0.tbs_certificate.version == Version::V1 && self.0.tbs_certificate.extensions.is_none()
    }

    pub fn limits_names(&self) -> bool {
        self.has_extension(NameConstraints::OID)
    }

    /// Whether it is current, and either is one of the `roots` or is of version 1 and signed by one of them.
    pub fn is_vouched_for(&self, roots: &[Self], now: UnixTime, algorithms: Algorithms) -> bool {
        let is_issuer = |root: &Self| root.is_current(now) && root.has_issued(self, algorithms);
        self.is_current(now) && (roots.contains(self) || self.is_version_1() && roots.iter().any(is_issuer))
    }

    /// Whether its common name stands for `host`. That counts only if it has no alternative names.
    pub fn is_named(&self, host: &str) -> bool {
        let mut attributes = self.0.tbs_certificate.subject.0.iter().flat_map(|part| part.0.iter());
        let name = attributes.find(|attribute| attribute.oid == COMMON_NAME).map(|name| name.value.value());
        let wildcard = host.split_once('.').map(|(_, domain)| format!("*.{domain}"));
        let mut spellings = [Some(host), wildcard.as_deref()].into_iter().flatten();
        !self.has_extension(SubjectAltName::OID)
            && name
                .is_some_and(|name| spellings.any(|spelling| name.eq_ignore_ascii_case(spelling.as_bytes())))
    }

    pub fn public_key(&self) -> Option<SubjectPublicKeyInfoDer<'static>> {
        self.0.tbs_certificate.subject_public_key_info.to_der().ok().map(Into::into)
    }

    pub fn has_signed(&self, message: &[u8], signature: &[u8], algorithms: Algorithms) -> bool {
        let Some(key) = self.public_key() else { return false };
        let Ok(key) = RawPublicKeyEntity::try_from(&key) else { return false };
        algorithms.iter().any(|&algorithm| key.verify_signature(algorithm, message, signature).is_ok())
    }

    fn has_issued(&self, other: &Self, algorithms: Algorithms) -> bool {
        let (own, issued) = (&self.0.tbs_certificate, &other.0.tbs_certificate);
        let is_authority = match own.get::<BasicConstraints>() {
            Ok(Some((_, constraints))) => constraints.ca,
            _ => self.is_version_1() && own.subject == own.issuer,
        };
        is_authority
            && own.subject == issued.issuer
            && issued
                .to_der()
                .is_ok_and(|signed| self.has_signed(&signed, other.0.signature.raw_bytes(), algorithms))
    }

    fn is_current(&self, now: UnixTime) -> bool {
        let validity = self.0.tbs_certificate.validity;
        let [from, until] =
            [validity.not_before, validity.not_after].map(|time| time.to_unix_duration().as_secs());
        (from..=until).contains(&now.as_secs())
    }

    fn has_extension(&self, id: ObjectIdentifier) -> bool {
        self.0.tbs_certificate.extensions.iter().flatten().any(|extension| extension.extn_id == id)
    }
}
