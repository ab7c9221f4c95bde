use newsvane_testbed::with_postgres;
use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};

use crate::*;

with_postgres!(each_sslmode_checks_what_it_promises);

fn authority(name: &str) -> CertifiedIssuer<'static, KeyPair> {
    let mut parameters = CertificateParams::default();
    parameters.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    parameters.distinguished_name.push(DnType::CommonName, name);
    CertifiedIssuer::self_signed(parameters, KeyPair::generate().unwrap()).unwrap()
}

fn each_sslmode_checks_what_it_promises() {
    let server = Server::start();
    let refusal = |host: &str, query: &str| {
        let url = format!("{}?hostaddr=127.0.0.1&{query}", server.url().replace("127.0.0.1", host));
        open(&url).err().map(|error| error.to_string()).unwrap_or_default()
    };
    assert_eq!(refusal("db.test", "sslmode=prefer"), "");
    assert!(refusal("db.test", "sslmode=require").contains("does not support TLS"));

    let ours = authority("ours");
    let issue = |name: &str| {
        let (key, mut parameters) =
            (KeyPair::generate().unwrap(), CertificateParams::new([name.into()]).unwrap());
        parameters.distinguished_name.push(DnType::CommonName, name);
        let certificate = parameters.signed_by(&key, &ours).unwrap().pem();
        [("crt", certificate), ("key", key.serialize_pem())]
            .map(|(ending, pem)| server.put_file(&format!("{name}.{ending}"), &pem).display().to_string())
    };
    let ([certificate, key], [client_certificate, client_key]) = (issue("db.test"), issue("newsvane"));
    let [root, wrong_root] = [("ours", ours.pem()), ("other", authority("other").pem())]
        .map(|(name, pem)| server.put_file(name, &pem).display().to_string());
    server.configure(&format!(
        "ssl = on\nssl_cert_file = '{certificate}'\nssl_key_file = '{key}'\nssl_ca_file = '{root}'"
    ));
    let restart_with = |rule: &str| {
        server.put_file("data/pg_hba.conf", &format!("hostssl all all 127.0.0.1/32 {rule}"));
        server.crash();
        server.resume();
    };

    restart_with("scram-sha-256");
    for (host, query, cause) in [
        ("db.test", "sslmode=disable".into(), "no encryption"),
        ("other.test", "sslmode=prefer".into(), ""),
        ("other.test", "sslmode=require&channel_binding=require".into(), ""),
        ("db.test", format!("sslmode=require&sslrootcert={wrong_root}"), "UnknownIssuer"),
        ("other.test", format!("sslmode=verify-ca&sslrootcert={root}"), ""),
        ("db.test", format!("sslmode=verify-ca&sslrootcert={wrong_root}"), "UnknownIssuer"),
        ("db.test", format!("sslmode=verify-full&sslrootcert={root}"), ""),
        ("other.test", format!("sslmode=verify-full&sslrootcert={root}"), "not valid for name"),
        ("db.test", "sslmode=verify-full".into(), "UnknownIssuer"),
        ("db.test", "sslrootcert=system".into(), "UnknownIssuer"),
        ("db.test", format!("sslmode=verify-full&sslrootcert={root}.absent"), "cannot use"),
    ] {
        let refusal = refusal(host, &query);
        assert!(refusal.contains(cause) && refusal.is_empty() == cause.is_empty(), "{query}: {refusal}");
    }

    restart_with("cert");
    assert!(refusal("db.test", "sslmode=require").contains("client certificate"));
    assert_eq!(refusal("db.test", &format!("sslcert={client_certificate}&sslkey={client_key}")), "");
}
