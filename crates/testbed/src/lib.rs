//! Throwaway PostgreSQL servers, browsers and clocks, for tests. Anything that goes wrong is a panic.

mod browser;
mod clock;
mod os;
mod pooler;
mod server;

use std::time::{Duration, Instant};

pub use browser::Browser;
pub use clock::FakeClock;
pub use pooler::Pooler;
pub use server::{PASSWORD, Server};

/// Declares an item as a test that needs PostgreSQL.
#[cfg(has_postgres)]
#[macro_export]
macro_rules! postgres_test {
    ($test:item) => {
        #[test]
        $test
    };
}

/// Declares an item as a test that needs PostgreSQL.
#[cfg(not(has_postgres))]
#[macro_export]
macro_rules! postgres_test {
    ($test:item) => {
        #[test]
        #[ignore = "PostgreSQL is not installed: scripts/test installs it"]
        $test
    };
}

/// Makes tests of these functions, which are reported as skipped where PostgreSQL is not installed.
#[macro_export]
macro_rules! with_postgres {
    ($($name:ident),+ $(,)?) => {
        mod postgres {
            $($crate::postgres_test!(fn $name() { super::$name() });)+
        }
    };
}

/// Makes tests of these functions, which are reported as skipped where PostgreSQL or PgBouncer is not installed.
#[cfg(has_pgbouncer)]
#[macro_export]
macro_rules! with_pgbouncer {
    ($($name:ident),+ $(,)?) => {
        mod pgbouncer {
            $($crate::postgres_test!(fn $name() { super::$name() });)+
        }
    };
}

/// Makes tests of these functions, which are reported as skipped where PostgreSQL or PgBouncer is not installed.
#[cfg(not(has_pgbouncer))]
#[macro_export]
macro_rules! with_pgbouncer {
    ($($name:ident),+ $(,)?) => {
        mod pgbouncer {
            $(#[test] #[ignore = "PgBouncer is not installed: scripts/test installs it"] fn $name() { super::$name() })+
        }
    };
}

/// Makes tests of these functions, which are reported as skipped where Chromium is not installed.
#[cfg(has_chromium)]
#[macro_export]
macro_rules! with_chromium {
    ($($name:ident),+ $(,)?) => {
        mod chromium {
            $(#[test] fn $name() { super::$name() })+
        }
    };
}

/// Makes tests of these functions, which are reported as skipped where Chromium is not installed.
#[cfg(not(has_chromium))]
#[macro_export]
macro_rules! with_chromium {
    ($($name:ident),+ $(,)?) => {
        mod chromium {
            $(#[test] #[ignore = "Chromium is not installed: scripts/test installs it"] fn $name() { super::$name() })+
        }
    };
}

/// Makes tests of these functions, which are reported as skipped where libfaketime is not installed.
#[cfg(has_faketime)]
#[macro_export]
macro_rules! with_faketime {
    ($($name:ident),+ $(,)?) => {
        mod faketime {
            $(#[test] fn $name() { super::$name() })+
        }
    };
}

/// Makes tests of these functions, which are reported as skipped where libfaketime is not installed.
#[cfg(not(has_faketime))]
#[macro_export]
macro_rules! with_faketime {
    ($($name:ident),+ $(,)?) => {
        mod faketime {
            $(#[test] #[ignore = "libfaketime is not installed: scripts/test installs it"] fn $name() { super::$name() })+
        }
    };
}

/// Waits until `attempt` gives something. The limit is there to end a broken test, not to time a sound one.
#[track_caller]
pub fn eventually<T>(what: &str, mut attempt: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + Duration::from_secs(90);
    loop {
        if let Some(outcome) = attempt() {
            return outcome;
        }
        assert!(Instant::now() < deadline, "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}
