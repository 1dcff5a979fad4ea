//! Keeping generated data. It is stored by its content, and a key only remembers which that was.

use crate::base::error::Result;
use crate::base::model::Data;
use crate::base::store::{Key, Store};

const FILE: &str = "data";

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum CacheUse {
    Reuse,
    /// Everything is run again, which shows a program that is not deterministic.
    Refresh,
}

pub(super) struct Kept {
    pub data: Data,
    pub pin: String,
}

#[derive(Clone, Copy)]
pub(super) struct DataCache<'a> {
    pub store: &'a Store,
    pub usage: CacheUse,
}

fn entry_key(digest: &str) -> Key {
    Key::new("data").with(digest)
}

impl DataCache<'_> {
    /// What `make` gives, all of which comes from one run.
    pub fn get(&self, key: Key, make: impl FnOnce() -> Result<Vec<Data>>) -> Result<Vec<Kept>> {
        if let Some(kept) = self.recall(key) {
            return Ok(kept);
        }
        let (mut kept, mut listed) = (Vec::new(), Vec::new());
        for data in make()? {
            let (digest, pin) = (data.digest()?.to_string(), data.pin()?);
            let folder = self
                .store
                .get_or_put(entry_key(&digest), |folder| data.copy_to(&folder.join(FILE)))?;
            listed.push((digest, pin.clone()));
            kept.push(Kept { data: Data::File(folder.join(FILE)), pin });
        }
        self.store.remember(key, &listed)?;
        Ok(kept)
    }

    fn recall(&self, key: Key) -> Option<Vec<Kept>> {
        if self.usage == CacheUse::Refresh {
            return None;
        }
        let kept = |(digest, pin): (String, String)| {
            Some(Kept { data: Data::File(self.store.get(entry_key(&digest))?.join(FILE)), pin })
        };
        self.store.recall::<Vec<_>>(key)?.into_iter().map(kept).collect()
    }
}
