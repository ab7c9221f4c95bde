//! What is promised about a store on a PostgreSQL server.

use newsvane_testbed::{PASSWORD, eventually, with_postgres};

use crate::*;

with_postgres!(
    a_store_outlasts_a_crash_of_its_server,
    a_follower_notices_that_a_failover_lost_what_it_saw,
    a_refusal_names_its_cause_and_not_the_password,
    a_swallowed_failure_is_not_acknowledged,
    a_role_that_owns_only_the_schema_is_enough,
    more_readers_than_connections_take_turns,
);

fn a_store_outlasts_a_crash_of_its_server() {
    let server = Server::start();
    // The store must overrule this, or the crash would lose what was acknowledged.
    Server::sql(&server.url(), "ALTER ROLE newsvane SET synchronous_commit = off");
    let (store, idle) = (open(&server.url()).unwrap(), open(&server.url()).unwrap());
    assert_eq!([store.leads("duty"), idle.leads("duty")], [Ok(true), Ok(false)]);
    assert_eq!(all_events(&idle), []);
    store.add_events(vec![read("r", "a", 1)], ByEvents).unwrap();
    let _present = idle.attend("role").unwrap();
    server.crash();
    assert!(matches!(store.add_events(vec![read("r", "a", 2)], ByEvents), Err(Error::Unavailable(_))));
    assert!(matches!(store.head(), Err(Error::Unavailable(_))));
    server.resume();
    assert_eq!(all_events(&idle), [read("r", "a", 1)]);
    assert_eq!(idle.leads("duty"), Ok(true));
    assert_eq!(eventually("writes work", || store.add_events(vec![read("r", "a", 2)], ByEvents).ok()), 1);
    assert_eq!(store.leads("duty"), Ok(false));
    eventually("the role is taken up again", || store.is_attended("role").unwrap().then_some(()));
}

fn a_follower_notices_that_a_failover_lost_what_it_saw() {
    let primary = Server::start();
    open(&primary.url()).unwrap().add_events(vec![read("r", "kept", 1)], ByEvents).unwrap();
    let standby = primary.standby();
    let store = open(&Server::url_of(&[&standby, &primary], "postgres")).unwrap();
    standby.crash();
    store.add_events(vec![read("r", "lost", 2)], ByEvents).unwrap();
    let mut position = store.head().unwrap();
    primary.crash();
    standby.resume();
    standby.promote();

    let later = [read("r", "later", 3), read("r", "later", 4)];
    later.iter().for_each(|event| assert_eq!(store.add_events(vec![event.clone()], ByEvents), Ok(1)));
    save_snapshot(&store, "s", Snapshot { position, state: vec![] });
    assert_eq!(snapshot(&store, "s"), Ok(None));
    let [third, fourth] = later.map(|event| Update::Events(vec![event]));
    assert_eq!(followed(&store, &mut position), [Update::Everything, third, fourth]);
    assert_eq!(followed(&store, &mut position), []);
}

fn a_refusal_names_its_cause_and_not_the_password() {
    let server = Server::shared();
    let newer = server.new_database();
    open(&newer).unwrap();
    Server::sql(&newer, "UPDATE newsvane.store SET format = 99");
    Server::sql(&server.url(), "CREATE DATABASE latin ENCODING LATIN1 TEMPLATE template0");
    for (url, cause) in [
        (server.url().replace(PASSWORD, &format!("{PASSWORD}x")), "password authentication failed"),
        (Server::url_of(&[server], "absent"), "\"absent\" does not exist"),
        (Server::url_of(&[server], "latin"), "encoding is LATIN1"),
        (newer, "format 99"),
    ] {
        let message = open(&url).err().unwrap().to_string();
        assert!(message.contains(cause) && !message.contains(PASSWORD), "{message}");
    }
}

fn a_swallowed_failure_is_not_acknowledged() {
    let url = Server::shared().new_database();
    let store = open(&url).unwrap();
    Server::sql(&url, "ALTER TABLE newsvane.events ADD CHECK (time < 0)");
    let outcome: Result<bool> =
        store.write(|writer| Ok(writer.add_events(&[read("r", "a", 1)], ByEvents).is_ok()));
    assert!(matches!(outcome, Err(Error::Failed(_))), "{outcome:?}");
    assert_eq!(store.add_events(vec![read("r", "a", -1)], ByEvents), Ok(1));
}

fn a_role_that_owns_only_the_schema_is_enough() {
    let url = Server::shared().new_database();
    let grant =
        format!("CREATE ROLE plain LOGIN PASSWORD '{PASSWORD}'; CREATE SCHEMA newsvane AUTHORIZATION plain");
    Server::sql(&url, &format!("{grant}; CREATE TABLE public.articles (theirs text)"));
    let store = open(&url.replace("//newsvane:", "//plain:")).unwrap();
    assert_eq!(store.add_events(vec![read("r", "a", 1)], ByEvents), Ok(1));
    assert_eq!(store.leads("duty"), Ok(true));
}

fn more_readers_than_connections_take_turns() {
    let url = Server::shared().new_database();
    let store = open(&format!("{url}?pool_size=3")).unwrap();
    std::thread::scope(|scope| {
        for _ in 0..12 {
            scope.spawn(|| (0..20).for_each(|_| assert_eq!(all_events(&store), [])));
        }
    });
    let sessions = "SELECT count(*) BETWEEN 1 AND 3 FROM pg_stat_activity
                    WHERE application_name = 'newsvane reader' AND datname = current_database()";
    assert_eq!(Server::sql(&url, sessions), "t");
}
