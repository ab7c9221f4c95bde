//! Reaching the database: by the URLs and variables that psql takes, and through a pooler.

use std::process::Command;

use newsvane_testbed::{PASSWORD, Pooler, Server as Postgres, with_pgbouncer, with_postgres};

use crate::site::Site;
use crate::{fails, succeeds};

with_postgres!(
    a_new_store_can_be_published_for_replication,
    urls_and_variables_work_as_with_psql,
    certificates_are_judged_as_psql_does
);
with_pgbouncer!(a_pooler_that_shares_sessions_is_refused_and_left_as_it_was, a_pooler_in_session_mode_works);

/// A server, and the home folder of its clients.
struct Trial {
    server: Postgres,
    site: Site,
}

impl Trial {
    fn new() -> Self {
        Self { server: Postgres::start(), site: Site::new() }
    }

    fn restart_with(&self, settings: &str, rules: &str) {
        self.server.configure(settings);
        self.server.put_file("data/pg_hba.conf", rules);
        self.server.crash();
        self.server.resume();
    }

    /// Checks that psql and newsvane both connect, or that neither does. A case is variables and then a URL.
    #[track_caller]
    fn expect(&self, connects: bool, cases: &[&str]) {
        for case in cases {
            let case = case
                .replace("LOGIN", "newsvane:SECRET")
                .replace("HERE", "127.0.0.1:NUMBER")
                .replace("SECRET", PASSWORD)
                .replace("NUMBER", &self.server.port().to_string());
            let (variables, url) = case.rsplit_once(' ').unwrap_or(("", &case));
            let url = format!("postgres://{url}");
            let mut psql = Postgres::psql();
            psql.args(["-Xw", "-c", "SELECT", &url]);
            for mut client in [psql, self.site.command(&format!("keys create monitor --data {url}"))] {
                client.env_clear().env("HOME", self.site.path("")).current_dir(self.site.path(""));
                client.envs(variables.split(' ').filter_map(|variable| variable.split_once('=')));
                let output = client.output().expect("the client runs");
                let complaint = String::from_utf8_lossy(&output.stderr);
                assert_eq!(
                    output.status.success(),
                    connects,
                    "{case}: {:?}: {complaint}",
                    client.get_program()
                );
                assert!(!complaint.contains(PASSWORD), "{complaint}");
            }
        }
    }

    fn shell(&self, script: &str) {
        succeeds(Command::new("sh").args(["-ec", script]).current_dir(self.site.path("")));
    }

    fn serve_certificate(&self, name: &str, rules: &str) {
        let [certificate, key, root] = [&format!("{name}.crt"), "leaf.key", "root.crt"]
            .map(|file| self.server.put_file(file, &self.site.read(file)).display().to_string());
        let settings = format!(
            "ssl = on\nssl_cert_file = '{certificate}'\nssl_key_file = '{key}'\nssl_ca_file = '{root}'"
        );
        self.restart_with(&settings, rules);
    }
}

fn urls_and_variables_work_as_with_psql() {
    let trial = Trial::new();
    let sockets = trial.server.put_file("marker", "").with_file_name("").display().to_string();
    let rules = "host all all 127.0.0.1/32 scram-sha-256\nlocal all all scram-sha-256";
    trial.restart_with(&format!("unix_socket_directories = '{sockets}'"), rules);
    let port = trial.server.port();
    let service = format!("host=127.0.0.1\nport={port}\nuser=newsvane\npassword={PASSWORD}\ndbname=postgres");
    trial.site.write(
        ".pg_service.conf",
        &format!("[safe]\n{service}\nsslmode=require\n\n# Ours\n[news]\n{service}"),
    );
    trial.site.write("passwords", &format!("*:*:other:*:wrong\n127.0.0.1:{port}:*:newsvane:{PASSWORD}"));
    trial.shell("cp passwords readable; chmod 600 passwords; chmod 644 readable");
    trial.expect(
        true,
        &[
            "PGHOST=127.0.0.1 PGPORT=NUMBER PGUSER=newsvane PGPASSWORD=SECRET PGDATABASE=postgres ",
            "PGSSLMODE=require PGPASSWORD=wrong PGUSER=wrong LOGIN@HERE/postgres?sslmode=disable",
            "PGPASSFILE=passwords newsvane@HERE/postgres",
            "PGSERVICE=news PGUSER=wrong HERE",
            "?service=news",
            "LOGIN@127.0.0.1/postgres?port=NUMBER",
            "LOGIN@/postgres?host=/absent,127.0.0.1&port=1,NUMBER",
            &format!("LOGIN@/postgres?host={sockets}&port=NUMBER&sslmode=require"),
            "LOGIN@HERE/postgres?target_session_attrs=primary&gssencmode=disable&client_encoding=UTF8\
             &keepalives_count=2&fallback_application_name=it%27s&options=-c%20work_mem%3D5MB",
        ],
    );
    trial.expect(
        false,
        &[
            "PGSSLMODE=require LOGIN@HERE/postgres",
            "PGREQUIRESSL=1 LOGIN@HERE/postgres",
            "PGSERVICE=safe PGSSLMODE=disable HERE",
            "PGCHANNELBINDING=require LOGIN@HERE/postgres",
            "PGGSSENCMODE=require LOGIN@HERE/postgres",
            "PGPASSFILE=readable newsvane@HERE/postgres",
            "LOGIN@HERE/postgres?ssl=true",
            "LOGIN@HERE/postgres?sslmod=require",
            "newsvane@HERE/postgres",
        ],
    );
    trial.shell("mv passwords .pgpass");
    trial.expect(true, &["newsvane@HERE/postgres"]);
}

/// `other` has the name of `root` and another key. Before OpenSSL 3.2, `plain`, `old` and `client` are of version 1.
const CERTIFICATES: &str = "
    key() { openssl ecparam -name prime256v1 -genkey -noout -out $1.key; chmod 600 $1.key; }
    own() { openssl req -x509 -key $2.key -subj /CN=$3 -out $1.crt; }
    issue() {
        name=$1 subject=$2; shift 2
        openssl req -new -key leaf.key -subj /CN=$subject |
            openssl x509 -req -CA root.crt -CAkey root.key -CAcreateserial -out $name.crt $@
    }
    key root; key other; key leaf
    own root root authority; own other other authority; own selfsigned leaf db.test
    echo subjectAltName=DNS:alternative.test >names
    issue plain db.test; issue old db.test -days -1; issue client newsvane; issue named db.test -extfile names";

fn certificates_are_judged_as_psql_does() {
    let trial = Trial::new();
    trial.shell(CERTIFICATES);
    Postgres::sql(&trial.server.url(), "CREATE DATABASE clear");
    let rules =
        "hostssl postgres all 127.0.0.1/32 scram-sha-256\nhostnossl clear all 127.0.0.1/32 scram-sha-256";
    let verifying = |root: &str, host: &str| {
        format!(
            "PGSSLMODE=verify-full PGSSLROOTCERT={root}.crt LOGIN@{host}:NUMBER/postgres?hostaddr=127.0.0.1"
        )
    };

    trial.serve_certificate("plain", rules);
    trial.expect(
        true,
        &[
            "LOGIN@HERE/postgres",
            "LOGIN@HERE/clear",
            "LOGIN@HERE/postgres?sslmode=allow",
            "LOGIN@HERE/postgres?ssl=true&channel_binding=require",
            "LOGIN@/postgres?hostaddr=127.0.0.1&port=NUMBER",
            "PGSSLMAXPROTOCOLVERSION=TLSv1.2 LOGIN@HERE/postgres",
            "PGSSLMODE=verify-ca PGSSLROOTCERT=root.crt LOGIN@HERE/postgres",
            &verifying("root", "db.test"),
        ],
    );
    trial.expect(
        false,
        &[
            "PGSSLMODE=require LOGIN@HERE/clear",
            "PGSSLMODE=require PGSSLROOTCERT=other.crt LOGIN@HERE/postgres",
            &verifying("other", "db.test"),
            &verifying("root", "other.test"),
        ],
    );

    trial.serve_certificate("old", rules);
    trial.expect(false, &[&verifying("root", "db.test")]);

    trial.serve_certificate("named", rules);
    trial.expect(true, &[&verifying("root", "alternative.test")]);
    trial.expect(false, &[&verifying("root", "db.test")]);

    trial.serve_certificate("selfsigned", "hostssl all all 127.0.0.1/32 cert");
    trial.shell("mkdir .postgresql; cp client.crt .postgresql/postgresql.crt; cp -p leaf.key .postgresql/postgresql.key");
    trial.expect(true, &[&verifying("selfsigned", "db.test"), "PGSSLMODE=require newsvane@HERE/postgres"]);
    trial.expect(false, &[&verifying("root", "db.test"), &verifying("selfsigned", "other.test")]);
    trial.shell("cp other.crt .postgresql/root.crt");
    trial.expect(false, &["PGSSLMODE=require newsvane@HERE/postgres"]);
}

fn a_new_store_can_be_published_for_replication() {
    let url = Postgres::shared().new_database();
    Postgres::sql(&url, "CREATE PUBLICATION everything FOR ALL TABLES");
    succeeds(&mut Site::new().command(&format!("keys create monitor --data {url}")));
    let keyless =
        "SELECT relname FROM pg_class t WHERE relnamespace = 'newsvane'::regnamespace AND relkind = 'r'
                   AND NOT EXISTS (SELECT FROM pg_index WHERE indrelid = t.oid AND indisprimary)";
    assert_eq!(Postgres::sql(&url, keyless), "");
}

fn a_pooler_that_shares_sessions_is_refused_and_left_as_it_was() {
    let (server, site) = (Postgres::start(), Site::new());
    let traces = "SELECT count(*) FROM (SELECT name FROM pg_settings WHERE source = 'session' AND name <> 'application_name'
                  UNION SELECT name FROM pg_prepared_statements UNION SELECT nspname FROM pg_namespace WHERE nspname = 'newsvane') t";
    for settings in [
        "pool_mode = transaction",
        "pool_mode = transaction\ndefault_pool_size = 1",
        "pool_mode = transaction\nserver_round_robin = 1",
        "pool_mode = statement",
    ] {
        let pooler = Pooler::start(&server, settings);
        // Clients at the same moment leave the pool with several sessions.
        std::thread::scope(|scope| {
            for _ in 0..2 {
                scope.spawn(|| Postgres::sql(&pooler.url(), "SELECT pg_sleep(0.3)"));
            }
        });
        let before = Postgres::sql(&pooler.url(), traces);
        for command in ["keys create monitor", "keys list"] {
            let complaint = fails(&mut site.command(&format!("{command} --data {}", pooler.url())));
            assert!(complaint.contains("pool_mode=session"), "{settings}: {complaint}");
        }
        for _ in 0..2 {
            assert_eq!(Postgres::sql(&pooler.url(), traces), before, "{settings}");
        }
    }
}

fn a_pooler_in_session_mode_works() {
    let (server, site) = (Postgres::start(), Site::new());
    let pooler = Pooler::start(&server, "pool_mode = session");
    succeeds(&mut site.command(&format!("keys create monitor --data {}", pooler.url())));
    assert!(succeeds(&mut site.command(&format!("keys list --data {}", pooler.url()))).contains("monitor"));
}
