use std::str::FromStr;

use newsvane_records::Timestamp;
use newsvane_store::Writer;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Access, Admin, Keyring, random_text};
use crate::error::at_most;
use crate::{Error, Result, choice_kinds};

const SUPPLIED_LEAST_BYTES: usize = 16;
const NAME_BYTES: usize = 200;

/// What a key may do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Scope {
    /// Everything. Keep it on servers.
    Admin,
    /// Anonymous lists, anonymous events and tokens for new visitors, at a limited rate. Safe in a page.
    Site,
    /// Metrics only.
    Monitor,
}

impl Scope {
    /// The scope's name in JSON and on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Admin => "admin",
            Self::Site => "site",
            Self::Monitor => "monitor",
        }
    }
}

impl FromStr for Scope {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let mut all = [Self::Admin, Self::Site, Self::Monitor].into_iter();
        all.find(|scope| scope.name() == text).ok_or("use admin, site or monitor")
    }
}

/// The key to make.
#[derive(Clone, Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct KeyRequest {
    /// What it may do.
    pub scope: Scope,
    /// A reminder of what it is for.
    #[serde(default)]
    pub name: String,
}

/// A key, without its secret.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Key {
    /// Names the key for revoking it.
    pub id: String,
    /// What it may do.
    pub scope: Scope,
    /// A reminder of what it is for.
    pub name: String,
    /// When it was made.
    pub created: Timestamp,
}

/// A key just made. Its secret cannot be shown again.
#[derive(Serialize, ToSchema)]
pub struct NewKey {
    /// The key's details.
    #[serde(flatten)]
    pub key: Key,
    /// What to send after `Authorization: Bearer`.
    pub secret: String,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct StoredKey {
    #[serde(flatten)]
    pub(super) key: Key,
    /// A secret has 256 random bits, so a quick hash protects it as well as a slow one.
    pub(super) hash: String,
}

impl Access {
    /// Makes a key.
    pub fn create_key(&self, _: &Admin, request: KeyRequest) -> Result<NewKey> {
        self.write(|writer| Self::add_key(writer, request))
    }

    fn add_key(writer: &mut Writer, KeyRequest { scope, name }: KeyRequest) -> Result<NewKey> {
        at_most(NAME_BYTES, "bytes", name.len(), Some("name"))?;
        let secret = format!("nv_{}_{}", scope.name(), random_text::<32>()?);
        let hash = blake3::hash(secret.as_bytes()).to_string();
        let key = Key { id: hash[..12].into(), scope, name, created: Timestamp::now() };
        let stored = StoredKey { key, hash };
        writer.set_choice(choice_kinds::KEY, &stored.key.id, &stored)?;
        Ok(NewKey { key: stored.key, secret })
    }

    /// The stored keys, oldest first.
    pub fn keys(&self, _: &Admin) -> Result<Vec<Key>> {
        let stored = self.node.read()?.choices::<StoredKey>(choice_kinds::KEY)?;
        let mut keys: Vec<_> = stored.into_iter().map(|choice| choice.value.key).collect();
        keys.sort_by_key(|key| key.created);
        Ok(keys)
    }

    /// Revokes a key, and with it every token that it issued.
    pub fn revoke_key(&self, _: &Admin, id: &str) -> Result<()> {
        let found = self.write(|writer| Ok(writer.delete_choice(choice_kinds::KEY, id)?))?;
        if found { Ok(()) } else { Err(Error::NotFound("key")) }
    }

    /// Accepts `secret` as an admin key for as long as this service lives, without storing it.
    pub fn supply_admin_key(&self, _: &Admin, secret: &str) -> Result<()> {
        if secret.len() < SUPPLIED_LEAST_BYTES || !secret.bytes().all(|byte| byte.is_ascii_graphic()) {
            let rule = format!("use at least {SUPPLIED_LEAST_BYTES} ASCII characters, and no spaces");
            return Err(Error::invalid("key", rule));
        }
        *self.supplied_key.lock() = Some(blake3::hash(secret.as_bytes()));
        self.refresh()
    }

    /// Makes an admin key if none is in force.
    pub fn ensure_admin_key(&self, _: &Admin) -> Result<Option<NewKey>> {
        if self.credentials.read().keyring.has_admin() {
            return Ok(None);
        }
        let request = KeyRequest { scope: Scope::Admin, name: "made at the first start".into() };
        // Asked again under the write lock, so that nodes that start together make one key between them.
        self.write(|writer| {
            let is_made = Keyring::load(writer, None)?.has_admin();
            (!is_made).then(|| Self::add_key(writer, request)).transpose()
        })
    }
}
