//! The keys in force, and the secret from which tokens are signed.

use compact_str::CompactString;
use foldhash::HashMap;
use newsvane_store::View;

use super::{Access, Caller, Role, Scope, StoredKey, random_text};
use crate::{Result, choice_kinds};

/// The id of the admin key that the operator supplies, which is not stored.
const SUPPLIED_ID: &str = "supplied";
const SECRET_NAME: &str = "tokens";

#[derive(Default)]
pub(super) struct Keyring {
    by_hash: HashMap<blake3::Hash, (CompactString, Scope)>,
    secret: Option<String>,
}

impl Keyring {
    pub fn load(view: &View, supplied: Option<blake3::Hash>) -> Result<Self> {
        let stored = view.choices::<StoredKey>(choice_kinds::KEY)?.into_iter().filter_map(|choice| {
            Some((choice.value.hash.parse().ok()?, (choice.key.into(), choice.value.key.scope)))
        });
        let by_hash = stored.chain(supplied.map(|hash| (hash, (SUPPLIED_ID.into(), Scope::Admin)))).collect();
        Ok(Self { by_hash, secret: view.choice(choice_kinds::SECRET, SECRET_NAME)? })
    }

    pub fn find(&self, secret: &str) -> Option<Caller> {
        let (id, scope) = self.by_hash.get(&blake3::hash(secret.as_bytes()))?;
        let role = match scope {
            Scope::Admin => Role::Admin,
            Scope::Site => Role::Site,
            Scope::Monitor => Role::Monitor,
        };
        Some(Caller::with_key(role, id.clone()))
    }

    pub fn has_admin(&self) -> bool {
        self.by_hash.values().any(|(_, scope)| *scope == Scope::Admin)
    }

    /// Signs for one key, so that revoking or changing the key voids what was signed.
    pub fn sign(&self, key_id: &str, message: &[u8]) -> Option<blake3::Hash> {
        let (key, _) = self.by_hash.iter().find(|(_, (id, _))| id == key_id)?;
        let secret = blake3::derive_key("newsvane reader tokens", self.secret.as_ref()?.as_bytes());
        Some(blake3::Hasher::new_keyed(&secret).update(key.as_bytes()).update(message).finalize())
    }
}

impl Access {
    pub(crate) fn ensure_secret(&self) -> Result<()> {
        if self.credentials.read().keyring.secret.is_some() {
            return Ok(());
        }
        self.write(|writer| {
            if writer.choice::<String>(choice_kinds::SECRET, SECRET_NAME)?.is_none() {
                writer.set_choice(choice_kinds::SECRET, SECRET_NAME, &random_text::<32>()?)?;
            }
            Ok(())
        })
    }
}
