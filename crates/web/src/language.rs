//! The languages of the pages, and the macro in which their wording is written.

use axum::http::HeaderMap;
use axum::http::header::ACCEPT_LANGUAGE;

use crate::cookies::Cookie;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Language {
    #[default]
    English,
    Chinese,
}

impl Language {
    pub const ALL: [Self; 2] = [Self::English, Self::Chinese];

    /// The one that was chosen, or else the first of ours that the browser asks for.
    pub fn of(request: &HeaderMap) -> Self {
        let accepted = request.get(ACCEPT_LANGUAGE).and_then(|line| line.to_str().ok()).unwrap_or_default();
        let mut wanted = Cookie::LANGUAGE.get(request).into_iter().chain(accepted.split(','));
        wanted.find_map(Self::named).unwrap_or_default()
    }

    pub fn named(tag: &str) -> Option<Self> {
        let primary = tag.trim().split(['-', ';']).next()?;
        Self::ALL.into_iter().find(|language| language.tag().eq_ignore_ascii_case(primary))
    }

    pub fn tag(self) -> &'static str {
        match self {
            Self::English => "en",
            Self::Chinese => "zh",
        }
    }

    pub fn own_name(self) -> &'static str {
        match self {
            Self::English => "English",
            Self::Chinese => "中文",
        }
    }
}

/// Gives a `struct Name(Language)` one method for each phrase: `name: "English", "Chinese";`, or
/// `name(count): "{count} days", "{count} 天";`.
///
/// The compiler then finds a missing translation, a placeholder that one language lacks and an unused phrase.
macro_rules! phrases {
    (for $words:ty; $($name:ident $(($($value:ident),+))?: $english:literal, $chinese:literal;)*) => {
        impl $words {
            $($crate::language::phrases!(@one $name $(($($value),+))? $english $chinese);)*
        }
    };
    (@one $name:ident $english:literal $chinese:literal) => {
        pub fn $name(&self) -> &'static str {
            match self.0 {
                $crate::language::Language::English => $english,
                $crate::language::Language::Chinese => $chinese,
            }
        }
    };
    (@one $name:ident ($($value:ident),+) $english:literal $chinese:literal) => {
        pub fn $name(&self, $($value: impl std::fmt::Display),+) -> String {
            match self.0 {
                $crate::language::Language::English => format!($english, $($value = $value),+),
                $crate::language::Language::Chinese => format!($chinese, $($value = $value),+),
            }
        }
    };
}

pub(crate) use phrases;
